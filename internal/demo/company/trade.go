package company

import "fmt"

// PaymentTermDays is how long after its date an invoice or a bill falls due.
const PaymentTermDays = 30

// planSales plans a fixed number of invoices a year, some of them ordered first.
func (g *generator) planSales() {
	trading := g.tradingCustomers()
	for i, invoices := range g.invoicesAYear {
		for range invoices {
			customer, day := favourite(g, trading), g.dayIn(FirstYear+i)
			lines := g.itemLines(customer, g.Items[:soldItems], -1, Sales)
			var order *Transaction
			if ordered := day.AddDate(0, 0, -g.between(2, 21)); g.chance(40) && ordered.Year() >= FirstYear {
				g.on(ordered, func() { order = g.enter(document(SalesOrder, customer), lines) })
			}
			g.on(day, func() { g.invoice(customer, lines, order) })
		}
	}
	for range 120 {
		customer := favourite(g, trading)
		g.on(g.Today.AddDate(0, 0, -g.between(0, 45)), func() {
			g.enter(document(SalesOrder, customer), g.itemLines(customer, g.Items[:soldItems], -1, Sales))
		})
	}
}

// itemLines returns a few lines priced in the entity's currency: sold with sign -1, bought with 1.
func (g *generator) itemLines(with *Entity, items []*Item, sign, department int) []Line {
	lines := make([]Line, g.between(1, 4))
	listRate := g.Rate(USD, with.Currency, Day(FirstYear, 1, 1))
	for i := range lines {
		item, quantity := favourite(g, items), sign*g.between(1, 24)
		price := listRate.Convert(item.Price).share(int64(100-pick(g, []int{0, 0, 0, 5, 10})), 100)
		price = Find(g.Currencies, with.Currency).round(price)
		lines[i] = Line{Item: item.ID, Account: item.Account, Memo: item.Name, Quantity: quantity, Price: price, Foreign: price * Cents(quantity)}
		if g.chance(90) {
			lines[i].Department = department
		}
	}
	return lines
}

func (g *generator) invoice(customer *Entity, lines []Line, order *Transaction) {
	invoice := document(Invoice, customer)
	invoice.Due = g.day.AddDate(0, 0, PaymentTermDays)
	invoice.Memo = pick(g, []string{"", "", "", "Restock", "Season order", "Trade show order", "Rush delivery"})
	g.Fulfil(order, g.enter(invoice, lines))
	if g.chance(5) {
		g.after(1, 9, func() { g.credit(customer, invoice) })
	}
	g.planPayment(invoice)
}

// credit takes back one piece. Most credit memos are applied to their invoice.
func (g *generator) credit(customer *Entity, invoice *Transaction) {
	returned := invoice.Lines[1]
	returned.Account, returned.Quantity, returned.Foreign = Returns, 1, returned.Price
	memo := document(CreditMemo, customer)
	memo.Memo = "Return on " + invoice.Number
	g.enter(memo, []Line{returned})
	// At another rate, applying it would leave an exchange difference to book.
	if amount := -memo.ForeignTotal(); memo.Rate == invoice.Rate && amount < invoice.Unpaid() && g.chance(85) {
		g.Apply(memo, 0, invoice, amount)
	}
}

func (g *generator) planPurchases() {
	for year := FirstYear; year <= LastYear; year++ {
		for range g.purchasesAYear {
			vendor := favourite(g, g.Vendors[:suppliers])
			g.on(g.dayIn(year), func() { g.purchase(vendor) })
		}
		for range g.expensesAYear {
			vendor := pick(g, g.serviceVendors())
			g.on(g.dayIn(year), func() { g.bill(vendor, []Line{g.expense(vendor)}, nil) })
		}
	}
}

func (g *generator) purchase(vendor *Entity) {
	lines := g.itemLines(vendor, g.Items[soldItems:], 1, Workshop)
	if g.chance(35) {
		g.bill(vendor, lines, nil)
		return
	}
	order := document(PurchaseOrder, vendor)
	order.Approval = g.approval()
	g.enter(order, lines)
	if order.Approval == Approved {
		g.after(5, 30, func() { g.bill(vendor, lines, order) })
	}
}

// expense returns a line for the one thing that a vendor supplies.
func (g *generator) expense(vendor *Entity) Line {
	kinds := []Line{
		{Account: Freight, Department: Workshop},
		{Account: Advertising, Department: Marketing},
		{Account: Software, Department: Administration},
		{Account: Utilities},
		{Account: Training, Department: Administration},
	}
	line := kinds[vendor.ID%len(kinds)]
	line.Foreign = g.amountIn(vendor.Currency, 90, 4200)
	return line
}

func (g *generator) bill(vendor *Entity, lines []Line, order *Transaction) {
	bill := document(Bill, vendor)
	bill.Due = g.day.AddDate(0, 0, PaymentTermDays)
	bill.Approval = g.approval()
	if vendor.ID%4 == 0 { // some vendors' own numbers look like amounts, with leading zeros
		bill.Number = fmt.Sprintf("%07d", len(g.Transactions))
	}
	g.Fulfil(order, g.enter(bill, lines))
	if bill.Posting {
		g.planPayment(bill)
	}
}

// planPayment has most documents paid near their due date, and some in two parts, late or never.
func (g *generator) planPayment(owed *Transaction) {
	payRest := func() { g.pay(owed, owed.Unpaid()) }
	switch luck := g.between(1, 100); {
	case luck <= 1:
	case luck <= 8:
		g.after(10, 30, func() { g.pay(owed, Find(g.Currencies, owed.Currency).round(owed.Unpaid()/2)) })
		g.after(40, 100, payRest)
	case luck <= 20:
		g.after(45, 150, payRest)
	default:
		g.after(10, 44, payRest)
	}
}

func (g *generator) pay(owed *Transaction, amount Cents) {
	g.Pay(g.stamp(&Transaction{Memo: owed.Number}), owed, amount)
}
