// Package sheet reads and writes CSV and xlsx files, as banks and spreadsheets save them.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"nsx/internal/table"
)

// MaxBytes is the largest file that nsx reads. An xlsx counts by its unpacked size.
const MaxBytes = 256 << 20

// ErrTooLarge is the refusal of a file above MaxBytes.
var ErrTooLarge = fmt.Errorf("a file above 256 MB is %w; split it", table.ErrTooLarge)

// Options settle what a file leaves open. Each has the flag of the same name,
// which errors name. The zero value reads every file that reads only one way.
type Options struct {
	Sheet     string
	Encoding  string
	Delimiter rune
	// HeaderRow counts from 1, as an editor or a spreadsheet does.
	HeaderRow  int
	NoHeader   bool
	Decimal    rune
	Dates      table.DateOrder
	KeepTotals bool
	// Hint says what a column's name suggests. It may be nil.
	Hint func(name string) table.Hint
}

// cell is one field of a file.
type cell struct {
	text string
	// exact is set for a workbook's own number, whose point is never a thousands mark.
	exact bool
}

// row is a row that has at least one value.
type row struct {
	number int
	cells  []cell
}

func (r row) at(column int) cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

// grid is the rows of a file before anything is known of their layout.
type grid struct {
	rows []row
	// delimited is set for text, where a stray separator shifts a row's cells.
	delimited bool
	notes     []string
}

// add keeps a row unless it is empty, and refuses a file past the limits.
func (g *grid) add(number int, cells []cell) error {
	if slices.ContainsFunc(cells, func(c cell) bool { return c.text != "" }) {
		g.rows = append(g.rows, row{number, cells})
	}
	return table.CheckSize(len(g.rows)-headerSearchRows, len(cells))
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

// Read returns the table in a CSV or xlsx file. Its notes say what was assumed or left out.
func Read(data []byte, options Options) (*table.Table, error) {
	read := readCSV
	switch {
	case len(data) > MaxBytes:
		return nil, ErrTooLarge
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		read = readXLSX
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("this is an old .xls or a workbook with a password; save it as a plain .xlsx or as CSV")
	case bytes.HasPrefix(data, []byte("%PDF")):
		return nil, errors.New("this is a PDF; download the same data as CSV or xlsx")
	}
	found, err := read(data, options)
	if err != nil {
		return nil, err
	}
	if len(found.rows) == 0 {
		return nil, errors.New("the file is empty; export it again")
	}
	body, err := findBody(found, options)
	if err != nil {
		return nil, err
	}
	if err := table.CheckSize(len(body.rows), len(body.names)); err != nil {
		return nil, err
	}
	return body.table(options)
}
