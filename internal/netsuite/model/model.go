// Package model says what NetSuite's tables, columns and joins mean. It is
// data, which the query rules and saved results both read.
package model

import (
	"slices"
	"strings"
)

// Table is what is known of one table. Any table may have more columns.
type Table struct {
	Name string
	Kind Kind
	// Unit is that of an amount which Meanings does not list.
	Unit Unit
	// Versions are the dimensions in which the table repeats its amounts, as each book repeats the ledger.
	Versions []Dimension
	// SubsidiaryAt says where a query finds the subsidiary of a row, if not in its own column of that name.
	SubsidiaryAt string
	// Labels are the columns that tell a row as well as its id does.
	Labels Names
	// Key lists the columns that together tell one row from the others. It is empty if they are not known.
	Key Names
	// Grain lists other columns without which a join matches several rows, though with them it still may.
	Grain Names
	// References are the columns that hold the id of another record.
	References Names
	// Optional are the other columns that are often NULL.
	Optional Names
	// Snapshots are the columns that hold today's state, whatever dates a query asks for.
	Snapshots Names
	// Lacks are columns that people look for here, and that belong to the table's lines.
	Lacks    Names
	Joins    []Join
	Meanings []Meaning
}

// IsLedgerAmount reports whether a column holds postings, debits less credits, whose sum from the start is a balance.
func (t *Table) IsLedgerAmount(column string) bool {
	return t.Kind == Ledger && t.Meaning(column).Sign == CreditsNegative
}

// Kind is a family of tables.
type Kind uint8

// The kinds of table. Any other is a plain list.
const (
	Ledger Kind = iota + 1 // transactions, their lines, and figures made from those
	Link
	Budget
	Entity
)

// Join is a column that holds the id of a row in another table. Towards that
// table it matches one row. From there it matches many, unless a column of OneBy is fixed.
type Join struct {
	Column, To string
	OneBy      Names
	// Line is the column that says which line of a transaction is meant, if there is one.
	Line string
	// Seldom is set if most rows of the other table match only one.
	Seldom bool
}

// Meaning is what some columns of a table hold.
type Meaning struct {
	Columns Names
	// Prefix extends the meaning to any column that starts with it.
	Prefix string
	Unit   Unit
	Sign   Sign
	// Unconfirmed is set if some accounts may lack the columns.
	Unconfirmed bool
}

// Unit is whose currency an amount is in. It is zero for what is not money.
type Unit uint8

// The units of an amount.
const (
	Foreign  Unit = iota + 1 // the transaction's currency
	Base                     // the subsidiary's base currency
	Disputed                 // one or the other: accounts disagree
)

// Sign says which amounts of a column are negative. It is zero where no rule depends on that.
type Sign uint8

// The signs of an amount.
const (
	CreditsNegative Sign = iota + 1 // so the lines of a transaction add up to zero
	DebitsOnly                      // and NULL on a credit
	CreditsOnly
)

// Dimension is something that amounts must share before they can be added.
type Dimension uint8

// The dimensions of an amount, and their number.
const (
	Currency Dimension = iota
	Subsidiary
	Book
	Category // of a budget
	MainLine
	Document
	Dimensions
)

// Names is a set of columns or codes.
type Names []string

// Has reports whether a name is in the set.
func (n Names) Has(name string) bool { return slices.Contains(n, name) }

var unknownTable Table

// Find returns a table by its name in lower case. Of one that is not listed, nothing is known.
func Find(name string) *Table {
	for i := range tables {
		if tables[i].Name == name {
			return &tables[i]
		}
	}
	return &unknownTable
}

// Meaning returns what a column holds, which is zero if that is not known.
func (t *Table) Meaning(column string) Meaning {
	for i := range t.Meanings {
		if m := &t.Meanings[i]; m.Columns.Has(column) || m.Prefix != "" && strings.HasPrefix(column, m.Prefix) {
			return *m
		}
	}
	return Meaning{}
}
