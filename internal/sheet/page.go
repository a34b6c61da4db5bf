package sheet

import (
	"strings"

	"nsx/internal/table"
)

// Page is a sheet that is laid out for people to read and print.
type Page struct {
	// Name must come from [TabName].
	Name string
	// Widths are in characters.
	Widths []float64
	Rows   []Row
	// Header is the number of the row that stays in view and heads each printed page, or 0.
	Header int
	// Filtered is the number of rows under the header that its filter covers.
	Filtered int
	Charts   []Chart
	// IsOnePage shrinks it to one sheet of paper.
	IsOnePage bool
}

// Add appends a row and returns its number.
func (p *Page) Add(look Look, cells ...Cell) int {
	p.Rows = append(p.Rows, Row{Look: look, Cells: cells})
	return len(p.Rows)
}

// Row is a line of a page.
type Row struct {
	Look  Look
	Cells []Cell
	// Lines is its least height.
	Lines int
}

// Cell is a value with the way to show it.
type Cell struct {
	// Value is nil, text, a float64 or a time. Text is never taken for a formula.
	Value any
	// Formula must give Value, which is stored for readers that do not calculate.
	Formula string
	Format  string
	// Look, if set, replaces the row's.
	Look    Look
	Indent  int
	IsRight bool
	// Span is the number of columns that it takes, if more than one.
	Span int
	// Link names the page that a click opens.
	Link string
}

// Number formats. Negative figures are in brackets, and zero is a dash.
const (
	MoneyFormat   = `#,##0.00_);\(#,##0.00\);"–"_)`
	WholeFormat   = `#,##0_);\(#,##0\);"–"_)`
	PercentFormat = `0.0%_);\(0.0%\);"–"_)`
)

// Cells returns the width of a column's longest value, and a function that gives each of its cells.
func Cells(c *table.Column) (width float64, cellAt func(row int) Cell) {
	const brackets, dateWidth = 2, 13
	shown := styleOf(c.Named(""))
	switch decimals := strings.TrimPrefix(shown.format, "#,##0."); {
	case c.Kind == table.Date:
		shown.format, shown.width = "d mmm yyyy", dateWidth
	case c.Kind != table.Number:
	case shown.format == "0":
		shown.format = `0_);\(0\)`
	case c.Meaning.Role == table.Money && decimals != "000":
		shown.format = MoneyFormat
	default:
		shown.format = strings.ReplaceAll(MoneyFormat, ".00", "."+decimals)
	}
	if c.Kind == table.Number {
		shown.width += brackets
	}
	return shown.width, func(row int) Cell {
		cell := Cell{Value: valueOf(c, row), Format: shown.format, IsRight: c.Kind == table.Number}
		if isTrue, isBool := cell.Value.(bool); isBool {
			cell.Value = map[bool]string{true: "Yes", false: "No"}[isTrue]
		}
		return cell
	}
}
