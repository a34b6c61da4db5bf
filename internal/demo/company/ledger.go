package company

import (
	"iter"
	"time"
)

// Posted yields every line that a book's statements count. That takes in the
// base of an adjustment-only book, and leaves out statistical and period-end journals.
func (c *Company) Posted(book int) iter.Seq2[*Transaction, *Line] {
	base := Find(c.Books, book).Base
	return func(yield func(*Transaction, *Line) bool) {
		for _, t := range c.Transactions {
			inBook := t.InBook(book) || base != 0 && t.InBook(base)
			if !inBook || !t.Posting || t.Statistical || t.Type == PeriodEndJournal {
				continue
			}
			for i := range t.Lines {
				if !yield(t, &t.Lines[i]) {
					return
				}
			}
		}
	}
}

// OpenItem is a line on receivables or payables that is not fully settled.
type OpenItem struct {
	Transaction *Transaction
	Line        *Line
	// Foreign and Base are what is left of it, as debit minus credit.
	Foreign, Base Cents
}

// OpenItems returns the primary book's open items at the end of a day, by
// date and in order of id. With a zero day every date counts, future ones too.
func (c *Company) OpenItems(day time.Time) []OpenItem {
	counts := func(t *Transaction) bool { return day.IsZero() || !t.Date.After(day) }
	type lineKey struct{ transaction, line int }
	type amounts struct{ foreign, base Cents }
	settled := make(map[lineKey]amounts, len(c.Links))
	for _, link := range c.Links {
		if link.Type != PaymentLink || !counts(Find(c.Transactions, link.Previous)) || !counts(Find(c.Transactions, link.Next)) {
			continue
		}
		for _, key := range []lineKey{{link.Previous, link.PreviousLine}, {link.Next, link.NextLine}} {
			settled[key] = amounts{settled[key].foreign + link.Foreign, settled[key].base + link.Base}
		}
	}

	var items []OpenItem
	for t, line := range c.Posted(PrimaryBook) {
		if !counts(t) || !c.IsOpenItem(t, line) {
			continue
		}
		used, sign := settled[lineKey{t.ID, line.ID}], Cents(1)
		if line.Foreign < 0 {
			sign = -1
		}
		item := OpenItem{Transaction: t, Line: line, Foreign: line.Foreign - sign*used.foreign, Base: line.Base - sign*used.base}
		if item.Foreign != 0 || item.Base != 0 {
			items = append(items, item)
		}
	}
	return items
}

// IsOpenItem reports whether a line is one that waits to be settled. A revaluation's is not.
func (c *Company) IsOpenItem(t *Transaction, line *Line) bool {
	kind := Find(c.Accounts, line.Account).Type
	return t.Type != Revaluation && (kind == "AcctRec" || kind == "AcctPay")
}
