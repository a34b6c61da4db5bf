package company

import (
	"slices"
	"strings"
)

// planLateBills enters a few bills after their month is locked, so that they post to the next.
func (g *generator) planLateBills() {
	g.monthly(12, func(s *Subsidiary) {
		dated := g.day.AddDate(0, 0, -g.between(13, 24))
		if dated.Year() < FirstYear || g.chance(30) {
			return
		}
		vendor := pick(g, entitiesOf(s, g.serviceVendors()))
		bill := document(Bill, vendor)
		bill.Date, bill.Due, bill.Approval = dated, dated.AddDate(0, 0, PaymentTermDays), Approved
		g.enter(bill, []Line{g.expense(vendor)})
		bill.Period = g.Period(Month, g.day).ID
		g.planPayment(bill)
	})
}

// planEarlyInvoices posts a few invoices to the month of the delivery, although they are dated in the next.
func (g *generator) planEarlyInvoices() {
	g.monthly(lastDay, func(s *Subsidiary) {
		dated := g.day.AddDate(0, 0, g.between(1, 3))
		if dated.After(g.Today) || g.chance(60) {
			return
		}
		customer := pick(g, entitiesOf(s, g.tradingCustomers()))
		invoice := document(Invoice, customer)
		invoice.Date, invoice.Due, invoice.Memo = dated, dated.AddDate(0, 0, PaymentTermDays), "Delivered before month end"
		g.enter(invoice, g.itemLines(customer, g.Items[:soldItems], -1, Sales))
		invoice.Period = g.Period(Month, g.day).ID
		g.planPayment(invoice)
	})
}

func entitiesOf(s *Subsidiary, all []*Entity) []*Entity {
	return slices.DeleteFunc(slices.Clone(all), func(e *Entity) bool { return e.Subsidiary != s.ID })
}

// planUnappliedPayments plans money received and paid that nobody matches to a document.
func (g *generator) planUnappliedPayments() {
	plan := func(kind Type, with *Entity, account int, sign Cents) {
		g.on(g.dayIn(LastYear), func() {
			payment := document(kind, with)
			payment.Memo = "On account"
			g.enter(payment, []Line{{Account: account, Foreign: sign * g.amountIn(with.Currency, 200, 3_000)}})
		})
	}
	for range 20 {
		plan(CustomerPayment, favourite(g, g.tradingCustomers()), Receivables, -1)
	}
	for range 5 {
		plan(BillPayment, pick(g, g.serviceVendors()), Payables, 1)
	}
}

// addFutureDatedPayments settles some of the last open invoices and bills with payments dated after Today.
func (g *generator) addFutureDatedPayments() {
	g.day = g.Today
	wanted := map[Type]int{Invoice: 10, Bill: 15}
	for _, owed := range slices.Backward(g.Transactions) {
		if wanted[owed.Type] > 0 && owed.Posting && owed.Unpaid() > 0 && owed.ToSubsidiary == 0 {
			wanted[owed.Type]--
			g.Pay(g.stamp(&Transaction{Memo: owed.Number, Date: g.Today.AddDate(0, 0, g.between(4, 25))}), owed, owed.Unpaid())
		}
	}
}

// duplicateCustomerNames gives some busy customers a name that is nearly another's.
func (g *generator) duplicateCustomerNames() {
	variants := []func(name string) string{
		func(name string) string { return name + " Ltd" },
		func(name string) string { return name + ", Inc." },
		func(name string) string { return name + " (old)" },
		func(name string) string { return "The " + name },
		func(name string) string { return name[:2] + name[3:] },
		func(name string) string { return strings.Replace(name, " ", "-", 1) },
		strings.ToUpper,
	}
	const distance = 50
	for i, vary := range variants {
		original, double := g.Customers[i], g.Customers[i+distance]
		double.Name, double.Email = vary(original.Name), original.Email
	}
}
