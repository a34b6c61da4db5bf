package record

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
)

// application is a line of a payment's apply sublist.
type application struct {
	doc    int
	apply  bool
	amount company.Cents
}

func (d *draft) isPayment() bool {
	return d.Type == company.CustomerPayment || d.Type == company.BillPayment
}

// applications returns what a stored payment settles.
func applications(c *company.Company, payment int) []application {
	var list []application
	for _, link := range linksTo(c, payment, company.PaymentLink) {
		list = append(list, application{doc: link.Previous, apply: true, amount: link.Foreign})
	}
	return list
}

func linksTo(c *company.Company, next int, linkType string) []*company.Link {
	var links []*company.Link
	for _, link := range c.Links {
		if link.Next == next && link.Type == linkType {
			links = append(links, link)
		}
	}
	return links
}

func (d *draft) applicationForm(line *application) form {
	return form{
		ref(d.books, "doc", "Document", "transaction", &line.doc),
		flag("apply", "Apply", &line.apply),
		money("amount", "Payment", &line.amount),
	}
}

// applySublist is keyed by doc: a line that names a document twice changes it, and is not appended.
func (d *draft) applySublist() field {
	get := func() any {
		var items []Values
		for i, line := range d.applied {
			values := d.applicationForm(&line).values()
			values["line"] = i
			items = append(items, values)
		}
		return listed(items)
	}
	set := func(raw jsontext.Value) error {
		return eachLine("apply", raw, func(data input) error {
			line := application{apply: true}
			if err := d.applicationForm(&line).fill(data); err != nil {
				return err
			}
			at := slices.IndexFunc(d.applied, func(known application) bool { return known.doc == line.doc })
			if at < 0 {
				d.applied = append(d.applied, line)
				return nil
			}
			return d.applicationForm(&d.applied[at]).fill(data)
		})
	}
	return field{name: "apply", Property: sublistProperty("Apply", d.applicationForm(&application{})), get: get, set: set}
}

// openAmounts is what a document would owe without this payment, in its own and in base currency.
func (d *draft) openAmounts(owed *company.Transaction) (foreign, base company.Cents) {
	foreign, base = owed.Unpaid(), owed.Total().Abs()-owed.PaidBase
	for _, link := range linksTo(d.books, d.ID, company.PaymentLink) {
		if link.Previous == owed.ID {
			foreign += link.Foreign
			base += link.Base
		}
	}
	return foreign, base
}

// completeApplications checks what a payment settles. A line with no amount pays all that is open.
func (d *draft) completeApplications() error {
	settles := company.Invoice
	if d.Type == company.BillPayment {
		settles = company.Bill
	}
	d.applied = slices.DeleteFunc(d.applied, func(line application) bool { return !line.apply })
	for i := range d.applied {
		line := &d.applied[i]
		owed := company.Find(d.books.Transactions, line.doc)
		if owed == nil {
			return missing("Document")
		}
		d.Entity = cmp.Or(d.Entity, owed.Entity)
		d.Currency = cmp.Or(d.Currency, owed.Currency)
		open, _ := d.openAmounts(owed)
		line.amount = cmp.Or(line.amount, open)
		switch {
		case owed.Type != settles || !owed.Posting || owed.Entity != d.Entity || owed.Currency != d.Currency:
			return invalidValue("doc", line.doc)
		case open == 0:
			return refused("%s has nothing left to pay.", d.books.NameOf("transaction", owed.ID))
		case line.amount < 0 || line.amount > open:
			return invalidValue("amount", line.amount)
		}
	}
	if len(d.applied) == 0 && d.unapplied() == 0 {
		return refused("You must apply this payment to at least one document.")
	}
	if account := company.Find(d.books.Accounts, d.bank); account != nil && !holdsCash(account) {
		return invalidValue("account", d.bank)
	}
	return nil
}

func holdsCash(account *company.Account) bool {
	return takesPostings(account) && (account.Type == "Bank" || account.ID == company.UndepositedFunds)
}

// unapplied is what is left of a customer's stored payment, whose total does not shrink with what it settles.
func (d *draft) unapplied() company.Cents {
	if d.Type != company.CustomerPayment || len(d.Lines) == 0 {
		return 0
	}
	rest := d.ForeignTotal()
	for _, line := range d.applied {
		rest -= line.amount
	}
	return max(rest, 0)
}

// composePayment clears each debt at the rate it was booked at, so a change of rate since then is a gain or a loss.
func (d *draft) composePayment() error {
	if err := cmp.Or(d.completeApplications(), d.completeHeader()); err != nil {
		return err
	}
	sign := company.Cents(1)
	if d.Type == company.CustomerPayment {
		sign = -1
	}
	var typed []company.Line
	for _, line := range d.applied {
		owed := company.Find(d.books.Transactions, line.doc)
		typed = append(typed, company.Line{Account: owed.Lines[0].Account, Foreign: sign * line.amount})
	}
	if rest := d.unapplied(); rest != 0 {
		typed = append(typed, company.Line{Account: d.Lines[1].Account, Foreign: sign * rest})
	}
	d.books.Compose(&d.Transaction, typed)
	d.Lines[0].Account = cmp.Or(d.bank, d.Lines[0].Account)

	var difference company.Cents
	for i, line := range d.applied {
		booked := sign * d.bookedAmount(line)
		difference += d.Lines[i+1].Base - booked
		d.Lines[i+1].Base = booked
	}
	if difference != 0 {
		d.Lines = append(d.Lines, company.Line{
			ID: len(d.Lines), Account: company.ExchangeDifferences, Entity: d.Entity, Subsidiary: d.Subsidiary, Rate: d.Rate, Base: difference,
		})
	}
	return nil
}

// bookedAmount is an application in base currency. The last one takes what rounding has left.
func (d *draft) bookedAmount(line application) company.Cents {
	owed := company.Find(d.books.Transactions, line.doc)
	open, openBase := d.openAmounts(owed)
	if line.amount == open {
		return openBase
	}
	unit := company.Find(d.books.Currencies, d.books.BaseCurrency(owed.Subsidiary)).Unit
	return (owed.Rate.Convert(line.amount) + unit/2) / unit * unit
}

// linkPayment replaces a stored payment's links, and what they add to each document's paid amount.
func (d *draft) linkPayment(payment *company.Transaction) {
	c := d.books
	for _, link := range linksTo(c, payment.ID, company.PaymentLink) {
		owed := company.Find(c.Transactions, link.Previous)
		owed.Paid -= link.Foreign
		owed.PaidBase -= link.Base
	}
	unlink(c, payment.ID, company.PaymentLink)
	payment.AppliedTo = 0
	for i, line := range d.applied {
		owed := company.Find(c.Transactions, line.doc)
		c.Apply(payment, i+1, owed, line.amount)
		owed.Modified = c.Today
	}
}

func unlink(c *company.Company, next int, linkType string) {
	c.Links = slices.DeleteFunc(c.Links, func(link *company.Link) bool { return link.Next == next && link.Type == linkType })
}
