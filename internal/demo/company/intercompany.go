package company

import "time"

// partners are the records through which Root and one of its subsidiaries trade.
type partners struct {
	subsidiary *Subsidiary
	// customer is the subsidiary in Root's books, and vendor Root in the subsidiary's.
	customer, vendor *Entity
}

// planIntercompany has Root sell and lend to each subsidiary, in dollars.
func (g *generator) planIntercompany() {
	for _, s := range g.trading() {
		if s.ID == Root {
			continue
		}
		pair := partners{subsidiary: s, customer: g.representative("C", s.ID, Root)}
		g.Customers = append(g.Customers, pair.customer)
		pair.vendor = g.representative("V", Root, s.ID)
		g.Vendors = append(g.Vendors, pair.vendor)

		loan := Cents(g.between(40, 60)) * 10_000_00
		g.on(Day(FirstYear, time.January, 2), func() { g.lend(pair, loan) })
		for _, month := range g.Months() {
			g.on(month.Start.AddDate(0, 0, 14), func() { g.sellWithin(pair) })
			g.on(month.End, func() { g.chargeInterest(pair, loan.share(4, 1000)) })
		}
	}
}

func (g *generator) representative(prefix string, of, in int) *Entity {
	entity := g.entity(prefix, "IC "+g.NameOf("subsidiary", of))
	entity.Represents, entity.Subsidiary, entity.Currency, entity.Email = of, in, USD, ""
	return entity
}

// billIsMissing makes the one pair that disagrees: Japan never enters its bill of October in the last year.
func (g *generator) billIsMissing(pair partners) bool {
	return pair.subsidiary.ID == Japan && g.day.Year() == LastYear && g.day.Month() == time.October
}

func (g *generator) sellWithin(pair partners) {
	amount := g.amount(8_000, 24_000)
	enter := func(t *Transaction, account int, amount Cents) *Transaction {
		t.Memo, t.Due = "Goods for "+g.day.Format("January 2006"), g.day.AddDate(0, 0, PaymentTermDays)
		return g.enter(t, []Line{{Account: account, Memo: t.Memo, Foreign: amount}})
	}
	invoice := enter(document(Invoice, pair.customer), IntercompanySales, -amount)
	if g.billIsMissing(pair) {
		return
	}
	bill := document(Bill, pair.vendor)
	bill.Approval = Approved
	enter(bill, IntercompanyPurchases, amount)
	invoice.Counterpart, bill.Counterpart = bill.ID, invoice.ID
	g.after(35, 70, func() {
		g.pay(bill, amount)
		g.pay(invoice, amount)
	})
}

func (g *generator) lend(pair partners, amount Cents) {
	g.journalWithin(pair, "Intercompany loan", IntercompanyLoansMade, IntercompanyLoansTaken, amount)
}

func (g *generator) chargeInterest(pair partners, amount Cents) {
	g.journalWithin(pair, "Intercompany interest", IntercompanyInterestIncome, IntercompanyInterestExpense, -amount)
}

// journalWithin moves cash from Root to a subsidiary in one journal that has lines in both.
func (g *generator) journalWithin(pair partners, memo string, rootAccount, subsidiaryAccount int, amount Cents) {
	other := pair.subsidiary.ID
	g.enter(&Transaction{Type: Journal, Subsidiary: Root, ToSubsidiary: other, Currency: USD, Memo: memo, Approval: Approved}, []Line{
		{Subsidiary: Root, Account: Bank, Memo: memo, Foreign: -amount},
		{Subsidiary: Root, Account: rootAccount, Entity: pair.customer.ID, Memo: memo, Foreign: amount},
		{Subsidiary: other, Account: Bank, Memo: memo, Foreign: amount},
		{Subsidiary: other, Account: subsidiaryAccount, Entity: pair.vendor.ID, Memo: memo, Foreign: -amount},
	})
}
