// Package bank finds the bank statement in a table: which way each amount goes,
// which column is a running balance, and whether the balances prove the rows.
package bank

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// Statement is the movements on a bank or card account, in the file's order.
type Statement struct {
	Lines []Line
	// Opening and Closing are nil where the file gives none, or holds several accounts.
	// They have the lines' sign, so opening plus the dated lines is closing unless a warning says otherwise.
	Opening, Closing *udecimal.Decimal
	// Warnings cast doubt on the statement, as a balance that does not follow does.
	Warnings []string
}

// Line is one movement.
type Line struct {
	// Row is its place in the table, from 0.
	Row int
	// Date is a day at midnight UTC. It is zero for a line that the bank has not dated yet.
	Date time.Time
	// Amount is positive for money in. A file with one signed column keeps its own signs.
	Amount udecimal.Decimal
	// Each of these is "" where the file does not say.
	Description, Reference, Currency, Account string
}

// Of returns the statement in a table: one that an import made, saved or not, or any other with dated amounts.
func Of(t *table.Table) (Statement, error) {
	if t.Statement == nil {
		var err error
		if t, err = Interpret(t, Source{}); err != nil {
			return Statement{}, err
		}
	}
	layout := t.Statement
	if layout == nil {
		const noColumns = "this is no bank statement: it needs a column of dates and one of signed amounts"
		return Statement{}, errors.New(strings.Join(append([]string{noColumns}, t.AllNotes()...), "\n"))
	}
	named := func(name string) *table.Column { return columnNamed(t, name) }
	date, amount := named(layout.Date), named(layout.Amount)
	if date == nil || amount == nil {
		return Statement{}, table.ErrDamaged
	}
	var descriptions []*table.Column
	for _, name := range layout.Description {
		descriptions = append(descriptions, named(name))
	}
	reference, account, currency := named(layout.Reference), named(layout.Account), guess.CurrencyInName(amount.Name)
	s := Statement{Opening: numberOrNil(layout.Opening), Closing: numberOrNil(layout.Closing), Warnings: t.Warnings()}
	for row := range t.Len() {
		if amount.IsRefused(row) {
			return Statement{}, fmt.Errorf("line %d of the statement has no figure in %s; correct the file", row+1, quote(amount.Name))
		}
		value, isMovement := amount.Number(row)
		if !isMovement {
			continue
		}
		line := Line{
			Row: row, Amount: value, Currency: currency,
			Description: textOf(row, descriptions...), Reference: textOf(row, reference), Account: textOf(row, account),
		}
		if unit := amount.Unit(row); unit != "" {
			line.Currency = strings.ToUpper(unit)
		}
		if moment, isDated := date.Time(row); isDated {
			line.Date = moment.Truncate(24 * time.Hour)
		}
		s.Lines = append(s.Lines, line)
	}
	return s, nil
}

func columnNamed(t *table.Table, name string) *table.Column {
	if at := slices.IndexFunc(t.Columns, func(c *table.Column) bool { return c.Name == name }); at >= 0 && name != "" {
		return t.Columns[at]
	}
	return nil
}

func numberOrNil(text string) *udecimal.Decimal {
	if number, ok := table.ParseNumber(text); ok {
		return &number
	}
	return nil
}

// textOf joins a row's cells in some columns, of which any may be nil.
func textOf(row int, columns ...*table.Column) string {
	var parts []string
	for _, c := range columns {
		if c != nil && !c.IsBlank(row) {
			parts = table.AppendNew(parts, c.Text(row))
		}
	}
	return strings.Join(parts, " ")
}

func quote(text string) string {
	const width = 40
	return table.Quote(text, width)
}
