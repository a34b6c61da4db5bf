package tables

import (
	"sync"
	"time"

	"nsx/internal/demo/company"
)

// settlements says how far documents and lines are settled today, future-dated
// payments included. Each part is worked out when a query first needs it.
type settlements struct {
	items func() []company.OpenItem
	// byLine holds the items that are open, so a settled line gives the zero item.
	byLine func() map[*company.Line]company.OpenItem
	// lastSettled gives the date of each document's latest payment or credit.
	lastSettled func() map[int]time.Time
}

func settlementsOf(c *company.Company) settlements {
	items := sync.OnceValue(func() []company.OpenItem { return c.OpenItems(time.Time{}) })
	byLine := func() map[*company.Line]company.OpenItem {
		open := map[*company.Line]company.OpenItem{}
		for _, item := range items() {
			open[item.Line] = item
		}
		return open
	}
	lastSettled := func() map[int]time.Time {
		latest := map[int]time.Time{}
		for _, l := range c.Links {
			day := company.Find(c.Transactions, l.Next).Date
			if l.Type == company.PaymentLink && day.After(latest[l.Previous]) {
				latest[l.Previous] = day
			}
		}
		return latest
	}
	return settlements{items: items, byLine: sync.OnceValue(byLine), lastSettled: sync.OnceValue(lastSettled)}
}

// closeDate is the day that an invoice or a bill was paid in full.
func (s settlements) closeDate(t *company.Transaction) time.Time {
	if !t.Payable() || t.Unpaid() != 0 {
		return time.Time{}
	}
	return s.lastSettled()[t.ID]
}

// unused is what a payment or a credit memo has left to apply, in its currency.
func (s settlements) unused(t *company.Transaction) company.Cents {
	var left company.Cents
	for i := range t.Lines {
		left += s.byLine()[&t.Lines[i]].Foreign
	}
	return left.Abs()
}

func (s settlements) openBase(l line) company.Cents { return s.byLine()[l.Line].Base.Abs() }

func (s settlements) settledBase(l line) company.Cents { return l.Base.Abs() - s.openBase(l) }

// debtSign turns debit minus credit into what is owed. It is 0 for an account that holds no open items.
func debtSign(c *company.Company, account int) company.Cents {
	switch company.Find(c.Accounts, account).Type {
	case "AcctRec":
		return 1
	case "AcctPay":
		return -1
	}
	return 0
}

// debt is positive on a line that waits to be paid, negative on one that can pay, and otherwise 0.
func debt(c *company.Company, l line) company.Cents {
	if !l.of.Posting || l.of.Type == company.Revaluation {
		return 0
	}
	return debtSign(c, l.Account) * l.Base
}

// aging lists the open items of one side, in each book.
func aging(c *company.Company, s settlements, name string, sign company.Cents) *Table {
	type row struct {
		company.OpenItem
		book int
	}
	list := func() (rows []row) {
		for _, item := range s.items() {
			for _, book := range c.Books {
				if debtSign(c, item.Line.Account) == sign && item.Transaction.InBook(book.ID) {
					rows = append(rows, row{item, book.ID})
				}
			}
		}
		return rows
	}
	baseCurrency := func(r row) int { return c.BaseCurrency(r.Line.Subsidiary) }
	return table(name, list,
		ref("transaction", "transaction", func(r row) int { return r.Transaction.ID }),
		integer("transactionLine", func(r row) int { return r.Line.ID }),
		text("documentNumber", func(r row) string { return r.Transaction.Number }),
		transactionType("transactionType", func(r row) company.Type { return r.Transaction.Type }),
		date("transactionDate", func(r row) time.Time { return r.Transaction.Date }),
		date("dueDate", func(r row) time.Time { return r.Transaction.Due }),
		date("closeDate", func(r row) time.Time { return s.closeDate(r.Transaction) }),
		money("openBalance", inBase, func(r row) company.Cents { return sign * r.Base }),
		money("transactionAmountTransactionCurrency", inForeign, func(r row) company.Cents { return sign * r.Line.Foreign }),
		ref("subsidiary", "subsidiary", func(r row) int { return r.Line.Subsidiary }),
		ref("subsidiaryBookCurrency", "currency", baseCurrency),
		ref("accountingBook", "accountingbook", func(r row) int { return r.book }),
		ref("account", "account", func(r row) int { return r.Line.Account }),
		ref("entity", "entity", func(r row) int { return r.Line.Entity }),

		integer(inForeign, func(r row) int { return r.Transaction.Currency }),
		integer(inBase, baseCurrency),
		integer(OfSubsidiary, func(r row) int { return r.Line.Subsidiary }),
		integer(OfAccount, func(r row) int { return r.Line.Account }),
	)
}
