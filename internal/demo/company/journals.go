package company

import "slices"

func (g *generator) planJournals() {
	for _, subsidiary := range g.trading() {
		size := g.size(subsidiary)
		g.on(Day(FirstYear, 1, 1), func() {
			g.journal(subsidiary, "Opening balances", 0, Approved,
				Line{Account: Bank, Foreign: size * 600_000_00},
				Line{Account: Equipment, Foreign: size * 360_000_00},
				Line{Account: Loan, Foreign: size * -400_000_00},
				Line{Account: ShareCapital, Foreign: size * -560_000_00})
		})
		for _, month := range g.Months() {
			g.on(month.Start, func() { g.openMonth(subsidiary, size) })
			g.on(month.End, func() { g.closeMonth(subsidiary, size) })
		}
	}
}

// size scales a subsidiary's running costs. The parent is twice as large, and a yen counts as a cent.
func (g *generator) size(s *Subsidiary) Cents {
	size := Find(g.Currencies, s.Currency).Unit
	if s.ID == Root {
		size *= 2
	}
	return size
}

func (g *generator) openMonth(s *Subsidiary, size Cents) {
	if g.day.Month()%3 == 1 {
		g.journal(s, "Rent for the quarter", 0, Approved, transfer(Prepayments, Bank, size*3*9_500_00)...)
	}
	if tax := g.taxOfLastMonth(s); tax > 0 {
		g.journal(s, "Sales tax paid", 0, Approved, transfer(SalesTax, Bank, tax)...)
	}
}

// taxOfLastMonth returns the tax on the sales that were entered in the month before today's.
func (g *generator) taxOfLastMonth(s *Subsidiary) (tax Cents) {
	start := g.day.AddDate(0, -1, 0)
	for _, t := range slices.Backward(g.Transactions) {
		if t.Created.Before(start) {
			break
		}
		last := t.Lines[len(t.Lines)-1]
		if last.Tax && t.Posting && t.Subsidiary == s.ID && t.Created.Before(g.day) {
			tax -= last.Base
		}
	}
	return tax
}

func (g *generator) closeMonth(s *Subsidiary, size Cents) {
	payroll := []Line{{Account: Bank}}
	for _, department := range g.Departments {
		wages := size * g.amount(21_000, 25_000)
		payroll[0].Foreign -= wages
		payroll = append(payroll, Line{Account: Wages, Department: department.ID, Foreign: wages})
	}
	g.journal(s, "Payroll", 0, Approved, payroll...)
	g.journal(s, "Rent for the month", 0, Approved, transfer(Rent, Prepayments, size*9_500_00)...)
	g.journal(s, "Loan interest", 0, Approved, transfer(InterestExpense, Bank, size*g.amount(1_700, 1_900))...)
	g.journal(s, "Bank interest", 0, Approved, transfer(Bank, InterestIncome, size*g.amount(300, 900))...)

	// The books differ: the tax book writes equipment off faster and takes no accruals.
	g.journal(s, "Depreciation over five years", PrimaryBook, Approved, transfer(Depreciation, AccumulatedDepreciation, size*6_000_00)...)
	if Find(g.Books, TaxBook) != nil {
		g.journal(s, "Depreciation over three years", TaxBook, Approved, transfer(Depreciation, AccumulatedDepreciation, size*10_000_00)...)
	}
	g.journal(s, "Bonus accrual", PrimaryBook, Approved, transfer(Wages, Accruals, size*g.amount(2_000, 4_000))...)

	if !g.Period(Month, g.day).Closed || g.day.Month()%3 == 0 {
		g.journal(s, "Proposed campaign accrual", 0, Pending, transfer(Advertising, Accruals, size*g.amount(5_000, 15_000))...)
	}
}

func transfer(debit, credit int, amount Cents) []Line {
	return []Line{{Account: debit, Foreign: amount}, {Account: credit, Foreign: -amount}}
}

func (g *generator) journal(s *Subsidiary, memo string, onlyBook int, approval Approval, lines ...Line) *Transaction {
	for i := range lines {
		lines[i].Memo = memo
	}
	return g.enter(&Transaction{Type: Journal, Subsidiary: s.ID, Currency: s.Currency, Memo: memo, OnlyBook: onlyBook, Approval: approval}, lines)
}
