package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quagmt/udecimal"
)

// Builder collects the cells of one column. The zero value is ready; do not copy one in use.
type Builder struct {
	text strings.Builder
	ends []uint32
}

// Len returns the number of cells so far.
func (b *Builder) Len() int { return len(b.ends) }

// Grow makes room for so many more cells, with so many bytes of text in all.
func (b *Builder) Grow(cells, bytes int) {
	b.text.Grow(bytes)
	b.ends = slices.Grow(b.ends, cells)
}

// Add appends a cell. "" is a blank.
func (b *Builder) Add(text string) {
	if text == markUnknown || text == markExempt {
		text = "\uFFFD"
	}
	b.add(text)
}

// AddNumber appends a number with all its decimals.
func (b *Builder) AddNumber(number udecimal.Decimal) { b.add(FormatNumber(number)) }

// AddInt appends a whole number.
func (b *Builder) AddInt(number int) { b.add(strconv.Itoa(number)) }

// AddRefused appends a figure that would be wrong. Give the reason in the table's notes.
func (b *Builder) AddRefused() { b.add(markUnknown) }

// AddFrom appends a cell of another column as it is, be it blank or refused.
func (b *Builder) AddFrom(c *Column, row int) { b.add(c.cells.at(row)) }

// Pad appends blanks until there are count cells.
func (b *Builder) Pad(count int) {
	for len(b.ends) < count {
		b.add("")
	}
}

func (b *Builder) addBytes(text []byte) {
	b.text.Grow(len(text))
	b.text.Write(text)
	b.ends = append(b.ends, uint32(b.text.Len()))
}

func (b *Builder) add(text string) {
	b.text.Grow(len(text)) // doubles, where append would grow by a quarter
	b.text.WriteString(text)
	b.ends = append(b.ends, uint32(b.text.Len()))
}

func (b *Builder) cells() *cells { return &cells{text: b.text.String(), ends: b.ends} }

// Build returns the column. The cells must be in the kind's spelling already;
// for text from outside, use [Builder.Infer].
func (b *Builder) Build(name string, kind Kind) *Column {
	return &Column{Name: name, Kind: kind, cells: b.cells()}
}

// Hint is what is known of a column apart from its cells.
type Hint struct {
	// Kind is tried first. Text and ID always fit.
	Kind Kind
	// Dates settles a date such as 3/4/2026 where no other cell does.
	Dates DateOrder
}

// Infer returns the column under the first kind that every cell fits.
func (b *Builder) Infer(name string, hint Hint) *Column { return b.Build(name, Text).Infer(hint) }

// Infer returns a text column under the first kind that every cell fits: boolean,
// number, date, date-time, id (digits with a leading zero), text. Space around
// a value is dropped, and space alone is a blank. Dates that can be read in two
// ways stay text, and the column's doubt says so.
func (c *Column) Infer(hint Hint) *Column {
	trimmed, _ := c.as(Text, func(text string) (string, bool) { return text, true })
	if trimmed.cells.text == "" {
		trimmed.Kind = Blank
		return trimmed
	}
	for _, kind := range []Kind{hint.Kind, Bool, Number, Date} {
		if typed, ok := trimmed.tryKind(kind, hint); ok {
			return typed
		}
	}
	if ids, ok := trimmed.as(ID, func(text string) (string, bool) { return text, isDigits(text) }); ok {
		return ids
	}
	return trimmed
}

func (c *Column) tryKind(kind Kind, hint Hint) (*Column, bool) {
	switch kind {
	case Text, ID:
		typed := *c
		typed.Kind = kind
		return &typed, true
	case Bool:
		return c.as(Bool, spellBool)
	case Number:
		return c.asNumbers()
	case Date, DateTime:
		return c.asDates(hint)
	}
	return nil, false
}

func (c *Column) asNumbers() (*Column, bool) {
	rounded := false
	numbers, ok := c.as(Number, func(text string) (string, bool) {
		text, ok := spellNumber(text)
		rounded = rounded || len(text) > MaxDecimals && decimalsOf(text) > MaxDecimals
		return text, ok
	})
	if ok && rounded {
		numbers.Meaning.Doubt = fmt.Sprintf("arithmetic rounds its values to %d decimals", MaxDecimals)
	}
	return numbers, ok
}

// as respells every cell that is not blank. It copies nothing until a cell changes.
func (c *Column) as(kind Kind, spell func(string) (string, bool)) (*Column, bool) {
	var changed *Builder
	for row := range c.Len() {
		was := c.cells.at(row)
		text := strings.TrimSpace(was)
		if text != "" && text != markUnknown {
			var ok bool
			if text, ok = spell(text); !ok {
				return nil, false
			}
		}
		if changed == nil && text != was {
			changed = &Builder{ends: make([]uint32, 0, c.Len())}
			changed.text.Grow(len(c.cells.text))
			for earlier := range row {
				changed.add(c.cells.at(earlier))
			}
		}
		if changed != nil {
			changed.add(text)
		}
	}
	typed := *c
	typed.Kind = kind
	if changed != nil {
		typed.cells = changed.cells()
	}
	return &typed, true
}

func spellBool(text string) (string, bool) {
	switch {
	case text == "T" || strings.EqualFold(text, "true"):
		return "true", true
	case text == "F" || strings.EqualFold(text, "false"):
		return "false", true
	}
	return "", false
}

// Spell returns what a person typed in the kind's spelling, to compare with cells.
func (k Kind) Spell(text string) (string, error) {
	spelled, ok, example := text, true, ""
	text = strings.TrimSpace(text)
	switch k {
	case Number:
		spelled, ok = spellNumber(text)
		example = "a number, such as -1200.50"
	case Bool:
		spelled, ok = spellBool(strings.ToUpper(text))
		example = "true or false"
	case Date, DateTime:
		spelled, ok = SpellDate(text, "")
		example = "a date that reads only one way, such as 2026-03-04"
	}
	if !ok {
		return "", fmt.Errorf("%s is not %s", Quote(text, nameWidth), example)
	}
	return spelled, nil
}
