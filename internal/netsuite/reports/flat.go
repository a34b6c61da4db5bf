package reports

import (
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

const nameWidth = 60

// leadingColumns counts those from path to kind.
const leadingColumns = 5

func (t *tree) flatColumns(pinned []table.Check) []*table.Column {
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
	for _, own := range t.columns {
		c := t.cells(own, rows)
		c.Meaning.Checks = append([]table.Check{nested}, pinned...)
		if strings.Contains(strings.ToLower(own.label), "foreign") {
			c.Meaning.Checks = append(c.Meaning.Checks, t.currencyCheck(rows))
		}
		columns = append(columns, c)
	}
	return columns
}

// currencyCheck guards an amount that is in each transaction's own currency.
func (t *tree) currencyCheck(rows []int) table.Check {
	check := table.Check{Hazard: table.Currencies, Requery: "total the report's own Amount, which is in one currency"}
	for _, c := range t.columns {
		if c.Kind == table.Text && strings.Contains(strings.ToLower(c.label), "currency") {
			check.By = []string{c.Name}
			return check.Seeing(c.Take(rows))
		}
	}
	return check
}

// cells returns a column's cells in the flat rows, with what stands in for each NaN.
func (t *tree) cells(c *column, rows []int) *table.Column {
	at := slices.Index(t.adding, c)
	if len(c.lacking) == 0 || !c.isAdditive() {
		return c.Take(rows)
	}
	var cells table.Builder
	for _, n := range t.nodes {
		switch {
		case !c.lacking[n.row]:
			cells.AddFrom(c.Column, n.row)
		case at >= 0 && n.isSummed():
			cells.AddNumber(n.own[at])
		case n.details > 0:
			cells.AddRefused()
		default:
			cells.Add("")
		}
	}
	return cells.Build(c.Name, table.Number).Means(c.Meaning)
}

// figureColumns returns the columns of the flat table that are the report's own and pass a test.
func (t *tree) figureColumns(flat *table.Table, wanted func(*column) bool) (columns []*table.Column) {
	for i, c := range t.columns {
		if wanted(c) {
			columns = append(columns, flat.Columns[leadingColumns+i])
		}
	}
	return columns
}

func (t *tree) hasFigures() bool {
	return slices.ContainsFunc(t.nodes, func(n *node) bool {
		return slices.ContainsFunc(t.columns, func(c *column) bool {
			figure, _ := c.Number(n.row) // a blank is no figure
			return c.Kind == table.Number && !figure.IsZero()
		})
	})
}

// notes marks, for the outline, the rows that the scoped doubts are about.
func (t *tree) notes() *table.Column {
	var marks table.Builder
	for row, n := range t.nodes {
		if n.isInverted() && n.ties() {
			marks.Add("opposite sign to its lines")
		} else if n.isSummed() {
			marks.Add("summed by nsx")
		}
		marks.Pad(row + 1)
	}
	return marks.Build("note", table.Text)
}

// outline returns the most levels that fit a summary, with the first amounts and the last.
func (t *tree) outline(flat *table.Table) *table.Table {
	const room, mostAmounts, perName, perAmount = 2400, 13, 50, 12
	amounts := t.figureColumns(flat, func(c *column) bool { return c.inSummaries && !c.describesLines() || !t.hasLines })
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
	if len(rows)*(perName+perAmount*len(amounts)) > room {
		rows = t.mostTelling(rows)
	}
	name, _ := flat.Column(NameColumn) // both come before any amount of the same name
	depth, _ := flat.Column(DepthColumn)
	columns := append([]*table.Column{depth, name}, amounts...)
	if flat.Scopes != nil {
		columns = append(columns, t.notes())
	}
	return table.New(columns...).Take(rows)
}

// mostTelling is for a top level that will be cut short, such as a trial
// balance's: it puts the total first, and leaves out the accounts with no figure.
func (t *tree) mostTelling(rows []int) []int {
	rows = slices.DeleteFunc(rows, func(row int) bool {
		n := t.nodes[row]
		return n.kind == Account && len(n.own) > 0 && !slices.ContainsFunc(n.own, func(figure udecimal.Decimal) bool { return !figure.IsZero() })
	})
	if last := len(rows) - 1; last > 0 && t.nodes[rows[last]].kind == Total {
		return append([]int{rows[last]}, rows[:last]...)
	}
	return rows
}
