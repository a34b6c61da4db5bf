package reports

import (
	"fmt"
	"maps"
	"slices"

	"nsx/internal/table"
)

const nameWidth = 60

func (t *tree) table(pinned []table.Check) *table.Table {
	var paths, names, sections, depths, kinds, spans table.Builder
	rows := make([]int, len(t.nodes))
	for i, n := range t.nodes {
		rows[i] = n.row
		paths.Add(n.path)
		names.Add(n.name)
		sections.Add(n.section())
		depths.AddInt(n.depth)
		kinds.Add(n.kind)
		if n.kind == Total || n.isComputed() || n.isInverted() {
			spans.Add(table.Span(0, len(t.nodes))) // it can be added to no other row
		} else {
			spans.Add(table.Span(n.first, n.last))
		}
	}
	nested := table.Check{
		Hazard: table.Nested, By: []string{PathColumn, KindColumn}, Keep: table.Condition{Column: KindColumn, Value: Detail},
	}.Seeing(spans.Build("", table.Text))
	if !slices.ContainsFunc(t.nodes, func(n *node) bool { return n.kind == Detail }) {
		nested.Keep = table.Condition{}
	}
	columns := []*table.Column{
		paths.Build(PathColumn, table.Text), names.Build(NameColumn, table.Text), sections.Build(SectionColumn, table.Text),
		depths.Build(DepthColumn, table.ID), kinds.Build(KindColumn, table.Text),
	}
	for _, amount := range t.amounts {
		c := amount.Take(rows)
		c.Meaning.Checks = append([]table.Check{nested}, pinned...)
		columns = append(columns, c)
	}
	return table.New(columns...)
}

// section returns the name of the innermost section that the row is or is in.
func (n *node) section() string {
	for ; n != nil; n = n.parent {
		if n.kind == Section {
			return n.name
		}
	}
	return ""
}

// doubts says which rows do not agree with the details below them.
func (t *tree) doubts() []string {
	const spelledOut, listed = 2, 6
	var doubts, wrong, opposed []string
	for _, n := range t.nodes {
		switch {
		case n.kind == Detail, n.details == 0:
		case !n.ties() && len(doubts) < spelledOut:
			at := n.own.differsAt(n.ofDetails, 1)
			doubts = append(doubts, fmt.Sprintf("The %s %s does not match its details: under %s it shows %s, and they add up to %s.", n.kind,
				table.Quote(n.name, nameWidth), table.Cell(t.adding[at].Name, nameWidth), n.own[at], n.ofDetails[at]))
		case !n.ties():
			wrong = append(wrong, n.name)
		case n.kind == Account && !n.own.equals(n.ofDetails):
			opposed = append(opposed, n.name)
		}
	}
	if wrong != nil {
		doubts = append(doubts, fmt.Sprintf("These do not match their details either: %s.", table.List(wrong, listed)))
	}
	if opposed != nil {
		doubts = append(doubts, fmt.Sprintf("Detail rows have the opposite sign to their account in %s.", table.Count(len(opposed), "account")))
	}
	return doubts
}

// inversions returns the doubt about sections that turn their lines' sign, which is about their rows alone.
func (t *tree) inversions() (scope table.Scope, found bool) {
	const listed = 6
	var names []string
	sections, reached := map[string]bool{}, 0
	for _, n := range t.nodes {
		if n.isInverted() && n.ties() {
			names, reached = append(names, n.name), max(reached, n.last+1)
		}
		if n.first < reached {
			sections[n.section()] = true
		}
	}
	return table.Scope{
		Doubt:  fmt.Sprintf("These sections show their lines' sum with the opposite sign: %s.", table.List(names, listed)),
		Column: SectionColumn, Values: slices.Sorted(maps.Keys(sections)),
	}, names != nil
}

// signs marks the same sections for the outline.
func (t *tree) signs() *table.Column {
	var marks table.Builder
	for row, n := range t.nodes {
		if n.isInverted() && n.ties() {
			marks.Add("opposite sign to its lines")
		}
		marks.Pad(row + 1)
	}
	return marks.Build("note", table.Text)
}

// outline returns the most levels that fit a summary, with the first amounts and the last.
func (t *tree) outline(flat *table.Table) *table.Table {
	const room, mostAmounts, perName, perAmount = 2400, 13, 50, 12
	amounts := flat.Columns[len(flat.Columns)-len(t.amounts):]
	if len(amounts) > mostAmounts {
		amounts = append(slices.Clone(amounts[:mostAmounts-1]), amounts[len(amounts)-1])
	}
	var rows []int
	for depth := range maxDepth {
		var deeper []int
		for i, n := range t.nodes {
			if n.depth <= depth && n.kind != Detail {
				deeper = append(deeper, i)
			}
		}
		if depth > 0 && (len(deeper) == len(rows) || len(deeper)*(perName+perAmount*len(amounts)) > room) {
			break
		}
		rows = deeper
	}
	name, _ := flat.Column(NameColumn) // both come before any amount of the same name
	depth, _ := flat.Column(DepthColumn)
	columns := append([]*table.Column{depth, name}, amounts...)
	if flat.Scopes != nil {
		columns = append(columns, t.signs())
	}
	return table.New(columns...).Take(rows)
}
