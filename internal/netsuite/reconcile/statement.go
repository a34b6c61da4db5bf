package reconcile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/ledger"
	"nsx/internal/sheet/bank"
	"nsx/internal/table"
)

const listed = 5

// CurrencyOf returns a statement's currency, or "" if it names none. Its error is a statement of several accounts.
func CurrencyOf(s bank.Statement) (string, error) {
	var currencies, accounts []string
	for _, line := range s.Lines {
		if line.Currency != "" && len(currencies) <= listed {
			currencies = table.AppendNew(currencies, line.Currency)
		}
		if line.Account != "" && len(accounts) <= listed {
			accounts = table.AppendNew(accounts, line.Account)
		}
	}
	const wayOut = "download one account's statement, or import the file and keep that account's rows with `results filter`"
	switch {
	case len(accounts) > 1:
		return "", fmt.Errorf("the statement is of several accounts (%s); %s", table.List(accounts, listed), wayOut)
	case len(currencies) > 1:
		return "", fmt.Errorf("the statement is in several currencies (%s); %s", table.List(currencies, listed), wayOut)
	}
	return append(currencies, "")[0], nil
}

// PeriodOf returns the month that holds a statement's lines, or else the range of their days.
func PeriodOf(s bank.Statement) string {
	const month = "2006-01"
	var first, last time.Time
	for _, line := range s.Lines {
		if !line.Date.IsZero() && (first.IsZero() || line.Date.Before(first)) {
			first = line.Date
		}
		if line.Date.After(last) {
			last = line.Date
		}
	}
	switch {
	case first.IsZero():
		return ""
	case first.Format(month) == last.Format(month):
		return first.Format(month)
	}
	return first.Format(time.DateOnly) + ".." + last.Format(time.DateOnly)
}

// Reversed returns a statement with every sign turned, for a card that shows spending as positive.
func Reversed(s bank.Statement) bank.Statement {
	s.Lines = slices.Clone(s.Lines)
	for i, line := range s.Lines {
		s.Lines[i].Amount = line.Amount.Neg()
	}
	if s.Opening != nil {
		s.Opening = new(s.Opening.Neg())
	}
	if s.Closing != nil {
		s.Closing = new(s.Closing.Neg())
	}
	return s
}

// readStatement keeps the lines of the period, and moves the balances to its ends.
func (w *work) readStatement() error {
	s, book := w.Statement, w.Input.Book
	var before, after, undated []Line
	inside := make([]Line, 0, len(s.Lines))
	for _, l := range s.Lines {
		switch line := (Line{Date: l.Date, Amount: l.Amount, Reference: l.Reference, Text: l.Description}); {
		case l.Amount.IsZero():
		case l.Date.IsZero():
			undated = append(undated, line)
		case l.Date.Before(book.From):
			before = append(before, line)
		case l.Date.After(book.To):
			after = append(after, line)
		default:
			inside = append(inside, line)
		}
	}
	outside := len(before) + len(after)
	if len(inside) == 0 && outside > 0 {
		return fmt.Errorf("the statement is of %s, and has no line in %s; give its period", PeriodOf(s), book.Period)
	}
	w.Cautions = append(w.Cautions, s.Warnings...)
	if outside > 0 {
		w.notef("Left out as dated outside %s: %s of the statement. Its balances are moved to the period's ends.", book.Period, table.Count(outside, "line"))
	}
	if len(undated) > 0 {
		w.notef("Left out as not yet dated by the bank: %s, for %s.", table.Count(len(undated), "line"), ledger.AmountText(total(undated)))
	}
	w.findBalances(total(before), total(inside), total(after))
	w.lines[Bank] = identified(inside, w.Previous)
	return nil
}

func (w *work) findBalances(before, inside, after udecimal.Decimal) {
	s := w.Statement
	if s.Opening != nil {
		w.opening = new(s.Opening.Add(before))
		w.closing = new(w.opening.Add(inside))
	}
	if s.Closing != nil {
		w.closing = new(s.Closing.Sub(after))
		w.opening = cmp.Or(w.opening, new(w.closing.Sub(inside)))
	}
	switch {
	case w.closing == nil:
		return
	case !w.opening.Add(inside).Equal(*w.closing):
		w.cautionf("The statement does not add up: its lines leave %s of its closing balance unaccounted for.", ledger.AmountText(w.closing.Sub(*w.opening).Sub(inside)))
	case s.Closing == nil:
		w.cautionf("The statement has no closing balance, so the bank balance is its opening one plus its lines, and nothing proves that they are all there.")
	}
	if w.Previous != nil && w.Previous.Closing != nil && !w.Previous.Closing.Equal(*w.opening) {
		w.cautionf("The statement opens at %s, but the last one closed at %s: lines are missing or repeated.", ledger.AmountText(*w.opening), ledger.AmountText(*w.Previous.Closing))
	}
}

// identified puts the bank's lines in order and names them by day and amount, so that
// a choice still holds when the statement is downloaded again or in another format.
func identified(lines []Line, previous *Carried) []Line {
	slices.SortFunc(lines, func(a, b Line) int {
		if order := cmp.Or(a.Date.Compare(b.Date), a.Amount.Cmp(b.Amount)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Reference, b.Reference), cmp.Compare(a.Text, b.Text))
	})
	var carried []Line
	if previous != nil {
		carried = previous.Bank
	}
	type digest [3]byte
	isUsed, isCarried := make(map[digest]bool, len(lines)), map[string]bool{}
	for _, line := range carried {
		isCarried[line.ID] = true
	}
	count := 0
	for i, line := range lines {
		if i == 0 || !line.Date.Equal(lines[i-1].Date) || !line.Amount.Equal(lines[i-1].Amount) {
			count = 0
		}
		for isTaken := true; isTaken; {
			count++
			sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %d", dayNumber(line.Date), line.Amount, count))
			short := digest(sum[:])
			lines[i].ID = "b" + hex.EncodeToString(short[:])
			isTaken, isUsed[short] = isUsed[short] || isCarried[lines[i].ID], true
		}
	}
	return slices.Insert(lines, 0, carried...)
}

func (w *work) notef(format string, args ...any) {
	w.Notes = append(w.Notes, fmt.Sprintf(format, args...))
}

func (w *work) cautionf(format string, args ...any) {
	w.Cautions = append(w.Cautions, fmt.Sprintf(format, args...))
}
