package record

import (
	"cmp"
	"slices"
	"time"

	"nsx/internal/demo/company"
)

// draft is a copy of a transaction that is being read or edited.
type draft struct {
	company.Transaction
	books    *company.Company
	typed    []company.Line
	approved bool
}

func newDraft(c *company.Company, t *company.Transaction) *draft {
	return &draft{Transaction: *t, books: c, typed: t.Typed(), approved: t.Approval != company.Pending}
}

func transactionType(c *company.Company, kind company.Kind) Type {
	blank := func() *company.Transaction {
		return &company.Transaction{Type: kind.Type, Date: c.Today, Created: c.Today}
	}
	return Type{
		Name:       kind.RecordType,
		Properties: newDraft(c, blank()).form().properties(),
		find: func(id int, externalID string) int {
			if t := findTransaction(c, id, externalID); t != nil && t.Type == kind.Type {
				return t.ID
			}
			return 0
		},
		read: func(id int) Values { return newDraft(c, company.Find(c.Transactions, id)).form().values() },
		write: func(id int, data input) (int, error) {
			stored := cmp.Or(company.Find(c.Transactions, id), blank())
			d := newDraft(c, stored)
			if err := d.edit(stored, data); err != nil {
				return 0, err
			}
			if *stored = d.Transaction; id == 0 {
				c.Add(stored)
			}
			return stored.ID, nil
		},
	}
}

// findTransaction looks among all types, which share their external ids.
func findTransaction(c *company.Company, id int, externalID string) *company.Transaction {
	if externalID == "" {
		return company.Find(c.Transactions, id)
	}
	if at := slices.IndexFunc(c.Transactions, func(t *company.Transaction) bool { return t.ExternalID == externalID }); at >= 0 {
		return c.Transactions[at]
	}
	return nil
}

func (d *draft) form() form {
	c := d.books
	f := form{
		internalID(&d.ID),
		text("tranId", "Document Number", &d.Number),
		text("externalId", "External ID", &d.ExternalID),
		text("memo", "Memo", &d.Memo),
		date("tranDate", "Date", &d.Date),
		ref(c, "subsidiary", "Subsidiary", "subsidiary", &d.Subsidiary),
		ref(c, "currency", "Currency", "currency", &d.Currency),
		ref(c, "postingPeriod", "Posting Period", "accountingperiod", &d.Period),
		moment("createdDate", "Date Created", &d.Created),
		moment("lastModifiedDate", "Last Modified Date", &d.Modified),
	}
	if d.Type == company.Journal {
		return append(append(f, flag("approved", "Approved", &d.approved)), d.sublists()...)
	}
	var total, unpaid company.Cents
	if len(d.Lines) > 0 {
		total, unpaid = d.ForeignTotal().Abs(), d.Unpaid()
	}
	f = append(f, ref(c, "entity", "Entity", "entity", &d.Entity), money("total", "Total", &total).readOnly())
	if d.Payable() {
		f = append(f, date("dueDate", "Due Date", &d.Due), money("amountRemaining", "Amount Remaining", &unpaid).readOnly())
	}
	return append(f, d.sublists()...) // last, as a line's price depends on the header
}

// edit applies a write, and composes the lines anew if it touches the ledger.
func (d *draft) edit(was *company.Transaction, data input) error {
	if err := d.form().fill(data); err != nil {
		return err
	}
	if other := findTransaction(d.books, 0, d.ExternalID); other != nil && other != was {
		return duplicate()
	}
	d.Modified = d.books.Today
	sameHeader := d.Date.Equal(was.Date) && d.Period == was.Period && d.Entity == was.Entity &&
		d.Subsidiary == was.Subsidiary && d.Currency == was.Currency && d.approved == (was.Approval != company.Pending)
	switch {
	case was.ID != 0 && sameHeader && slices.Equal(d.typed, was.Typed()):
		return nil
	case d.Type == company.CustomerPayment || d.Type == company.BillPayment:
		return refused("The sample company takes no new or changed payments.")
	case was.Paid != 0 || was.AppliedTo != 0 || was.Billed:
		return refused("This transaction has been paid, applied or billed, so its amounts cannot change.")
	case was.ID != 0 && company.Find(d.books.Periods, was.Period).Closed:
		return refused("The G/L impact of a transaction in a closed period cannot be changed.")
	}
	if err := cmp.Or(d.checkPeriod(was), d.completeHeader(), d.checkLines()); err != nil {
		return err
	}
	d.books.Compose(&d.Transaction, d.typed)
	return nil
}

// checkPeriod holds a transaction to the open period that its date lies in.
func (d *draft) checkPeriod(was *company.Transaction) error {
	switch period := d.books.Period(company.Month, d.Date); {
	case d.Date.IsZero():
		return missing("Date")
	case period == nil || period.Closed:
		return refused("There is no open accounting period for the date %s.", d.Date.Format(time.DateOnly))
	case d.Period != was.Period && d.Period != 0 && d.Period != period.ID:
		return invalidValue("postingPeriod", d.Period)
	}
	return nil
}

func (d *draft) completeHeader() error {
	if d.Type == company.Journal {
		d.Subsidiary = cmp.Or(d.Subsidiary, company.US)
		d.Currency = cmp.Or(d.Currency, d.books.BaseCurrency(d.Subsidiary))
		if d.Approval = company.Pending; d.approved {
			d.Approval = company.Approved
		}
		return nil
	}
	role, list := "Customer", d.books.Customers
	if d.Type == company.Bill || d.Type == company.PurchaseOrder {
		role, list, d.Approval = "Vendor", d.books.Vendors, cmp.Or(d.Approval, company.Approved)
	}
	entity := company.Find(list, d.Entity)
	switch {
	case d.Entity == 0:
		return missing(role)
	case entity == nil:
		return invalidValue("entity", d.Entity)
	case d.Subsidiary != 0 && d.Subsidiary != entity.Subsidiary:
		return invalidValue("subsidiary", d.Subsidiary)
	}
	d.Subsidiary, d.Currency = entity.Subsidiary, cmp.Or(d.Currency, entity.Currency)
	if d.Payable() && d.Due.IsZero() {
		d.Due = d.Date.AddDate(0, 0, company.PaymentTermDays)
	}
	return nil
}

func (d *draft) checkLines() error {
	var sum company.Cents
	for _, line := range d.typed {
		sum += line.Foreign
	}
	switch {
	case len(d.typed) == 0:
		return refused("You must enter at least one line item for this transaction.")
	case d.Type == company.Journal && sum != 0:
		return refused("The amounts in a journal entry must balance.")
	case d.Type != company.Journal && sum*company.Cents(d.sign()) < 0:
		return refused("The total cannot be negative.")
	}
	return nil
}
