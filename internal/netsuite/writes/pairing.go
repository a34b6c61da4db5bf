package writes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nsx/internal/netsuite/names"
	"nsx/internal/table"
)

// pairing matches lines with those that a record has, by content and in any order.
type pairing struct {
	lines, got []content
	// partner has the place of each line among got, or -1.
	partner []int
	taken   []bool
	// steps bounds the work on lines that each have another set of fields.
	steps int
}

// stepsPerLine lets each of 1,000 lines have a set of fields of its own.
const stepsPerLine = 1000

// pairLines finds the record's line for each that was sent. old holds
// the lines before an update, if oldKnown.
func pairLines(sent, got, old []*node, creates, oldKnown bool) *pairing {
	p := newPairing(contentsOf(allAsStored(sent)), contentsOf(got), make([]bool, len(got)))
	p.ignoreMissingFields()
	gotAt, oldAt := indexLines(got), indexLines(old)
	edited := map[int]bool{}
	for i, line := range sent {
		key := lineKey(line)
		at, found := gotAt.find(line)
		switch {
		case found && !p.taken[at] && (!creates || key == "doc"):
			p.join(i, at)
			if was, found := oldAt.find(line); found {
				edited[was] = true
			}
		case key == "doc":
			p.lines[i] = nil // a line about another document is not this one
		}
	}
	p.setAside(old, edited, gotAt)

	// Without the old lines, any line could be one that the record had before.
	sure := creates || oldKnown
	p.matchWhole()
	for _, name := range p.commonFields() {
		p.match(func(c content) content { return c.less(name, sure) })
	}
	p.match(content.references)
	if sure {
		p.matchInOrder()
	}
	return p
}

func newPairing(lines, got []content, taken []bool) *pairing {
	return &pairing{lines: lines, got: got, partner: slices.Repeat([]int{-1}, len(lines)), taken: taken, steps: stepsPerLine * max(len(got), stepsPerLine)}
}

// ignoreMissingFields drops the fields that no line of the record has, as with a misspelt one.
func (p *pairing) ignoreMissingFields() {
	present := map[string]bool{}
	for _, line := range p.got {
		for name := range line {
			present[name] = true
		}
	}
	for _, line := range p.lines {
		maps.DeleteFunc(line, func(name string, _ contentValue) bool { return !present[name] })
	}
}

func (p *pairing) join(line, got int) { p.partner[line], p.taken[got] = got, true }

// setAside takes the lines that the record had before, which cannot be the appended ones.
func (p *pairing) setAside(old []*node, edited map[int]bool, gotAt lineIndex) {
	var untouched []*node
	for i, line := range old {
		if !edited[i] {
			untouched = append(untouched, line)
		}
	}
	earlier := newPairing(contentsOf(allAsStored(untouched)), p.got, p.taken)
	earlier.matchWhole()
	for i, line := range untouched {
		if at, found := gotAt.find(line); found && earlier.partner[i] < 0 && !p.taken[at] {
			earlier.join(i, at)
		}
	}
	earlier.matchInOrder()
}

func (p *pairing) matchWhole() { p.match(func(c content) content { return c }) }

// match pairs each single line with a free one that has the same values in the
// part of it that pick returns. Lines that name more fields choose first.
func (p *pairing) match(pick func(content) content) {
	type shape struct {
		fields []string
		lines  []int
	}
	var shapes []*shape
	byFields := map[string]*shape{}
	for i, line := range p.lines {
		if p.partner[i] >= 0 {
			continue
		}
		fields := slices.Sorted(maps.Keys(pick(line)))
		id := strings.Join(fields, "\x00")
		if byFields[id] == nil {
			byFields[id] = &shape{fields: fields}
			shapes = append(shapes, byFields[id])
		}
		byFields[id].lines = append(byFields[id].lines, i)
	}
	slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(len(b.fields), len(a.fields)) })
	free := p.free()
	for _, s := range shapes {
		if len(s.fields) == 0 || p.steps < len(free) {
			return
		}
		p.steps -= len(free)
		waiting := map[string][]int{}
		for _, at := range free {
			if key, complete := p.got[at].key(s.fields); complete && !p.taken[at] {
				waiting[key] = append(waiting[key], at)
			}
		}
		for _, i := range s.lines {
			if key, _ := p.lines[i].key(s.fields); len(waiting[key]) > 0 {
				p.join(i, waiting[key][0])
				waiting[key] = waiting[key][1:]
			}
		}
	}
}

// free returns the record's lines that have no partner. Those with the fewest
// fields come first, so that a line leaves a fuller one to the line that needs it.
func (p *pairing) free() []int {
	var free []int
	for at, taken := range p.taken {
		if !taken {
			free = append(free, at)
		}
	}
	slices.SortStableFunc(free, func(a, b int) int { return cmp.Compare(len(p.got[a]), len(p.got[b])) })
	return free
}

// commonFields returns the fields that the single lines have most often.
func (p *pairing) commonFields() []string {
	const most = 24
	counts := map[string]int{}
	for i, line := range p.lines {
		for name := range line {
			if p.partner[i] < 0 {
				counts[name]++
			}
		}
	}
	fields := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	return fields[:min(len(fields), most)]
}

func (p *pairing) matchInOrder() {
	at := 0
	for i, line := range p.lines {
		for at < len(p.taken) && p.taken[at] {
			at++
		}
		if p.partner[i] < 0 && line != nil && at < len(p.taken) {
			p.join(i, at)
		}
	}
}

// content is a line's single values and references, by lower-case name and each in one spelling.
type content map[string]contentValue

type contentValue struct {
	text        string
	isReference bool
}

func contentsOf(lines []*node) []content {
	contents := make([]content, len(lines))
	for i, line := range lines {
		contents[i] = content{}
		if !line.is('{') || line.isReference() {
			contents[i].add("", line)
			continue
		}
		for _, name := range line.names {
			contents[i].add(strings.ToLower(name), line.get(name))
		}
	}
	return contents
}

func (c content) add(name string, value *node) {
	isReference := value.is('{') || names.OfField("", name) != ""
	if value.is('{') {
		value = value.get("id")
	}
	if !value.isScalar() || value.isBlank() || isMasked(value) {
		return
	}
	text := cmp.Or(truth(value), tidy(value.text))
	if number, ok := value.numberText(); ok && !isCode(value) {
		text = number
	} else if date, ok := table.SpellDate(text, ""); ok {
		text, _, _ = strings.Cut(date, " ")
	}
	c[name] = contentValue{text, isReference}
}

func (c content) key(fields []string) (key string, complete bool) {
	var out strings.Builder
	for _, name := range fields {
		value, has := c[name]
		if !has {
			return "", false
		}
		out.WriteString(value.text)
		out.WriteByte(0)
	}
	return out.String(), true
}

func (c content) references() content {
	rest := maps.Clone(c)
	maps.DeleteFunc(rest, func(_ string, value contentValue) bool { return !value.isReference })
	return rest
}

// less returns the content without one field, for a line in which only that differs.
// Unless the line is sure to be there, it must still be about the same item or account.
func (c content) less(name string, sure bool) content {
	value, has := c[name]
	if !has || !sure && (value.isReference || len(c.references()) == 0) {
		return nil
	}
	rest := maps.Clone(c)
	delete(rest, name)
	return rest
}
