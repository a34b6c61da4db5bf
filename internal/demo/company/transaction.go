package company

import (
	"fmt"
	"iter"
	"time"
)

// Type is the code in transaction.type.
type Type string

// The types that the company uses.
const (
	Invoice         Type = "CustInvc"
	CreditMemo      Type = "CustCred"
	CustomerPayment Type = "CustPymt"
	SalesOrder      Type = "SalesOrd"
	Bill            Type = "VendBill"
	BillPayment     Type = "VendPymt"
	PurchaseOrder   Type = "PurchOrd"
	Journal         Type = "Journal"
)

// Kind is what a type is called in other places.
type Kind struct {
	Type       Type
	RecordType string
	Title      string
	prefix     string
}

// Kinds lists every type.
func Kinds() []Kind {
	return []Kind{
		{Invoice, "invoice", "Invoice", "INV"},
		{CreditMemo, "creditmemo", "Credit Memo", "CM"},
		{CustomerPayment, "customerpayment", "Payment", "PMT"},
		{SalesOrder, "salesorder", "Sales Order", "SO"},
		{Bill, "vendorbill", "Bill", "BILL"},
		{BillPayment, "vendorpayment", "Bill Payment", "BP"},
		{PurchaseOrder, "purchaseorder", "Purchase Order", "PO"},
		{Journal, "journalentry", "Journal", "JE"},
	}
}

// Kind returns the type's other names.
func (t Type) Kind() Kind {
	for _, kind := range Kinds() {
		if kind.Type == t {
			return kind
		}
	}
	return Kind{}
}

// Approval is transaction.approvalstatus. Only bills, purchase orders and journals have one.
type Approval int

// The states of an approval.
const (
	NoApproval Approval = iota
	Pending
	Approved
)

func (a Approval) String() string { return [...]string{"", "Pending Approval", "Approved"}[a] }

// Transaction is a document. Its lines add up to zero in both currencies.
type Transaction struct {
	ID         int
	Type       Type
	Number     string
	ExternalID string
	Memo       string
	Date       time.Time
	Due        time.Time
	Created    time.Time
	Modified   time.Time
	Period     int
	Subsidiary int
	Entity     int
	Currency   int
	// Rate turns Currency into the subsidiary's base currency.
	Rate     Rate
	Approval Approval
	// Posting is false for orders and for anything that awaits approval.
	Posting bool
	// OnlyBook is set on a journal that belongs to one book; all else is in both.
	OnlyBook int
	// CreatedFrom is the order that an invoice or bill came from.
	CreatedFrom int
	// AppliedTo is the invoice or bill that a payment or credit memo settles.
	AppliedTo int
	// Paid is how much of an invoice or bill has been settled, in Currency.
	Paid Cents
	// Billed is set on an order that has become an invoice or a bill.
	Billed bool
	Lines  []Line
}

func (t *Transaction) key() int { return t.ID }

// Line is a transaction line. Amounts are debit minus credit, so sales are negative.
type Line struct {
	// ID counts from 0 within the transaction.
	ID int
	// Main is set on line 0, which offsets the rest, and on every line of a journal.
	Main       bool
	Tax        bool
	Account    int
	Item       int
	Entity     int
	Department int
	Memo       string
	// Quantity has the sign of the amount.
	Quantity int
	Price    Cents
	// Foreign is in the transaction's currency, Base in the subsidiary's.
	Foreign Cents
	Base    Cents
}

// Link ties a line to the line that bills or settles it.
type Link struct {
	// Type is OrdBill or Payment.
	Type                   string
	Previous, PreviousLine int
	Next, NextLine         int
	Foreign                Cents
}

// ForeignTotal returns transaction.foreigntotal: tax included, in the
// transaction's currency, negative for a credit memo and zero for a journal.
func (t *Transaction) ForeignTotal() Cents { return t.total(t.Lines[0].Foreign) }

// Total returns the same in the subsidiary's base currency.
func (t *Transaction) Total() Cents { return t.total(t.Lines[0].Base) }

func (t *Transaction) total(main Cents) Cents {
	switch t.Type {
	case Journal:
		return 0
	case CreditMemo:
		return main
	}
	return main.Abs()
}

// Payable reports whether the transaction is one that gets paid: an invoice or a bill.
func (t *Transaction) Payable() bool { return t.Type == Invoice || t.Type == Bill }

// Unpaid returns what is still owed on an invoice or a bill, in its currency.
func (t *Transaction) Unpaid() Cents {
	if !t.Payable() {
		return 0
	}
	return t.ForeignTotal() - t.Paid
}

// InBook reports whether the transaction has accounting lines in a book.
func (t *Transaction) InBook(book int) bool { return t.OnlyBook == 0 || t.OnlyBook == book }

// Status returns the letter in transaction.status and what it means for this type.
func (t *Transaction) Status() (letter, name string) {
	switch {
	case t.Type == Bill && t.Approval == Pending:
		return "D", "Pending Approval"
	case t.Approval == Pending:
		return "A", "Pending Approval"
	case t.Payable() && t.Unpaid() != 0:
		return "A", "Open"
	case t.Payable():
		return "B", "Paid In Full"
	case t.Type == Journal:
		return "B", "Approved for Posting"
	case t.Type == CreditMemo && t.AppliedTo == 0:
		return "A", "Open"
	case t.Type == CreditMemo:
		return "B", "Fully Applied"
	case t.Type == CustomerPayment:
		return "C", "Deposited"
	case t.Type == BillPayment:
		return "Y", "Undefined"
	case t.Billed:
		return "G", "Billed"
	}
	return "B", "Pending Fulfillment"
}

// Posted yields every line that is in a book's general ledger.
func (c *Company) Posted(book int) iter.Seq2[*Transaction, *Line] {
	return func(yield func(*Transaction, *Line) bool) {
		for _, t := range c.Transactions {
			if !t.Posting || !t.InBook(book) {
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
// rate and the base amounts. The date must lie in the calendar.
func (c *Company) Compose(t *Transaction, typed []Line) {
	t.Period = c.Period(Month, t.Date).ID
	t.Rate = c.Rate(t.Currency, c.BaseCurrency(t.Subsidiary), t.Date)
	t.Posting = t.Approval != Pending && t.Type != SalesOrder && t.Type != PurchaseOrder

	t.Lines = make([]Line, 0, len(typed)+2)
	if t.Type != Journal {
		t.Lines = append(t.Lines, Line{Main: true, Account: mainAccount(t.Type), Memo: t.Memo})
	}
	t.Lines = append(t.Lines, typed...)
	if t.Type == Invoice || t.Type == CreditMemo || t.Type == SalesOrder {
		var net Cents
		for _, line := range typed {
			net += line.Foreign
		}
		tax := net.share(Find(c.Subsidiaries, t.Subsidiary).TaxBasisPoints, 10_000)
		t.Lines = append(t.Lines, Line{Tax: true, Account: SalesTax, Foreign: tax})
	}
	t.balance()
}

// balance numbers the lines and makes line 0 offset the rest, rounding included.
func (t *Transaction) balance() {
	first := &t.Lines[0]
	first.Foreign, first.Base = 0, 0
	for i := range t.Lines {
		line := &t.Lines[i]
		line.ID = i
		if t.Type == Journal {
			line.Main = true
		} else {
			line.Entity = t.Entity
		}
		if i > 0 {
			line.Base = t.Rate.Convert(line.Foreign)
			first.Foreign -= line.Foreign
			first.Base -= line.Base
		}
	}
}

// Typed returns the lines that Compose was given.
func (t *Transaction) Typed() []Line {
	var typed []Line
	for _, line := range t.Lines {
		if t.Type == Journal || !line.Main && !line.Tax {
			typed = append(typed, line)
		}
	}
	return typed
}

func mainAccount(t Type) int {
	switch t {
	case Invoice, CreditMemo:
		return Receivables
	case Bill:
		return Payables
	case SalesOrder:
		return OpenSalesOrders
	case PurchaseOrder:
		return OpenPurchaseOrders
	}
	return Bank
}
