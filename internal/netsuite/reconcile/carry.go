package reconcile

import (
	"slices"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/ledger"
	"nsx/internal/table"
)

// Carried is what a period leaves to the next. It is stored, so its names never change.
type Carried struct {
	// From is the period's first day. The next period reads the books again from there, to see what was entered late.
	From    time.Time         `json:"from"`
	Closing *udecimal.Decimal `json:"closing,omitzero"`
	// Bank and Books are the unmatched lines.
	Bank  []Line `json:"bank,omitzero"`
	Books []Line `json:"books,omitzero"`
	// Cleared has the amounts of the period's matched lines of the books, by id.
	Cleared map[string]udecimal.Decimal `json:"cleared,omitzero"`
	// Undone are the choices that still keep unmatched lines apart.
	Undone []Choice `json:"undone,omitzero"`
}

// Since returns the first day whose lines of the books a period needs.
func Since(from time.Time, previous *Carried) time.Time {
	const monthsSearched = 3
	if previous != nil {
		return previous.From
	}
	return from.AddDate(0, -monthsSearched, 0)
}

// readBooks collects the lines of the books that the bank had not shown when the period began.
func (w *work) readBooks() {
	book := w.Input.Book
	start, _ := slices.BinarySearchFunc(book.Lines, book.From, func(l ledger.CashLine, day time.Time) int { return l.Date.Compare(day) })
	if w.Previous == nil {
		w.lines[Books] = w.firstOpening(book.Lines[:start])
	} else {
		w.lines[Books] = w.carriedOpening(book.Lines[:start])
	}
	w.lines[Books] = slices.Grow(w.lines[Books], len(book.Lines)-start)
	for _, posting := range book.Lines[start:] {
		w.lines[Books] = append(w.lines[Books], lineOf(posting))
	}
}

// carriedOpening is what the last period left open, and what has been entered or changed in it since.
func (w *work) carriedOpening(earlier []ledger.CashLine) []Line {
	isRead := map[string]bool{}
	for _, posting := range w.Input.Book.Lines {
		isRead[lineOf(posting).ID] = true
	}
	open := slices.DeleteFunc(slices.Clone(w.Previous.Books), func(line Line) bool {
		return isRead[line.ID] || !line.Date.Before(w.Previous.From) && line.Type != changeType
	})
	var gone []string
	for id := range w.Previous.Cleared {
		if !isRead[id] {
			gone = append(gone, id)
		}
	}
	slices.Sort(gone)
	if gone != nil {
		w.cautionf("Matched in the last period, but no longer in the books: %s.", table.List(gone, listed))
	}
	for _, posting := range earlier {
		line := lineOf(posting)
		if cleared, isCleared := w.Previous.Cleared[line.ID]; isCleared {
			line.ID, line.Amount, line.Type, line.Text = line.ID+"c", line.Amount.Sub(cleared), changeType, "Changed since it was matched"
		}
		if !line.Amount.IsZero() {
			open = append(open, line)
		}
	}
	return open
}

// changeType marks the part by which a line has changed since it was matched.
const changeType = "change"

// firstOpening decides which earlier lines were outstanding, where nothing was carried.
// NetSuite's marks of cleared lines are believed if they account for the two opening balances.
func (w *work) firstOpening(earlier []ledger.CashLine) []Line {
	book := w.Input.Book
	var all, uncleared []Line
	for _, posting := range earlier {
		line := lineOf(posting)
		if !posting.IsCleared || !posting.Cleared.Before(book.From) {
			uncleared = append(uncleared, line)
		}
		line.IsPresumed = true
		all = append(all, line)
	}
	const first = "No period that ends on %s was reconciled, so nothing is carried in. "
	eve := book.From.AddDate(0, 0, -1).Format(time.DateOnly)
	switch {
	case w.opening == nil:
	case w.opening.Add(total(uncleared)).Equal(w.bookOpening()) && len(uncleared) > 0:
		w.notef(first+"The opening balances agree after %s that NetSuite had not marked as cleared.", eve, table.Count(len(uncleared), "earlier line"))
		return uncleared
	case w.opening.Equal(w.bookOpening()):
		w.notef(first+"The opening balances agree.", eve)
		return nil
	}
	w.notef(first+"Earlier lines of the books count as cleared, unless this statement shows them.", eve)
	return all
}

// bookOpening is the balance of all that is dated before the period.
func (w *work) bookOpening() udecimal.Decimal {
	book := w.Input.Book
	opening := book.Dated
	for _, posting := range book.Lines {
		if !posting.Date.Before(book.From) {
			opening = opening.Sub(posting.Amount)
		}
	}
	return opening
}

func (w *work) carry() {
	book := w.Input.Book
	w.Carried = Carried{From: book.From, Closing: w.closing, Cleared: make(map[string]udecimal.Decimal, len(w.lines[Books]))}
	isOpen := map[string]bool{}
	for _, item := range w.Open {
		isOpen[item.ID] = true
		if item.Side == Bank {
			w.Carried.Bank = append(w.Carried.Bank, item.Line)
		} else {
			w.Carried.Books = append(w.Carried.Books, item.Line)
		}
	}
	// Until the opening balances are accounted for, an earlier cheque may still turn up.
	isAccountedFor := w.Figures.FromBefore != nil && w.Figures.FromBefore.IsZero()
	for _, line := range w.lines[Books] {
		switch {
		case isOpen[line.ID]:
		case !line.Date.Before(book.From):
			w.Carried.Cleared[line.ID] = line.Amount
		case line.IsPresumed && !w.isPlaced[line.ID] && !isAccountedFor && dayNumber(book.To)-dayNumber(line.Date) <= slowestCheque:
			w.Carried.Books = append(w.Carried.Books, line)
		}
	}
	for _, choice := range w.allChoices() {
		if choice.Kind == Undo && slices.ContainsFunc(choice.IDs, func(id string) bool { return isOpen[id] }) {
			w.Carried.Undone = append(w.Carried.Undone, choice)
		}
	}
}
