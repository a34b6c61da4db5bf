package table

import (
	"cmp"
	"strings"
	"time"

	"github.com/quagmt/udecimal"
)

// Kind is the type of a column's cells. Every cell is kept as text, in the one
// spelling that its kind has.
type Kind string

// The kinds, with their spellings.
const (
	Text     Kind = "text"
	Number   Kind = "number"   // -1200.50, with the decimals that it was written with
	ID       Kind = "id"       // as it was written, leading zeros included
	Date     Kind = "date"     // 2026-03-04
	DateTime Kind = "datetime" // 2026-03-04 13:05:00, then any fraction and zone
	Bool     Kind = "boolean"  // true, false
	Blank    Kind = "blank"    // no cell has a value
)

// NotAvailable is how text shows a refused figure.
const NotAvailable = "n/a"

// Marks are cells that no data can be, since they are not UTF-8.
const (
	markUnknown = "\xff" // a refused figure; in a check's evidence, a value that nobody knows
	markExempt  = "\xfe" // in a check's evidence, a row that the check is not about
)

// cells are texts laid end to end.
type cells struct {
	text string
	ends []uint32
}

func (c *cells) at(row int) string {
	switch {
	case row > 0:
		return c.text[c.ends[row-1]:c.ends[row]]
	case row == 0:
		return c.text[:c.ends[0]]
	}
	return ""
}

// takenCells keeps cells that several columns share from being copied twice.
type takenCells map[*cells]*cells

func (taken takenCells) of(from *cells, rows []int) *cells {
	if from != nil && taken[from] == nil {
		b := Builder{ends: make([]uint32, 0, len(rows))}
		for _, row := range rows {
			b.add(from.at(row))
		}
		taken[from] = b.cells()
	}
	return taken[from]
}

// Column is the cells of one kind under one name. Row -1 is always blank.
type Column struct {
	Name    string
	Kind    Kind
	Meaning Meaning
	cells   *cells
}

// Len returns the number of cells.
func (c *Column) Len() int { return len(c.cells.ends) }

// Text returns a cell in its kind's spelling. A blank is "", a refused figure "n/a".
func (c *Column) Text(row int) string {
	if text := c.cells.at(row); text != markUnknown {
		return text
	}
	return NotAvailable
}

// IsBlank reports whether a cell has no value.
func (c *Column) IsBlank(row int) bool { return c.cells.at(row) == "" }

// IsRefused reports whether a cell stands for a figure that would be wrong.
func (c *Column) IsRefused(row int) bool { return c.cells.at(row) == markUnknown }

// Number returns a cell's value, if it is a number.
func (c *Column) Number(row int) (udecimal.Decimal, bool) { return ParseNumber(c.cells.at(row)) }

// Time returns a date or date-time as the clock read, without regard to a zone.
func (c *Column) Time(row int) (time.Time, bool) {
	text, layout := c.cells.at(row), time.DateTime
	if len(text) < len(layout) {
		layout = time.DateOnly
	}
	moment, err := time.Parse(layout, text[:min(len(text), len(layout))])
	return moment, err == nil
}

// Key returns text that is the same for equal cells: 5, 5.0 and 5.00 have one key.
func (c *Column) Key(row int) string {
	text := c.cells.at(row)
	if c.Kind == Number && strings.Contains(text, ".") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Compare orders two cells of the column. Blanks come first.
func (c *Column) Compare(a, b int) int {
	x, y := c.cells.at(a), c.cells.at(b)
	if c.Kind == Number && x != "" && y != "" && x != markUnknown && y != markUnknown {
		return compareNumbers(x, y)
	}
	return c.Kind.Compare(x, y)
}

// Compare orders two texts in the kind's spelling. Numbers and ids go by value.
func (k Kind) Compare(a, b string) int {
	if k != Number && k != ID || a == "" || b == "" {
		return strings.Compare(a, b)
	}
	x, isNumberA := ParseNumber(a)
	y, isNumberB := ParseNumber(b)
	switch {
	case isNumberA && isNumberB && k == Number:
		return x.Cmp(y)
	case isNumberA && isNumberB:
		return cmp.Or(x.Cmp(y), strings.Compare(a, b))
	case isNumberA:
		return -1
	case isNumberB:
		return 1
	}
	return strings.Compare(a, b)
}

// Named returns the column under another name.
func (c *Column) Named(name string) *Column {
	renamed := *c
	renamed.Name = name
	return &renamed
}

// Means returns the column with another meaning.
func (c *Column) Means(meaning Meaning) *Column {
	changed := *c
	changed.Meaning = meaning
	return &changed
}

// Take returns the given cells, in that order, with their meaning.
func (c *Column) Take(rows []int) *Column { return c.take(rows, takenCells{}) }

func (c *Column) take(rows []int, taken takenCells) *Column {
	result := *c
	result.cells = taken.of(c.cells, rows)
	result.Meaning.Checks = nil
	for _, check := range c.Meaning.Checks {
		check.evidence = taken.of(check.evidence, rows)
		result.Meaning.Checks = append(result.Meaning.Checks, check)
	}
	return &result
}
