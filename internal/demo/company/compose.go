package company

import (
	"fmt"
	"time"
)

// Add gives a transaction its id and, unless it has one, its number, and enters it in the books.
func (c *Company) Add(t *Transaction) {
	t.ID = 10001 + len(c.Transactions)
	c.numbered[t.Type]++
	if t.Number == "" {
		t.Number = fmt.Sprintf("%s-%05d", t.Type.Kind().prefix, c.numbered[t.Type])
	}
	c.Transactions = append(c.Transactions, t)
}

// Compose completes a transaction from its header and the lines that a person
// would type: it adds tax and the main line, and works out the period, the
// rate and the base amounts. The date must lie in the calendar. Only in a
// journal with a ToSubsidiary do lines keep a subsidiary of their own.
func (c *Company) Compose(t *Transaction, typed []Line) {
	t.Period = c.Period(Month, t.Date).ID
	t.Rate = c.Rate(t.Currency, c.BaseCurrency(t.Subsidiary), t.Date)
	t.Posting = t.Approval != Pending && t.Type != SalesOrder && t.Type != PurchaseOrder
	if entity := c.Entity(t.Entity); entity != nil {
		t.ToSubsidiary = entity.Represents
	}

	t.Lines = make([]Line, 0, len(typed)+2)
	if !t.Type.IsJournal() {
		t.Lines = append(t.Lines, Line{Main: true, Account: c.mainAccount(t), Memo: t.Memo})
	}
	t.Lines = append(t.Lines, typed...)
	if t.ToSubsidiary == 0 && (t.Type == Invoice || t.Type == CreditMemo || t.Type == SalesOrder) {
		t.Lines = append(t.Lines, c.taxLine(t, typed))
	}
	for i := range t.Lines {
		c.completeLine(t, i)
	}
	if !t.Statistical {
		t.balance()
	}
}

func (c *Company) taxLine(t *Transaction, typed []Line) Line {
	var net Cents
	for _, line := range typed {
		net += line.Foreign
	}
	tax := net.share(Find(c.Subsidiaries, t.Subsidiary).TaxBasisPoints, 10_000)
	return Line{Tax: true, Account: SalesTax, Foreign: Find(c.Currencies, t.Currency).round(tax)}
}

// completeLine fills in what a line takes from its header and its account.
func (c *Company) completeLine(t *Transaction, id int) {
	line := &t.Lines[id]
	line.ID = id
	if t.Type.IsJournal() {
		line.Main = true
	} else if t.Type != Deposit {
		line.Entity = t.Entity
	}
	if t.Type != Journal || t.ToSubsidiary == 0 || line.Subsidiary == 0 {
		line.Subsidiary = t.Subsidiary
	}
	line.Eliminate = Find(c.Accounts, line.Account).Eliminate && !Find(c.Subsidiaries, line.Subsidiary).Elimination
	line.Rate = c.Rate(t.Currency, c.BaseCurrency(line.Subsidiary), t.Date)
	line.Base = c.inBase(line.Subsidiary, line.Rate, line.Foreign)
}

// balance makes the first line of each subsidiary offset its others, rounding included.
func (t *Transaction) balance() {
	firsts := map[int]*Line{}
	for i := range t.Lines {
		line := &t.Lines[i]
		if first := firsts[line.Subsidiary]; first != nil {
			first.Foreign -= line.Foreign
			first.Base -= line.Base
		} else {
			line.Foreign, line.Base = 0, 0
			firsts[line.Subsidiary] = line
		}
	}
}

// Typed returns the lines that Compose was given.
func (t *Transaction) Typed() []Line {
	var typed []Line
	for _, line := range t.Lines {
		if t.Type.IsJournal() || !line.Main && !line.Tax {
			typed = append(typed, line)
		}
	}
	return typed
}

func (c *Company) mainAccount(t *Transaction) int {
	intercompany := t.ToSubsidiary != 0
	switch t.Type {
	case Invoice, CreditMemo:
		if intercompany {
			return IntercompanyReceivables
		}
		return Receivables
	case Bill:
		if intercompany {
			return IntercompanyPayables
		}
		return Payables
	case SalesOrder:
		return OpenSalesOrders
	case PurchaseOrder:
		return OpenPurchaseOrders
	case CustomerPayment: // transfers from abroad and within the group go straight to the bank
		if !intercompany && t.Currency == c.BaseCurrency(t.Subsidiary) && Find(c.Accounts, UndepositedFunds) != nil {
			return UndepositedFunds
		}
	}
	return Bank
}

// Reverse adds the opposite of a journal that is in the books, at the same
// rates, dated on a day of the calendar. Its lines on receivables and payables
// settle those of the journal.
func (c *Company) Reverse(journal *Transaction, day time.Time) *Transaction {
	reversal := new(*journal)
	reversal.Number, reversal.ExternalID = "", ""
	reversal.Date, reversal.Period = day, c.Period(Month, day).ID
	reversal.Reversal, reversal.ReversalDate, reversal.IsReversal = journal.ID, time.Time{}, true
	reversal.Lines = nil
	c.Add(reversal)
	journal.Reversal, journal.ReversalDate = reversal.ID, day
	for _, line := range journal.Lines {
		line.Foreign, line.Base, line.Cleared = -line.Foreign, -line.Base, time.Time{}
		reversal.Lines = append(reversal.Lines, line)
		if c.IsOpenItem(journal, &line) {
			c.Links = append(c.Links, &Link{
				Type: PaymentLink, Previous: journal.ID, PreviousLine: line.ID, Next: reversal.ID, NextLine: line.ID,
				Foreign: line.Foreign.Abs(), Base: line.Base.Abs(),
			})
		}
	}
	return reversal
}
