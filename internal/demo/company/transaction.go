package company

import "time"

// Approval is transaction.approvalstatus. Only bills, purchase orders and journals have one.
type Approval int

// The states of an approval.
const (
	NoApproval Approval = iota
	Pending
	Approved
)

func (a Approval) String() string { return [...]string{"", "Pending Approval", "Approved"}[a] }

// Transaction is a document. Unless it is statistical, its lines in each
// subsidiary add up to zero in both currencies.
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
	// CreatedBy and ModifiedBy are employees.
	CreatedBy, ModifiedBy int
	// Period is the posting period, which need not hold Date.
	Period int
	// Subsidiary is the header's. The ledger goes by that of each line.
	Subsidiary int
	Entity     int
	Currency   int
	// Rate turns Currency into the subsidiary's base currency.
	Rate     Rate
	Approval Approval
	// Posting is false for orders and for anything that awaits approval.
	Posting bool
	// OnlyBook is set on a journal that belongs to one book; all else is in
	// every book that is not adjustment-only.
	OnlyBook int
	// CreatedFrom is the order that an invoice or bill came from.
	CreatedFrom int
	// AppliedTo is the invoice or bill that a payment or credit memo settles.
	AppliedTo int
	// Paid is how much of an invoice or bill has been settled, in Currency, and
	// PaidBase the same in the base currency. Future-dated payments count.
	Paid, PaidBase Cents
	// Billed is set on an order that has become an invoice or a bill.
	Billed bool
	// DepositedIn is the deposit that took a payment from undeposited funds to the bank.
	DepositedIn int
	// Reversal is the other half of a reversing pair. The first half has
	// ReversalDate, and the second IsReversal.
	Reversal     int
	ReversalDate time.Time
	IsReversal   bool
	// ToSubsidiary is the other party to an intercompany transaction, and
	// Counterpart that party's own invoice or bill.
	ToSubsidiary, Counterpart int
	// Statistical is set on a journal of quantities, such as headcount, which has one side only.
	Statistical bool
	Lines       []Line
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
	Subsidiary int
	Department int
	Class      int
	Location   int
	// Eliminate is set on a line of an intercompany account, outside the elimination subsidiary.
	Eliminate bool
	// Cleared is the day that a line of a bank account was seen on the statement.
	Cleared time.Time
	Memo    string
	// Quantity has the sign of the amount.
	Quantity int
	Price    Cents
	// Foreign is in the transaction's currency, and Rate turns it into Base, in the subsidiary's.
	Foreign Cents
	Base    Cents
	Rate    Rate
}

// ForeignTotal returns transaction.foreigntotal: tax included, in the
// transaction's currency. It is negative for purchases and credit memos, and zero for a journal.
func (t *Transaction) ForeignTotal() Cents { return t.total(t.Lines[0].Foreign) }

// Total returns the same in the subsidiary's base currency.
func (t *Transaction) Total() Cents { return t.total(t.Lines[0].Base) }

func (t *Transaction) total(main Cents) Cents {
	if t.Type.IsJournal() {
		return 0
	}
	return main
}

// Payable reports whether the transaction is one that gets paid: an invoice or a bill.
func (t *Transaction) Payable() bool { return t.Type == Invoice || t.Type == Bill }

// Unpaid returns what is still owed on an invoice or a bill, in its currency.
func (t *Transaction) Unpaid() Cents {
	if !t.Payable() {
		return 0
	}
	return t.ForeignTotal().Abs() - t.Paid
}

// InBook reports whether the transaction has accounting lines of its own in a book.
func (t *Transaction) InBook(book int) bool {
	return t.OnlyBook == book || t.OnlyBook == 0 && book != AdjustmentBook
}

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
	case t.Type == CustomerPayment && t.Lines[0].Account == UndepositedFunds && t.DepositedIn == 0:
		return "B", "Not Deposited"
	case t.Type == CustomerPayment:
		return "C", "Deposited"
	case t.Type == BillPayment || t.Type == Deposit || t.Type.IsJournal():
		return "Y", "Undefined"
	case t.Billed:
		return "G", "Billed"
	}
	return "B", "Pending Fulfillment"
}
