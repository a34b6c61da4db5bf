package record

import (
	"time"

	"nsx/internal/demo/company"
)

// postingPeriod returns the period that a write names or, if it names none, the one that its date lies in.
// A stored transaction stays in its period unless its date changes.
func (d *draft) postingPeriod(was *company.Transaction) (*company.Period, error) {
	period := d.books.Period(company.Month, d.Date)
	named := d.Period != 0 && (d.Period != was.Period || d.Date.Equal(was.Date))
	switch {
	case d.Date.IsZero():
		return nil, missing("Date")
	case period == nil || period.Closed && !named:
		return nil, refused("There is no open accounting period for the date %s.", d.Date.Format(time.DateOnly))
	case named:
		period = company.Find(d.books.Periods, d.Period)
	}
	if period.Span != company.Month || period.Closed || period.Adjust && d.Type != company.Journal {
		return nil, invalidValue("postingPeriod", period.ID)
	}
	return period, checkOpen(period, d.Type)
}

// checkOpen refuses a change to the ledger of a period that is closed, or locked for this type of transaction.
func checkOpen(period *company.Period, kind company.Type) error {
	locked := period.AllLocked
	switch kind {
	case company.Invoice, company.CreditMemo, company.CustomerPayment:
		locked = locked || period.ARLocked
	case company.Bill, company.BillPayment:
		locked = locked || period.APLocked
	case company.SalesOrder, company.PurchaseOrder:
		locked = false
	}
	switch {
	case period.Closed:
		return refused("The G/L impact of a transaction in a closed period cannot be changed.")
	case locked:
		return refused("The period %s is locked for this type of transaction.", period.Name)
	}
	return nil
}
