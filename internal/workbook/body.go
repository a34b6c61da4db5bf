package workbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

// percentSuffix ends the name of a column of percentages.
const percentSuffix = "_pct"

// body is the rows of a sheet, with a list's totals after the table's own.
type body struct {
	columns []*table.Column
	lines   []line
	isList  bool
	// adds is set if each total stands under the lines that it may be the sum of.
	adds bool
	// isWhole is set for a currency without cents.
	isWhole bool
	notes   []string
}

func bodyOf(s Sheet) (b body) {
	if columns, lines := statementOf(s); lines != nil {
		b = body{columns: columns, lines: lines, adds: s.Result.Outline != nil || s.Result.Tool != ""}
	} else {
		b = listOf(s)
	}
	b.isWhole = slices.Contains([]string{"JPY", "KRW", "VND", "CLP", "ISK"}, s.caption.Currency)
	return b
}

func listOf(s Sheet) body {
	b := body{isList: true, adds: true}
	for row := range s.Table.Len() {
		b.lines = append(b.lines, line{look: sheet.Ruled, row: row})
	}
	totals := s.Result.Totals
	if s.mayTotal && s.Table.Completeness == table.Complete && s.Table.Len() > 1 {
		totals, b.notes = totalOf(s.Table)
	}
	for i, total := range totals {
		b.lines = append(b.lines, line{look: sheet.Total, row: s.Table.Len() + i, label: total.Label})
	}
	for _, c := range s.Table.Columns {
		b.columns = append(b.columns, withTotals(c, totals))
	}
	if totals != nil && b.columns[0].Kind == table.Number {
		b.columns = slices.Insert(b.columns, 0, blankColumn(len(b.lines)))
	}
	return b
}

// totalOf adds the columns of money that may be added, and says why the others may not.
func totalOf(t *table.Table) (totals []results.Total, notes []string) {
	total := map[string]string{}
	for _, c := range t.Columns {
		if c.Kind != table.Number {
			continue
		}
		switch sum, refusal := t.Sum(c, t.All()); {
		case refusal == nil && c.Meaning.Role == table.Money:
			total[c.Name] = table.FormatNumber(sum)
		case refusal != nil && refusal.Hazard != table.NotAdditive:
			notes = append(notes, fmt.Sprintf("%s has no total: %s.", headingOf(c.Name), refusal.Reason))
		}
	}
	if len(total) == 0 {
		return nil, notes
	}
	return []results.Total{{Label: "Total", Cells: total}}, notes
}

func withTotals(c *table.Column, totals []results.Total) *table.Column {
	if totals == nil {
		return c
	}
	var cells table.Builder
	for row := range c.Len() {
		cells.AddFrom(c, row)
	}
	for _, total := range totals {
		cells.Add(total.Cells[c.Name])
	}
	return cells.Build(c.Name, c.Kind).Means(table.Meaning{Role: c.Meaning.Role})
}

func blankColumn(length int) *table.Column {
	var cells table.Builder
	cells.Pad(length)
	return cells.Build("", table.Text)
}

// widths gives all amounts one width, and a narrow sheet the room that its title needs.
func (b body) widths() []float64 {
	const leastSheet, leastAmount, mostText, mostHeading, margin = 80, 13, 58, 18, 3
	widths := make([]float64, max(len(b.columns), 1))
	amounts := float64(leastAmount)
	for i, c := range b.columns {
		widths[i], _ = sheet.Cells(c)
		widths[i] = max(widths[i], float64(min(uniseg.StringWidth(headingOf(c.Name))+margin, mostHeading)))
		if c.Meaning.Role == table.Money {
			amounts = max(amounts, widths[i])
		}
	}
	for _, l := range b.lines {
		if l.label != "" || l.depth > 0 {
			widths[0] = max(widths[0], float64(uniseg.StringWidth(b.label(l))+margin)+sheet.IndentWidth*float64(l.depth))
		}
	}
	total := 0.0
	for i := range widths {
		if i < len(b.columns) && b.columns[i].Meaning.Role == table.Money {
			widths[i] = amounts
		}
		widths[i] = min(widths[i], mostText)
		total += widths[i]
	}
	if total < leastSheet {
		for i := range widths {
			widths[i] *= leastSheet / total
		}
	}
	return widths
}

func (b body) label(l line) string { return cmp.Or(l.label, b.columns[0].Text(l.row)) }

func (b body) firstHeading() string {
	if !b.isList && b.columns[0].Name == "line" {
		return "Account"
	}
	return headingOf(b.columns[0].Name)
}

// indentOf sets text apart from figures to its left.
func (b body) indentOf(column int) int {
	if column > 0 && b.columns[column].Kind != table.Number && b.columns[column-1].Kind == table.Number {
		return 1
	}
	return 0
}

func (b body) addTo(page *sheet.Page) {
	const worthFiltering = 25
	header := make([]sheet.Cell, len(b.columns))
	for i, c := range b.columns {
		header[i] = sheet.Cell{Value: headingOf(c.Name), IsRight: c.Kind == table.Number, Indent: b.indentOf(i)}
	}
	header[0].Value = b.firstHeading()
	page.Header = page.Add(sheet.Header, header...)
	numbers := make([]int, len(b.lines))
	for i, l := range b.lines {
		if i > 0 && l.look == sheet.Heading && l.depth == 0 {
			page.Add(sheet.Plain)
		}
		numbers[i] = page.Add(l.look, make([]sheet.Cell, len(b.columns))...)
		if b.isList && l.look != sheet.Total && len(b.lines) > worthFiltering {
			page.Filtered++
		}
	}
	for column, c := range b.columns {
		_, cellAt := sheet.Cells(c)
		formulas := b.formulas(column, numbers)
		for i, l := range b.lines {
			page.Rows[numbers[i]-1].Cells[column] = b.styled(cellAt(l.row), l, column, formulas[i])
		}
	}
}

// styled fits a table's cell to its place in the body.
func (b body) styled(cell sheet.Cell, l line, column int, formula string) sheet.Cell {
	const deepest = 15
	c := b.columns[column]
	number, isNumber := cell.Value.(float64)
	switch {
	case column == 0 && l.label != "":
		cell = sheet.Cell{Value: l.label}
	case isNumber && (l.look == sheet.Ratio || strings.HasSuffix(c.Name, percentSuffix)):
		cell.Value, _ = strconv.ParseFloat(c.Text(l.row)+"e-2", 64) // it is a number
		cell.Format = sheet.PercentFormat
	case isNumber:
		cell.Formula = formula
		if b.isWhole && c.Meaning.Role == table.Money && number == math.Trunc(number) {
			cell.Format = sheet.WholeFormat
		}
	}
	cell.Indent = b.indentOf(column)
	if column == 0 {
		cell.Indent = min(l.depth, deepest)
	}
	return cell
}
