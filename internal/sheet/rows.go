package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// FileRow is a row with a value, for a reader who knows the layout better than [Read] could.
type FileRow struct {
	// Number is as an editor or a spreadsheet shows it, so a gap means empty rows.
	Number int
	Cells  []FileCell
}

// FileCell is one field of a [FileRow].
type FileCell struct {
	Text string
	// Exact is set for a workbook's own number, whose point is never a thousands mark.
	Exact bool
}

// At returns a row's cell, which is blank outside the row.
func (r FileRow) At(column int) FileCell {
	if column < 0 || column >= len(r.Cells) {
		return FileCell{}
	}
	return r.Cells[column]
}

func (c FileCell) inner() cell { return cell{text: c.Text, exact: c.Exact} }

// IsBlank is also true of an accountant's dash.
func (c FileCell) IsBlank() bool { return isPlaceholder(c.Text) }

// IsFigure reports whether the cell may be an amount.
func (c FileCell) IsFigure() bool { return isFigure(c.inner()) }

// NamesTotal reports whether the cell is a label such as "Total" or "Total UK".
func (c FileCell) NamesTotal() bool { return labelOf(row{cells: []cell{c.inner()}}, false) != notTotal }

// ReadRows returns every row of a file as it stands, titles and totals too.
func ReadRows(data []byte, options Options) ([]FileRow, error) {
	found, statement, err := readGrid(data, options)
	switch {
	case err != nil:
		return nil, err
	case statement != nil:
		return nil, errors.New("the file is a bank statement")
	}
	rows := make([]FileRow, len(found.rows))
	for i, r := range found.rows {
		rows[i].Number = r.number
		for _, c := range r.cells {
			rows[i].Cells = append(rows[i].Cells, FileCell{Text: c.text, Exact: c.exact})
		}
	}
	return rows, nil
}

// RowsOf returns a table's rows from 1, after its names as row 0.
func RowsOf(t *table.Table) []FileRow {
	rows := make([]FileRow, t.Len()+1)
	for _, c := range t.Columns {
		rows[0].Cells = append(rows[0].Cells, FileCell{Text: c.Name})
		for i := range t.Len() {
			value := FileCell{Text: tidy(c.Text(i)), Exact: c.Kind == table.Number}
			if c.IsRefused(i) {
				value = FileCell{Text: "(no figure)"}
			}
			rows[i+1].Number, rows[i+1].Cells = i+1, append(rows[i+1].Cells, value)
		}
	}
	return rows
}

// Notation is how a file writes its amounts and its days.
type Notation struct {
	mark  rune
	order table.DateOrder
}

// NotationOf goes by the options, and else by the first cell that reads in only one way.
func NotationOf(options Options, amounts, days []FileCell) Notation {
	n := Notation{mark: options.Decimal, order: options.Dates}
	for _, c := range amounts {
		if parsed, ok := parseAmount(c.inner()); ok && !c.Exact {
			mark, _ := parsed.proves()
			n.mark = cmp.Or(n.mark, mark)
		}
	}
	for _, c := range days {
		if written, ok := readDate(c.Text); ok {
			n.order = cmp.Or(n.order, written.Proves())
		}
	}
	return n
}

// Amount is a figure with what stood around it.
type Amount struct {
	Value udecimal.Decimal
	// Side is DR, CR or "". With one, the value has no sign.
	Side string
	// Currency is a sign, a code or "".
	Currency string
}

// Amount reads a cell. A blank one is zero.
func (n Notation) Amount(c FileCell) (Amount, error) {
	if c.IsBlank() {
		return Amount{}, nil
	}
	cited := table.Quote(c.Text, valueWidth)
	parsed, ok := parseAmount(c.inner())
	if !ok || parsed.percent {
		return Amount{}, fmt.Errorf("%s is not an amount", cited)
	}
	if _, isOpen := parsed.proves(); isOpen && n.mark == 0 {
		return Amount{}, fmt.Errorf("%s may have a decimal or a thousands mark; say which with --decimal point or --decimal comma", cited)
	}
	parsed.negative = parsed.negative && parsed.side == ""
	mark := cmp.Or(n.mark, '.')
	text, _ := parsed.spell(mark) // one that does not fit is no number below
	value, ok := table.ParseNumber(text)
	if !ok {
		return Amount{}, fmt.Errorf("%s does not have %q as its decimal mark, as other amounts or --decimal say", cited, mark)
	}
	return Amount{Value: value, Side: parsed.side, Currency: parsed.currency}, nil
}

// Day reads a cell as a day, at midnight UTC.
func (n Notation) Day(c FileCell) (time.Time, error) {
	cited := table.Quote(c.Text, valueWidth)
	text, fits := numberAsDate(c.Text)
	written, isWritten := readDate(c.Text)
	if isWritten {
		text, fits = written.Spell(n.order)
	}
	switch {
	case fits:
		return time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	case !isWritten:
		return time.Time{}, fmt.Errorf("%s is not a date", cited)
	case n.order == "":
		return time.Time{}, fmt.Errorf("%s may be day-first or month-first; say which with --dates day-first or --dates month-first", cited)
	}
	return time.Time{}, fmt.Errorf("%s is not a %s date, as other dates or --dates say they are", cited, n.order)
}
