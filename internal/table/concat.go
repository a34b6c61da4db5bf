package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Concat stacks tables. Columns are matched by name, whatever its case; one
// that a table lacks is blank there. Meanings, doubts and the worst
// completeness carry over.
func Concat(tables ...*Table) (*Table, error) {
	var stacks [][]*Column
	position := map[string]int{}
	rows, lengths := 0, make([]int, len(tables))
	for i, t := range tables {
		lengths[i] = t.Len()
		rows += t.Len()
		for _, c := range t.Columns {
			key := strings.ToLower(c.Name)
			at, ok := position[key]
			for ok && stacks[at][i] != nil {
				key += "\x00" // names in one table that differ only by case
				at, ok = position[key]
			}
			if !ok {
				at, position[key] = len(stacks), len(stacks)
				stacks = append(stacks, make([]*Column, len(tables)))
			}
			stacks[at][i] = c
		}
		if err := CheckSize(rows, len(stacks)); err != nil {
			return nil, err
		}
	}
	columns := make([]*Column, len(stacks))
	for i, parts := range stacks {
		columns[i] = stack(parts, lengths)
	}
	return New(columns...).Inherit(tables...), nil
}

// Stack returns the cells of several columns as one column, under the first's
// name. To learn whether figures of two tables may be compared, stack them and
// check their total.
func Stack(parts ...*Column) *Column {
	lengths := make([]int, len(parts))
	for i, part := range parts {
		lengths[i] = part.Len()
	}
	return stack(parts, lengths)
}

// stack takes a nil part as that many blanks.
func stack(parts []*Column, lengths []int) *Column {
	stacked := &Column{Name: cmp.Or(parts...).Name, Kind: Blank}
	var checks []Check
	for _, part := range parts {
		if part == nil {
			continue
		}
		stacked.absorb(part)
		for _, check := range part.Meaning.Checks {
			if !slices.ContainsFunc(checks, func(c Check) bool { return c.Hazard == check.Hazard }) {
				checks = append(checks, check)
			}
		}
	}
	var all Builder
	for i, part := range parts {
		end := all.Len() + lengths[i]
		for row := 0; part != nil && row < lengths[i]; row++ {
			if text := part.cells.at(row); part.Kind == Date && stacked.Kind == DateTime && text != "" {
				all.add(text + " 00:00:00")
			} else {
				all.add(text)
			}
		}
		all.Pad(end)
	}
	stacked.cells = all.cells()
	for _, check := range checks {
		stacked.Meaning.Checks = append(stacked.Meaning.Checks, stackCheck(check, parts, lengths))
	}
	return stacked
}

// absorb widens the column's kind and meaning to cover another part.
func (c *Column) absorb(part *Column) {
	both := []Kind{c.Kind, part.Kind}
	switch {
	case c.Kind == part.Kind, part.Kind == Blank:
	case c.Kind == Blank:
		c.Kind = part.Kind
	case slices.Contains(both, Date) && slices.Contains(both, DateTime):
		c.Kind = DateTime
	case slices.Contains(both, ID) && slices.Contains(both, Number):
		c.Kind = ID
	default:
		if !slices.Contains(both, ID) {
			c.Meaning.Doubt = fmt.Sprintf("kept as text, because it stacks %s on %s values", part.Kind, c.Kind)
		}
		c.Kind = Text
	}
	if c.Meaning.Role == "" || c.Meaning.Role == Money && part.Meaning.Role != "" {
		c.Meaning.Role = part.Meaning.Role
	}
	c.Meaning.Source = joinNew(c.Meaning.Source, part.Meaning.Source, ", ")
	c.Meaning.Doubt = cmp.Or(c.Meaning.Doubt, part.Meaning.Doubt)
	c.Meaning.Measure.Mean = c.Meaning.Measure.Mean || part.Meaning.Measure.Mean
	c.Meaning.Measure.Caveats = joinNew(c.Meaning.Measure.Caveats, part.Meaning.Measure.Caveats, "; ")
}

func stackCheck(stacked Check, parts []*Column, lengths []int) Check {
	var evidence Builder
	nextSpan := 0
	for i, part := range parts {
		check := part.checkFor(stacked.Hazard)
		stacked.Spoiled = stacked.Spoiled || check.Spoiled
		stacked.Requery = cmp.Or(stacked.Requery, check.Requery)
		if check.Indirect != stacked.Indirect && check.Pinned != markExempt {
			stacked.Indirect = true
		}
		if !slices.Equal(check.By, stacked.By) && check.Pinned != markExempt {
			stacked.By = nil
		}
		offset := nextSpan
		for row := range lengths[i] {
			value := check.at(row)
			switch {
			case value == markUnknown, value == markExempt:
			case check.Hazard == Nested:
				value, nextSpan = shiftSpans(value, offset, nextSpan)
			case check.Indirect && check.needsAgreement():
				value = "\x00" + value // marked, so that a document's id never equals a currency's id from another table
			}
			evidence.add(value)
		}
	}
	stacked.Pinned, stacked.evidence = "", evidence.cells()
	return stacked
}

// checkFor returns the column's check, or the one that stands in for a column without.
func (c *Column) checkFor(hazard Hazard) Check {
	if c == nil {
		return Check{Hazard: hazard, Pinned: markExempt}
	}
	for _, check := range c.Meaning.Checks {
		if check.Hazard == hazard {
			return check
		}
	}
	if hazard == Currencies {
		// Nothing says that these figures are in the others' currency.
		return Check{Hazard: hazard, Pinned: "unstated", Indirect: true}
	}
	return Check{Hazard: hazard, Pinned: markExempt}
}

// shiftSpans moves spans past those of earlier tables, whose rows they do not include.
func shiftSpans(evidence string, offset, next int) (string, int) {
	var shifted []string
	for _, s := range appendSpans(nil, evidence) {
		shifted = append(shifted, Span(s.first+offset, s.last+offset))
		next = max(next, s.last+offset+1)
	}
	return strings.Join(shifted, partSeparator), next
}
