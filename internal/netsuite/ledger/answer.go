package ledger

import (
	"slices"
	"time"

	"github.com/quagmt/udecimal"
)

// Answer is what a view gives. [Answer.Table] and [Answer.Remarks] put it into words.
type Answer struct {
	Scope Scope
	// Title says what the figures are, if the view's name and accounts do not.
	Title string
	// Labels name the text at the start of each row, and Columns the figures after it.
	Labels  []string
	Columns []Column
	Rows    []Row
	// Summary holds the totals of a list, one for each currency, or the main lines of a statement.
	Summary []Row
	// Missing says what the rows lack, if they are not all: "the 20 largest of 310 lines".
	Missing string

	Proofs []Proof
	// Cautions cast doubt on the figures. Notes only explain them.
	Cautions, Notes []string
	// Sources are the saved results that it rests on, and Fetched is the time of the oldest.
	Sources []string
	Fetched time.Time
}

// Unit is what a column measures.
type Unit string

// A Balance is money that must not be added down its column, as in a roll-forward.
const (
	Money    Unit = "money"
	Balance  Unit = "balance"
	Quantity Unit = "quantity"
	Percent  Unit = "percent"
	Words    Unit = "words"
)

// Column is one figure of every row.
type Column struct {
	Name string
	Unit Unit
	// Currency is set where it goes by the column, and not by the row.
	Currency string
}

// RowKind is a row's part in a statement. Every row of a list is an Item.
type RowKind string

// A Subtotal adds the rows above it that are deeper; a Total is worked out from subtotals.
const (
	Heading  RowKind = "heading"
	Item     RowKind = "item"
	Subtotal RowKind = "subtotal"
	Total    RowKind = "total"
	Ratio    RowKind = "ratio"
)

// Row is a line of a statement or of a list.
type Row struct {
	Kind RowKind
	// Depth is how far a statement indents it.
	Depth  int
	Labels []string
	// Account is the id of the account that the row is of, if it is of one.
	Account  string
	Currency string
	Cells    []Cell
}

// Cell is a figure, a word, or neither.
type Cell struct {
	Number   udecimal.Decimal
	IsNumber bool
	Text     string
}

func figureCell(number udecimal.Decimal) Cell { return Cell{Number: number, IsNumber: true} }

// percentOf is blank where the base is zero.
func percentOf(part, base udecimal.Decimal) Cell {
	share, err := part.Mul64(100).Div(base)
	if err != nil {
		return Cell{}
	}
	return figureCell(share.RoundHAZ(2))
}

// Figure returns the cell of a column in the first row with a label, such as "Net income" or "Total".
func (a *Answer) Figure(label, column string) (udecimal.Decimal, bool) {
	at := slices.IndexFunc(a.Columns, func(c Column) bool { return c.Name == column })
	for _, row := range slices.Concat(a.Summary, a.Rows) {
		if at >= 0 && row.Kind != Heading && slices.Contains(row.Labels, label) {
			return row.Cells[at].Number, row.Cells[at].IsNumber
		}
	}
	return udecimal.Zero, false
}

// Verdict is the worst of its proofs.
func (a *Answer) Verdict() Verdict {
	for _, verdict := range []Verdict{Differs, NotTied, Tied} {
		if slices.ContainsFunc(a.Proofs, func(p Proof) bool { return p.Verdict == verdict }) {
			return verdict
		}
	}
	return NotTied
}

// restsOn records the reads that an answer was made from.
func (a *Answer) restsOn(reads ...*read) {
	for _, r := range reads {
		if r == nil {
			continue
		}
		for _, reply := range r.replies {
			if !slices.Contains(a.Sources, reply.ResultID) {
				a.Sources = append(a.Sources, reply.ResultID)
			}
			if a.Fetched.IsZero() || reply.Time.Before(a.Fetched) {
				a.Fetched = reply.Time
			}
		}
	}
}
