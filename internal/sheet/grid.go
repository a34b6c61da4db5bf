package sheet

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"nsx/internal/table"
)

// cell is one field of a file.
type cell struct {
	text string
	// exact is set for a workbook's own number, whose point is never a thousands mark.
	exact bool
}

// row is a row that has at least one value. Its cells end with the last of them.
type row struct {
	number int
	cells  []cell
	// width counts the empty cells at its end too.
	width int
}

func (r row) at(column int) cell {
	if column >= 0 && column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

// set gives a column its value. The row grows only for a cell that has one.
func (r *row) set(column int, value cell) {
	if value.text != "" {
		r.cells = append(r.cells, make([]cell, max(column+1-len(r.cells), 0))...)
		r.cells[column] = value
	}
}

// grid is the rows of a file before anything is known of their layout.
type grid struct {
	rows []row
	// delimited is set for text, where a stray separator shifts a row's cells.
	delimited bool
	notes     []string
	// cells counts all that are kept, and filled those with a value.
	cells, filled int
}

// add keeps a row unless it is empty, and refuses a file past the limits.
func (g *grid) add(r row) error {
	if len(r.cells) > 0 {
		g.rows = append(g.rows, r)
		g.cells += len(r.cells)
		g.filled += r.filled()
	}
	if err := checkDensity(g.cells, g.filled); err != nil {
		return err
	}
	return table.CheckSize(len(g.rows)-headerSearchRows, len(r.cells))
}

// checkDensity refuses a few values far apart, whose blanks would fill the memory.
func checkDensity(cells, filled int) error {
	const freeBlanks, blanksPerValue = 2_000_000, 50
	if cells > freeBlanks+blanksPerValue*filled {
		return fmt.Errorf("a table with more than %d empty cells for each value is %w; delete the columns that are not part of it", blanksPerValue, table.ErrTooLarge)
	}
	return nil
}

// tidy gives the same text to cells that look the same.
func tidy(text string) string {
	text = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text)
	return norm.NFC.String(strings.TrimSpace(text))
}
