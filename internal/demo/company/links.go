package company

// The types of link.
const (
	// OrderLink leads from an order to its invoice or bill.
	OrderLink = "OrdBill"
	// PaymentLink leads from a line on receivables or payables to one that settles it.
	PaymentLink = "Payment"
)

// Link ties a line to the line that bills or settles it. Its amounts are positive.
type Link struct {
	Type                   string
	Previous, PreviousLine int
	Next, NextLine         int
	Foreign, Base          Cents
}

// Fulfil links an invoice or a bill to its order, if it has one, line by line.
func (c *Company) Fulfil(order, billed *Transaction) {
	if order == nil {
		return
	}
	order.Billed, order.Modified, billed.CreatedFrom = true, billed.Created, order.ID
	for _, line := range billed.Typed() {
		c.Links = append(c.Links, &Link{
			Type: OrderLink, Previous: order.ID, PreviousLine: line.ID, Next: billed.ID, NextLine: line.ID,
			Foreign: line.Foreign.Abs(), Base: line.Base.Abs(),
		})
	}
}

// Pay completes a payment that has its date, and adds it to the books to settle
// a positive amount of an invoice or a bill. The debt is cleared at the rate it
// was booked at, so a change of rate since then is a gain or a loss.
func (c *Company) Pay(payment, owed *Transaction, amount Cents) {
	debt := owed.Lines[0]
	booked := c.inBase(owed.Subsidiary, owed.Rate, amount)
	if amount == owed.Unpaid() {
		booked = debt.Base.Abs() - owed.PaidBase
	}
	sign := Cents(1)
	payment.Type = BillPayment
	if owed.Type == Invoice {
		payment.Type, sign = CustomerPayment, -1
	}
	payment.Entity, payment.Subsidiary, payment.Currency = owed.Entity, owed.Subsidiary, owed.Currency
	c.Compose(payment, []Line{{Account: debt.Account, Foreign: sign * amount}})
	if difference := payment.Lines[1].Base - sign*booked; difference != 0 {
		payment.Lines[1].Base = sign * booked
		payment.Lines = append(payment.Lines, Line{
			ID: 2, Account: ExchangeDifferences, Entity: owed.Entity, Subsidiary: owed.Subsidiary, Rate: payment.Rate, Base: difference,
		})
	}
	c.Add(payment)
	c.Apply(payment, 1, owed, amount)
}

// Apply uses the whole of a line, of a payment or a credit memo, to settle an amount of an invoice or a bill.
func (c *Company) Apply(settling *Transaction, line int, owed *Transaction, amount Cents) {
	base := settling.Lines[line].Base.Abs()
	settling.AppliedTo = owed.ID
	owed.Paid += amount
	owed.PaidBase += base
	owed.Modified = settling.Created
	c.Links = append(c.Links, &Link{Type: PaymentLink, Previous: owed.ID, PreviousLine: 0, Next: settling.ID, NextLine: line, Foreign: amount, Base: base})
}
