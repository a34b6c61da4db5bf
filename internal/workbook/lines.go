package workbook

import (
	"slices"
	"strconv"
	"strings"

	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

// line is a line of a sheet's body.
type line struct {
	look  sheet.Look
	depth int
	// row is the table's row that has its figures. A heading has none.
	row int
	// label, if set, replaces the row's first cell.
	label string
}

const noRow = -1

// The columns that say where a row stands in a report or a statement.
const (
	pathColumn  = "path"
	nameColumn  = "name"
	depthColumn = "depth"
	kindColumn  = "kind"
)

// lookOf knows the kinds of a ledger's lines and of a report's rows.
func lookOf(kind string) (look sheet.Look, isKnown bool) {
	switch kind {
	case "item", "account", "detail":
		return sheet.Plain, true
	case "heading":
		return sheet.Heading, true
	case "subtotal", "section", "group":
		return sheet.Subtotal, true
	case "total":
		return sheet.Total, true
	case "ratio":
		return sheet.Ratio, true
	}
	return sheet.Plain, false
}

func columnOf(t *table.Table, name string) *table.Column {
	if at := slices.Index(t.Names(), name); at >= 0 {
		return t.Columns[at]
	}
	return nil
}

func without(t *table.Table, names ...string) []*table.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool { return slices.Contains(names, c.Name) })
}

// statementOf returns the columns to show and the lines, if the rows are a statement's or a report's.
func statementOf(s Sheet) (columns []*table.Column, lines []line) {
	t := s.Table
	kinds, depths := columnOf(t, kindColumn), columnOf(t, depthColumn)
	switch {
	case s.Result.Outline != nil:
		return without(t, kindColumn), outlined(s.Result.Outline)
	case kinds == nil || !hasOnlyKnownKinds(kinds):
		return nil, nil
	case depths != nil && columnOf(t, nameColumn) != nil:
		columns = without(t, pathColumn, depthColumn, kindColumn, "section", "account_number", "account_name")
		if s.Result.Tool != "" {
			return columns, reportLines(t, columns)
		}
	case columnOf(t, "line") != nil:
		columns = without(t, kindColumn)
	default:
		return nil, nil
	}
	// Some rows of one, perhaps in another order.
	for row := range t.Len() {
		look, _ := lookOf(kinds.Text(row))
		lines = append(lines, line{look: look, row: row})
	}
	return columns, lines
}

func hasOnlyKnownKinds(kinds *table.Column) bool {
	for row := range kinds.Len() {
		if _, isKnown := lookOf(kinds.Text(row)); !isKnown {
			return false
		}
	}
	return true
}

func outlined(outline []results.Line) (lines []line) {
	row := 0
	for _, l := range outline {
		look, _ := lookOf(l.Kind)
		if look == sheet.Heading {
			lines = append(lines, line{look: look, depth: l.Depth, row: noRow, label: l.Heading})
			continue
		}
		lines = append(lines, line{look: look, depth: l.Depth, row: row})
		row++
	}
	return lines
}

// report is a flattened report, where a row with a total comes before the rows that make it up.
type report struct {
	names, kinds, depths *table.Column
	// words are the columns that describe a detail row, as a document's date does.
	words []*table.Column
}

// reportLines puts each total under its rows, and a heading above them.
func reportLines(t *table.Table, columns []*table.Column) []line {
	r := report{names: columnOf(t, nameColumn), kinds: columnOf(t, kindColumn), depths: columnOf(t, depthColumn)}
	r.words = slices.DeleteFunc(slices.Clone(columns), func(c *table.Column) bool { return c == r.names || c.Kind == table.Number })
	return r.lines(nil, 0, t.Len())
}

func (r report) depth(row int) int {
	depth, _ := strconv.Atoi(r.depths.Text(row)) // nsx wrote it
	return depth
}

// lines appends those of the rows from one up to another.
func (r report) lines(lines []line, from, to int) []line {
	for row := from; row < to; {
		depth, name, end := r.depth(row), r.names.Text(row), row+1
		for end < to && r.depth(end) > depth {
			end++
		}
		own := line{depth: depth, row: row}
		switch kind := r.kinds.Text(row); {
		case end == row+1 && (kind == "section" || kind == "total"):
			own.look = sheet.Total
		case !r.onlyRepeat(row, end):
			lines = append(lines, line{look: sheet.Heading, depth: depth, row: noRow, label: name})
			lines = r.lines(lines, row+1, end)
			own.look, own.label = sheet.Subtotal, "Total "+strings.TrimPrefix(name, "Total ")
		}
		lines, row = append(lines, own), end
	}
	return lines
}

// onlyRepeat reports whether the rows below one, up to end, say no more than it does.
func (r report) onlyRepeat(parent, end int) bool {
	for row := parent + 1; row < end; row++ {
		isDescribed := slices.ContainsFunc(r.words, func(c *table.Column) bool { return !c.IsBlank(row) })
		isNamed := end > parent+2 && r.names.Text(row) != r.names.Text(parent)
		if r.kinds.Text(row) != "detail" || isDescribed || isNamed {
			return false
		}
	}
	return true
}
