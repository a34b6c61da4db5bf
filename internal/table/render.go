package table

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Bounds limit how much of a table its text shows. A zero is no limit.
type Bounds struct {
	Rows    int
	Columns int
	// Cell is the most characters of a text cell. Numbers are never cut.
	Cell int
	// Chars is the room for the header and rows. The first row is always shown.
	Chars int
	// Quoted puts every text cell in quotes, not just those that could be misread.
	Quoted bool
}

// ForAgent returns bounds that keep a table from flooding an agent's context.
func ForAgent() Bounds { return Bounds{Rows: 100, Columns: 40, Cell: 80, Chars: 6000} }

// ForTerminal returns bounds that show a person every row.
func ForTerminal() Bounds { return Bounds{Cell: 120} }

const columnGap = "  "

// WriteText writes the table aligned, then what the bounds left out, then its notes.
func (t *Table) WriteText(w io.Writer, bounds Bounds) error {
	out := bufio.NewWriter(w)
	shown := t.writeGrid(out, bounds)
	var notes []string
	if shown < t.Len() {
		notes = append(notes, fmt.Sprintf("Showing %d of %s.", shown, Count(t.Len(), "row")))
	}
	if bounds.Columns > 0 && len(t.Columns) > bounds.Columns {
		notes = append(notes, "Columns not shown: "+List(t.Names()[bounds.Columns:], bounds.Columns)+".")
	}
	if t.Len() == 0 {
		fmt.Fprintln(out, "(no rows)")
	}
	for _, note := range append(notes, t.AllNotes()...) {
		fmt.Fprintln(out, "[nsx]", Line(note, 0))
	}
	return out.Flush()
}

// Render returns what [Table.WriteText] writes.
func (t *Table) Render(bounds Bounds) string {
	var text strings.Builder
	_ = t.WriteText(&text, bounds) // a strings.Builder does not fail
	return text.String()
}

// Grid returns only the header and the rows that fit, and how many those are.
func (t *Table) Grid(bounds Bounds) (text string, rows int) {
	var grid strings.Builder
	rows = t.writeGrid(&grid, bounds)
	return grid.String(), rows
}

// Fitting returns how many rows the bounds let through.
func (t *Table) Fitting(bounds Bounds) int {
	if bounds.Rows == 0 && bounds.Chars == 0 {
		return t.Len()
	}
	return t.writeGrid(io.Discard, bounds)
}

func (t *Table) writeGrid(out io.Writer, bounds Bounds) (rows int) {
	rows = limit(t.Len(), bounds.Rows)
	var columns []gridColumn
	for _, c := range t.Columns[:limit(len(t.Columns), bounds.Columns)] {
		columns = append(columns, newGridColumn(c, rows))
	}
	if len(columns) == 0 {
		return 0
	}
	widths, rows := measure(columns, rows, bounds)
	var line []byte
	for row := -1; row < rows; row++ {
		line = line[:0]
		for i, c := range columns {
			text := c.shown(row, bounds)
			padding := strings.Repeat(" ", widths[i]-screenWidth(text))
			if c.Kind == Number {
				text, padding = padding, text
			}
			line = append(append(append(line, text...), padding...), columnGap...)
		}
		fmt.Fprintln(out, strings.TrimRight(string(line), " "))
	}
	return rows
}

func limit(count, most int) int {
	if most > 0 {
		return min(count, most)
	}
	return count
}

// measure returns each column's width, and how many of the rows fit.
func measure(columns []gridColumn, rows int, bounds Bounds) (widths []int, fit int) {
	widths, wider := make([]int, len(columns)), make([]int, len(columns))
	unseen := 0 // characters that take no room on a screen still take it in a context
	for row := -1; row < rows; row++ {
		line := 0
		for i, c := range columns {
			text := c.shown(row, bounds)
			width := screenWidth(text)
			unseen += max(utf8.RuneCountInString(text)-width, 0)
			wider[i] = max(widths[i], width)
			line += wider[i] + len(columnGap)
		}
		if bounds.Chars > 0 && row > 0 && line*(row+2)+unseen > bounds.Chars {
			return widths, row
		}
		copy(widths, wider)
	}
	return widths, rows
}

// gridColumn is a column as text shows it.
type gridColumn struct {
	*Column
	// decimals lines up the points, since the connector sends 12.50 as 12.5.
	decimals int
}

func newGridColumn(c *Column, rows int) gridColumn {
	const mostPadded = 6
	shown := gridColumn{Column: c}
	for row := 0; c.Kind == Number && row < rows; row++ {
		if decimals := decimalsOf(c.Text(row)); decimals <= mostPadded {
			shown.decimals = max(shown.decimals, decimals)
		}
	}
	return shown
}

// shown returns a cell. Row -1 is the header.
func (c gridColumn) shown(row int, bounds Bounds) string {
	switch {
	case row < 0:
		return Cell(c.Name, bounds.Cell)
	case c.IsRefused(row), c.IsBlank(row):
		return c.Text(row)
	case c.Kind == Number:
		return WithDecimals(Line(c.Text(row), 0), c.decimals)
	case c.Kind == Text && bounds.Quoted:
		return Quote(c.Text(row), bounds.Cell)
	case c.Kind == Text, c.Kind == ID:
		return Cell(c.Text(row), bounds.Cell)
	}
	return Line(c.Text(row), 0)
}

// WriteJSON writes {"columns","rows","notes"} and a line break.
func (t *Table) WriteJSON(w io.Writer) error {
	return t.MarshalJSONTo(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)))
}

// MarshalJSONTo writes {"columns","rows","notes"}. Numbers are strings, so that
// no reader rounds them; blanks and refused figures are null.
func (t *Table) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, struct {
		Columns []string `json:"columns"`
		Rows    jsonRows `json:"rows"`
		Notes   []string `json:"notes"`
	}{Columns: t.Names(), Rows: jsonRows{t}, Notes: t.AllNotes()})
}

type jsonRows struct{ table *Table }

func (r jsonRows) MarshalJSONTo(encoder *jsontext.Encoder) (err error) {
	write := func(token jsontext.Token) {
		if err == nil {
			err = encoder.WriteToken(token)
		}
	}
	write(jsontext.BeginArray)
	for row := range r.table.Len() {
		write(jsontext.BeginArray)
		for _, c := range r.table.Columns {
			write(c.token(row))
		}
		write(jsontext.EndArray)
	}
	write(jsontext.EndArray)
	return err
}

func (c *Column) token(row int) jsontext.Token {
	switch {
	case c.IsBlank(row), c.IsRefused(row):
		return jsontext.Null
	case c.Kind == Bool:
		return jsontext.Bool(c.Text(row) == "true")
	}
	return jsontext.String(c.Text(row))
}
