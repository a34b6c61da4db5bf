package record

import (
	"cmp"
	"slices"

	"nsx/internal/demo/company"
)

// draft is a copy of a transaction that is being read or edited.
type draft struct {
	company.Transaction
	books    *company.Company
	typed    []company.Line
	approved bool
	// orderLines gives the line of the order that a line of an invoice or a bill came from.
	orderLines map[int]int
	// applied and bank are what a payment settles, and its bank account.
	applied []application
	bank    int
}

func newDraft(c *company.Company, t *company.Transaction) *draft {
	d := &draft{Transaction: *t, books: c, typed: t.Typed(), approved: t.Approval != company.Pending, orderLines: map[int]int{}}
	if t.CreatedFrom != 0 {
		for _, link := range linksTo(c, t.ID, company.OrderLink) {
			d.orderLines[link.NextLine] = link.PreviousLine
		}
	}
	if d.isPayment() && t.ID != 0 {
		d.applied = applications(c, t.ID)
		d.bank = t.Lines[0].Account
	}
	return d
}

// signedIn is the employee in whose name all writes are made.
const signedIn = company.Accountant

func blank(c *company.Company, kind company.Type) *company.Transaction {
	return &company.Transaction{Type: kind, Date: c.Today, Created: c.Today, CreatedBy: signedIn}
}

func transactionType(c *company.Company, kind company.Kind) Type {
	return Type{
		Name:       kind.RecordType,
		Properties: newDraft(c, blank(c, kind.Type)).form().properties(),
		find: func(id int, externalID string) int {
			if t := findTransaction(c, id, externalID); t != nil && t.Type == kind.Type {
				return t.ID
			}
			return 0
		},
		read: func(id int) Values { return newDraft(c, company.Find(c.Transactions, id)).form().values() },
		write: func(id int, data input) (int, error) {
			stored := cmp.Or(company.Find(c.Transactions, id), blank(c, kind.Type))
			return newDraft(c, stored).save(stored, data)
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
	if d.isPayment() {
		f = append(f, ref(c, "account", "Account", "account", &d.bank))
	}
	if d.Payable() {
		f = append(f, ref(c, "createdFrom", "Created From", "transaction", &d.CreatedFrom).readOnly())
		f = append(f, date("dueDate", "Due Date", &d.Due), money("amountRemaining", "Amount Remaining", &unpaid).readOnly())
	}
	return append(f, d.sublists()...) // last, as a line's price depends on the header
}

// save applies a write to the draft and, if all is well, to the stored transaction.
func (d *draft) save(stored *company.Transaction, data input) (int, error) {
	if err := d.form().fill(data); err != nil {
		return 0, err
	}
	if other := findTransaction(d.books, 0, d.ExternalID); other != nil && other != stored {
		return 0, duplicate()
	}
	d.Modified, d.ModifiedBy = d.books.Today, signedIn
	if !d.touchesLedger(stored) {
		*stored = d.Transaction
		return stored.ID, nil
	}
	if err := d.compose(stored); err != nil {
		return 0, err
	}
	*stored = d.Transaction
	if stored.ID == 0 {
		d.books.Add(stored)
	}
	if d.isPayment() {
		d.linkPayment(stored)
	} else if d.CreatedFrom != 0 {
		d.linkOrder(stored)
	}
	return stored.ID, nil
}

func (d *draft) touchesLedger(stored *company.Transaction) bool {
	was := newDraft(d.books, stored)
	sameHeader := d.Date.Equal(was.Date) && d.Period == was.Period && d.Entity == was.Entity &&
		d.Subsidiary == was.Subsidiary && d.Currency == was.Currency && d.approved == was.approved && d.bank == was.bank
	return stored.ID == 0 || !sameHeader || !slices.Equal(d.typed, was.typed) || !slices.Equal(d.applied, was.applied)
}

// compose checks the draft, and works out its lines anew.
func (d *draft) compose(was *company.Transaction) error {
	if err := d.checkChangeable(was); err != nil {
		return err
	}
	period, err := d.postingPeriod(was)
	if err != nil {
		return err
	}
	if d.isPayment() {
		err = d.composePayment()
	} else {
		err = d.composeLines()
	}
	d.Period = period.ID
	return err
}

func (d *draft) composeLines() error {
	d.typed = slices.DeleteFunc(d.typed, func(line company.Line) bool { return line.Item != 0 && line.Quantity == 0 })
	if err := cmp.Or(d.completeHeader(), d.checkOrder(), d.checkLines()); err != nil {
		return err
	}
	d.books.Compose(&d.Transaction, d.typed)
	return nil
}

func (d *draft) checkChangeable(was *company.Transaction) error {
	followed := slices.ContainsFunc(d.books.Links, func(link *company.Link) bool { return link.Previous == was.ID })
	switch {
	case was.ID == 0:
		return nil
	case followed || was.AppliedTo != 0 && !d.isPayment():
		return refused("This transaction has been paid, applied or billed, so its amounts cannot change.")
	case was.DepositedIn != 0 || was.Reversal != 0 || was.Counterpart != 0 || was.Statistical || was.Type == company.Journal && was.ToSubsidiary != 0:
		return refused("The sample company cannot change the amounts of a deposited, reversing, intercompany or statistical transaction.")
	}
	return checkOpen(company.Find(d.books.Periods, was.Period), was.Type)
}

func (d *draft) completeHeader() error {
	if d.Type == company.Journal {
		d.Subsidiary = cmp.Or(d.Subsidiary, company.Root)
		if company.Find(d.books.Subsidiaries, d.Subsidiary).Inactive {
			return invalidValue("subsidiary", d.Subsidiary)
		}
		d.Currency = cmp.Or(d.Currency, d.books.BaseCurrency(d.Subsidiary))
		d.Approval = company.Pending
		if d.approved {
			d.Approval = company.Approved
		}
		return nil
	}
	role, list := "Customer", d.books.Customers
	switch d.Type {
	case company.Bill, company.PurchaseOrder:
		role, list, d.Approval = "Vendor", d.books.Vendors, cmp.Or(d.Approval, company.Approved)
	case company.BillPayment:
		role, list = "Vendor", d.books.Vendors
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
