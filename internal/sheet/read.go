// Package sheet reads and writes files of rows, as banks, NetSuite and spreadsheets save them.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"nsx/internal/sheet/bank"
	"nsx/internal/sheet/bankfile"
	"nsx/internal/table"
	"nsx/internal/table/guess"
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
	// MoneyOut is as [bank.Source.MoneyOut].
	MoneyOut string
}

// Read returns the table in a file, with what its columns mean. Its notes say what
// was assumed or left out. If it is a bank statement, [bank.Of] gives its lines.
func Read(data []byte, options Options) (*table.Table, error) {
	found, statement, err := readGrid(data, options)
	if err != nil || statement != nil {
		return statement, err
	}
	return found.table(options)
}

// readGrid returns a file's rows or, for a bank's own format, its statement.
func readGrid(data []byte, options Options) (found grid, statement *table.Table, err error) {
	if len(data) > MaxBytes {
		return found, nil, ErrTooLarge
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		found, err = readXLSX(data, options)
		return found, nil, err
	}
	if err := refuseBinary(data); err != nil {
		return found, nil, err
	}
	text, err := decode(data, options.Encoding)
	if err != nil {
		return found, nil, err
	}
	if format, ok := bankfile.Recognise(text); ok {
		statement, err = format.Read(text)
		return found, statement, err
	}
	read := readCSV
	if isSpreadsheetML(text) {
		read = readSpreadsheetML
	} else if err := refuseOtherText(text); err != nil {
		return found, nil, err
	}
	found, err = read(text, options)
	return found, nil, err
}

func (g grid) table(options Options) (*table.Table, error) {
	if len(g.rows) == 0 {
		return nil, errors.New("the file is empty; export it again")
	}
	b, err := findBody(g, options)
	if err != nil {
		return nil, err
	}
	if err := table.CheckSize(len(b.rows), len(b.names)); err != nil {
		return nil, err
	}
	if err := b.refuseProse(options); err != nil {
		return nil, err
	}
	if outline, isReport := b.outline(); isReport {
		return b.report(outline, options)
	}
	shape := b.shape(options)
	var balances []bank.Balance
	if options.KeepTotals {
		b.joinContinued(shape)
	} else {
		b.dropSummary(shape)
		stated := b.takeBalances(shape)
		b.dropTotals(shape)
		b.joinContinued(shape)
		balances = b.place(stated)
	}
	t, err := b.typed(options)
	if err != nil {
		return nil, err
	}
	numbers := make([]int, len(b.rows))
	for i, r := range b.rows {
		numbers[i] = r.number
	}
	return bank.Interpret(guess.Meaning(t), bank.Source{Rows: numbers, Balances: balances, MoneyOut: strings.TrimSpace(options.MoneyOut), KeepRows: options.KeepTotals})
}
