// Package table holds rows as typed columns that know what they mean, decides
// whether a column may be totalled, and renders tables. It does no I/O of its own.
//
// Columns never change once built, so tables share them freely.
package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/sourcegraph/conc/iter"

	"nsx/internal/table/nearest"
)

// The largest table that nsx works on.
const (
	MaxRows    = 2_000_000
	MaxColumns = 2_000
)

// ErrTooLarge is wrapped by every refusal of a table past the limits.
var ErrTooLarge = errors.New("too large for nsx")

// CheckSize refuses a table past the limits. Call it while reading, to refuse early.
func CheckSize(rows, columns int) error {
	switch {
	case rows > MaxRows:
		return fmt.Errorf("more than %s is %w; narrow or split the data", Count(MaxRows, "row"), ErrTooLarge)
	case columns > MaxColumns:
		return fmt.Errorf("more than %s is %w; keep fewer columns", Count(MaxColumns, "column"), ErrTooLarge)
	}
	return nil
}

// Completeness says whether a table holds every row that was asked for.
type Completeness string

// A table that came from no query, such as a listing, leaves it unset.
const (
	Complete Completeness = "complete"
	Partial  Completeness = "partial"
	Unknown  Completeness = "unknown"
	Empty    Completeness = "empty"
)

// Table is columns of one length, with all that a reader must know of them.
type Table struct {
	Columns      []*Column
	Completeness Completeness
	// Missing says what a partial or unknown table lacks: "5 of 23 rows, 18 missing".
	Missing string
	// Doubts are saved with the table and pass to every table made from it.
	Doubts []string
	// WaysOut go with some of the doubts, wherever those go.
	WaysOut []WayOut
	// Scopes confine some of the doubts to some rows. They are saved, but not
	// passed on, so a table made from this one has those doubts throughout.
	Scopes []Scope
	// Statement is set for an imported bank statement. It is saved, but not
	// passed on, since its balances hold only for all of the rows.
	Statement *Statement
	// Notes are for one showing. They are neither saved nor passed on.
	Notes []string
}

// New returns a table of the columns. A repeated name gets a number: "Name (2)".
func New(columns ...*Column) *Table {
	t := &Table{Columns: slices.Clone(columns)}
	uses := make(map[string]int, len(columns))
	for i, c := range t.Columns {
		name := c.Name
		for uses[name] > 0 {
			uses[c.Name]++
			name = fmt.Sprintf("%s (%d)", c.Name, uses[c.Name])
		}
		uses[name] = 1
		if name != c.Name {
			t.Columns[i] = c.Named(name)
		}
	}
	return t
}

// OfText returns a table of text cells, for listings. Short rows end in blanks.
func OfText(names []string, rows ...[]string) *Table {
	columns := make([]*Column, len(names))
	for i, name := range names {
		var cells Builder
		for r, row := range rows {
			if i < len(row) {
				cells.Add(row[i])
			}
			cells.Pad(r + 1)
		}
		columns[i] = cells.Build(name, Text)
	}
	return New(columns...)
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// All returns the index of every row.
func (t *Table) All() []int { return firstRows(t.Len()) }

func firstRows(count int) []int {
	rows := make([]int, count)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Names returns the columns' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Unnamed is the source of a column that came without a name and was given one. It still answers to "".
const Unnamed = "(unnamed)"

// Column finds a column by name. Case is ignored, and so is punctuation where
// that leaves one choice. The error names the nearest column.
func (t *Table) Column(name string) (*Column, error) {
	for _, fold := range []func(string) string{strings.Clone, strings.ToLower, lettersOf} {
		var found []*Column
		want := fold(name)
		for _, c := range t.Columns {
			if fold(c.Name) == want || name == "" && c.Meaning.Source == Unnamed {
				found = append(found, c)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	if len(t.Columns) == 0 {
		return nil, fmt.Errorf("no column %s: the table has none", Quote(name, nameWidth))
	}
	const listed = 20
	return nil, fmt.Errorf("no column %s; did you mean %s? The columns are %s",
		Quote(name, nameWidth), Quote(nearest.Name(name, t.Names(), nameDistance), nameWidth), List(t.Names(), listed))
}

func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.()/", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// nameDistance puts a name that holds the typed one, as "foreigntotal" holds "total", between one slip and two.
func nameDistance(typed, name string) (int, bool) {
	const perSlip = 100
	typed, name = Line(lettersOf(typed), nameWidth), Line(lettersOf(name), nameWidth)
	slips, _ := nearest.Slips(typed, name, math.MaxInt) // no name is too far
	if strings.Contains(name, typed) {
		return min(slips*perSlip, perSlip*3/2+slips), true
	}
	return slips * perSlip, true
}

// With returns a table of other columns that keeps this one's completeness and
// doubts. It is how a projection or an aggregate is made.
func (t *Table) With(columns ...*Column) *Table { return New(columns...).Inherit(t) }

// Inherit adds the doubts of the tables that t was made from, takes on the
// worst completeness among them, and returns t.
func (t *Table) Inherit(sources ...*Table) *Table {
	rank := func(c Completeness) int {
		return slices.Index([]Completeness{"", Empty, Complete, Unknown, Partial}, c)
	}
	for _, source := range sources {
		if rank(source.Completeness) > rank(t.Completeness) {
			t.Completeness = source.Completeness
		}
		if !strings.Contains(t.Missing, source.Missing) {
			t.Missing = strings.TrimPrefix(t.Missing+"; "+source.Missing, "; ")
		}
		t.Doubts = AppendNew(t.Doubts, source.Doubts...)
		for _, way := range source.WaysOut {
			if !slices.ContainsFunc(t.WaysOut, way.equals) {
				t.WaysOut = append(slices.Clip(t.WaysOut), way)
			}
		}
	}
	return t
}

// Take returns the given rows, in that order. Row -1 is a row of blanks.
func (t *Table) Take(rows []int) *Table {
	taken := takenCells{}
	columns := make([]*Column, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = c.take(rows, taken)
	}
	return t.With(columns...)
}

// Head returns the first rows.
func (t *Table) Head(count int) *Table { return t.Take(firstRows(max(min(count, t.Len()), 0))) }

// Warnings returns everything that casts doubt on the table: what is missing,
// its doubts, and those of its columns.
func (t *Table) Warnings() []string {
	var warnings []string
	if t.Completeness == Partial || t.Completeness == Unknown {
		warnings = append(warnings, t.Status())
	}
	warnings = AppendNew(warnings, t.Doubts...)
	for _, c := range t.Columns {
		if c.Meaning.Doubt != "" {
			warnings = append(warnings, fmt.Sprintf("Column %s: %s.", Cell(c.Name, nameWidth), c.Meaning.Doubt))
		}
		// A sum that is spoiled is refused. An average has no total to refuse, so it is doubted.
		if at := slices.IndexFunc(c.Meaning.Checks, func(check Check) bool { return check.Spoiled }); at >= 0 && c.Meaning.Role == Statistic {
			warnings = append(warnings, fmt.Sprintf("Column %s: %s.", Cell(c.Name, nameWidth), c.Meaning.Checks[at].reason(failure{})))
		}
	}
	return warnings
}

// Status says in a sentence how complete the table is.
func (t *Table) Status() string {
	missing := ""
	if t.Missing != "" {
		missing = " (" + t.Missing + ")"
	}
	switch t.Completeness {
	case Partial:
		return "The result is partial" + missing + ", and so is any total or count of it."
	case Unknown:
		return "Completeness unknown" + missing + ": rows may be missing from any total or count of it."
	case Empty:
		return "The result is empty: no rows matched."
	case Complete:
		return "The result is complete."
	}
	return ""
}

// AllNotes returns the warnings and then the notes, as every rendering shows them.
func (t *Table) AllNotes() []string { return AppendNew(t.Warnings(), t.Notes...) }

// AppendNew returns the list and those of more that it lacks.
func AppendNew(list []string, more ...string) []string {
	list = slices.Clip(list)
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

// Count returns a number with its noun: "1 row", "3,214 rows".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(number)) + " " + noun
}

// Agree returns the words that go with a number: "is" for 1, and "are" for any other.
func Agree(number int, one, several string) string {
	if number == 1 {
		return one
	}
	return several
}

// EachColumn visits every column, several at once if they are long. A panic reaches the caller.
func (t *Table) EachColumn(visit func(i int, c *Column)) {
	const worthSharing = 1000
	if t.Len() >= worthSharing {
		iter.ForEachIdx(t.Columns, func(i int, c **Column) { visit(i, *c) })
		return
	}
	for i, c := range t.Columns {
		visit(i, c)
	}
}
