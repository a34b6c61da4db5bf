// Package reconcile sets a bank statement against the books, and ends in the
// statement that an accountant signs. Money in is positive throughout.
package reconcile

import (
	"slices"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/analysis/matching"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/sheet/bank"
)

// The sides of a reconciliation.
const (
	Bank  = matching.Left
	Books = matching.Right
)

// UsualWindow is how many days before or after the books' date the bank is expected to have a line.
func UsualWindow() matching.Window { return matching.Window{Before: 3, After: 7} }

// How far apart a line may be in the bank and in the books, given a reference, a name or a rare amount.
const (
	slowestCheque = 183
	slowestEntry  = 62
)

// Input is one period of one account.
type Input struct {
	Statement bank.Statement
	// Book has the lines from [Since] on.
	Book   *ledger.CashBook
	Window matching.Window
	// Previous is what the period just before left, or nil. Choices are those made in this one so far.
	Previous *Carried
	Choices  []Choice
}

// Status is what an unmatched line is taken for.
type Status string

// Those that need a person come first.
const (
	Differs     = Status(matching.Differs)
	Duplicate   = Status(matching.Duplicate)
	Ambiguous   = Status(matching.Ambiguous)
	Likely      = Status(matching.Likely)
	NotInBooks  = Status("not in books")
	InTransit   = Status("in transit")
	Outstanding = Status("outstanding")
)

// Item is an unmatched line.
type Item struct {
	Line
	Side   int
	Status Status
	// Note names the lines that it may belong with.
	Note string

	// with is those lines, itself among them.
	with [2][]Line
}

// Match is lines of the bank and of the books that stand for each other.
type Match struct {
	Pass  matching.Pass
	Lines [2][]Line
}

// The passes of a person.
const (
	Paired    matching.Pass = "paired"
	Confirmed matching.Pass = "confirmed"
)

// Result is a finished reconciliation.
type Result struct {
	Book    *ledger.CashBook
	Figures Figures
	Matches []Match
	// Open has what is unmatched, by status and date.
	Open []Item
	// Cautions cast doubt on the result. Notes only explain it.
	Cautions, Notes []string
	// Choices are all that were made in the period, and Carried is the next period's Previous.
	Choices []Choice
	Carried Carried

	lines [2][]Line
}

// work is a reconciliation being made.
type work struct {
	Input
	*Result
	// opening and closing are the bank's balances at the period's ends, where the statement gives them.
	opening, closing *udecimal.Decimal
	// isPlaced marks the lines that are in a match or listed as open.
	isPlaced map[string]bool
}

// Reconcile matches a period. Its error is a statement that does not fit the request.
func Reconcile(in Input) (*Result, error) {
	w := &work{Input: in, isPlaced: make(map[string]bool, len(in.Statement.Lines)+len(in.Book.Lines))}
	w.Result = &Result{Book: in.Book, Choices: in.Choices, Cautions: slices.Clone(in.Book.Cautions), Notes: slices.Clone(in.Book.Notes)}
	if err := w.readStatement(); err != nil {
		return nil, err
	}
	w.readBooks()
	w.match(w.applyChoices())
	w.addUp()
	w.carry()
	return w.Result, nil
}

func (w *work) place(lines [2][]Line) {
	for side := range lines {
		for _, line := range lines[side] {
			w.isPlaced[line.ID] = true
		}
	}
}

// match runs the passes on what no person has paired, and lists what they leave.
func (w *work) match(undone apart) {
	var items [2][]matching.Item
	var lines [2][]Line
	for side := range lines {
		lines[side] = w.lines[side]
		if len(w.Matches) > 0 {
			lines[side] = slices.DeleteFunc(slices.Clone(lines[side]), func(line Line) bool { return w.isPlaced[line.ID] })
		}
		items[side] = make([]matching.Item, len(lines[side]))
		for at, line := range lines[side] {
			items[side][at] = line.item(side)
		}
	}
	linesAt := func(places matching.Lines) (found [2][]Line) {
		for side := range places {
			if len(places[side]) == 1 {
				found[side] = slices.Clip(lines[side][places[side][0]:][:1]) // most matches need no copy
				continue
			}
			found[side] = make([]Line, len(places[side]))
			for i, at := range places[side] {
				found[side][i] = lines[side][at]
			}
		}
		return found
	}
	rules := matching.Rules{Window: w.Window, Late: matching.Window{After: slowestCheque}, Several: true}
	if w.Window.Before > 0 {
		rules.Late.Before = slowestEntry
	}
	if len(undone) > 0 {
		rules.Refuses = func(places matching.Lines) bool { return undone.refuses(linesAt(places)) }
	}
	found := matching.Run(items[Bank], items[Books], rules)
	w.Matches = slices.Grow(w.Matches, len(found.Matches))
	for _, match := range found.Matches {
		w.Matches = append(w.Matches, Match{Pass: match.Pass, Lines: linesAt(match.Lines)})
		w.place(w.Matches[len(w.Matches)-1].Lines)
	}
	for _, lead := range found.Leads {
		w.listLead(lead.Kind, linesAt(lead.Lines))
	}
	w.listRest(lines, undone)
	if found.IsCut {
		w.notef("Too many lines were unmatched at once to try every batch among them.")
	}
}

func dayNumber(day time.Time) int {
	const secondsPerDay = 24 * 60 * 60
	return int(day.Unix() / secondsPerDay)
}
