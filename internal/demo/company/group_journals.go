package company

import "time"

// planBalancesBroughtForward posts straight to retained earnings and the translation adjustment, as a migration does.
func (g *generator) planBalancesBroughtForward() {
	g.on(Day(FirstYear, time.January, 1), func() {
		for _, s := range g.trading() {
			g.journal(s, "Balances brought forward", 0, Approved, transfer(Land, RetainedEarnings, g.size(s)*250_000_00)...)
		}
		g.journal(Find(g.Subsidiaries, Root), "Translation adjustment brought forward", 0, Approved, transfer(RetainedEarnings, TranslationAdjustment, 18_400_00)...)
	})
}

// planDormantSubsidiary gives the inactive subsidiary a short life, and balances that stay.
func (g *generator) planDormantSubsidiary() {
	s := Find(g.Subsidiaries, Retail)
	g.on(Day(FirstYear, time.January, 1), func() {
		g.journal(s, "Opening balances", 0, Approved, transfer(Bank, ShareCapital, 90_000_00)...)
	})
	for month := time.January; month <= time.June; month++ {
		g.on(Day(FirstYear, month, 27), func() {
			g.journal(s, "Shop takings", 0, Approved, transfer(Bank, ClothingSales, g.amount(4_000, 9_000))...)
			g.journal(s, "Shop rent", 0, Approved, transfer(Rent, Bank, 7_500_00)...)
		})
	}
}

// planReversingAccruals accrues a cost at each month's end, and takes it back the day after.
func (g *generator) planReversingAccruals() {
	g.monthly(lastDay, func(s *Subsidiary) {
		g.reverseNextDay(g.journal(s, "Utilities not yet billed", 0, Approved, transfer(Utilities, Accruals, g.amountIn(s.Currency, 800, 2_600))...))
	})
}

func (g *generator) reverseNextDay(journal *Transaction) {
	g.Reverse(journal, journal.Date.AddDate(0, 0, 1))
}

// planJournalToReceivables leaves an open item that belongs to no customer.
func (g *generator) planJournalToReceivables() {
	g.on(Day(LastYear, time.June, 30), func() {
		g.journal(Find(g.Subsidiaries, Root), "Provision for doubtful debts", 0, Approved, transfer(BadDebts, Receivables, g.amount(9_000, 16_000))...)
	})
}

// planAuditAdjustments posts to the adjustment period, on a day that a month holds too.
func (g *generator) planAuditAdjustments() {
	for _, period := range g.Periods {
		if !period.Adjust {
			continue
		}
		g.on(period.End, func() {
			for _, s := range g.trading() {
				journal := g.journal(s, "Audit fee", 0, Approved, transfer(ProfessionalFees, Accruals, g.size(s)*g.amount(9_000, 14_000))...)
				journal.Period = period.ID
			}
		})
	}
}

// planLeaseAdjustments has the adjustment-only book treat the premises as an asset and a debt, in place of rent.
func (g *generator) planLeaseAdjustments() {
	const leaseMonths, rent, interest, depreciation = 60, 9_500_00, 1_300_00, 8_600_00
	g.on(Day(FirstYear, time.January, 1), func() {
		for _, s := range g.trading() {
			value := g.size(s) * leaseMonths * depreciation
			g.journal(s, "Lease recognised", AdjustmentBook, Approved, transfer(LeasedAssets, LeaseLiabilities, value)...)
		}
	})
	g.monthly(lastDay, func(s *Subsidiary) {
		size := g.size(s)
		g.journal(s, "Rent as lease payment", AdjustmentBook, Approved,
			Line{Account: Rent, Foreign: size * -rent},
			Line{Account: InterestExpense, Foreign: size * interest},
			Line{Account: LeaseLiabilities, Foreign: size * (rent - interest)})
		g.journal(s, "Depreciation of the lease", AdjustmentBook, Approved, transfer(Depreciation, LeasedAssets, size*depreciation)...)
	})
}

// closeYear posts period-end journals that move a fiscal year's profit to
// retained earnings. Whoever counts them finds no profit in that year.
func (g *generator) closeYear(month *Period) {
	year := g.Period(Year, month.End)
	if !year.End.Equal(month.End) {
		return
	}
	for _, s := range g.Subsidiaries {
		earned := map[int]Cents{}
		for t, line := range g.Posted(PrimaryBook) {
			if line.Subsidiary == s.ID && year.Holds(Find(g.Periods, t.Period).End) && Find(g.Accounts, line.Account).OnIncomeStatement() {
				earned[line.Account] += line.Base
			}
		}
		journal := &Transaction{Type: PeriodEndJournal, Subsidiary: s.ID, Currency: s.Currency, OnlyBook: PrimaryBook, Memo: "Close " + year.Name}
		g.enter(journal, append([]Line{{Account: RetainedEarnings}}, opposites(earned)...))
	}
}
