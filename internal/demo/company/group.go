package company

import "time"

// group has each untidy trait of a real account as one step.
func (g *generator) group() *Company {
	g.Name, g.OneWorld = Group, true
	g.DateFormat, g.DateLayout = "M/D/YYYY", "1/2/2006"
	g.ReportsShowCurrency = true
	g.addCurrencies(JPY, months+4) // to the closing rate of the last fiscal year
	g.addGroupSubsidiaries()
	g.Books = []*Book{primaryBook(), taxBook(), {Named: Named{AdjustmentBook, "IFRS Adjustments"}, AdjustmentOnly: true, Base: PrimaryBook}}
	g.addGroupCalendar()
	g.addConsolidatedRates(g.threeRatesAMonth)
	g.addGroupAccounts()

	g.trade = trade{homes: []int{US, UK, Japan, Europe, US, Germany, UK}, invoicesAYear: []int{3000, 3400}, purchasesAYear: 600, expensesAYear: 400}
	g.planBusiness()
	g.duplicateCustomerNames()
	g.planBalancesBroughtForward()
	g.planDormantSubsidiary()
	g.planIntercompany()
	g.planSundryPostings()
	g.planStatistics()
	g.planReversingAccruals()
	g.planJournalToReceivables()
	g.planAuditAdjustments()
	g.planLeaseAdjustments()
	g.planLateBills()
	g.planEarlyInvoices()
	g.planUnappliedPayments()
	g.planDeposits()
	g.closingSteps = []func(*Period){g.revalue, g.eliminate, g.closeYear}
	g.run()

	g.addFutureDatedPayments()
	g.addClasses()
	g.addLocations()
	g.addBudget(annualBudget(), Wages)
	g.addBudget(BudgetCategory{Named: Named{Reforecast, "Reforecast"}})
	g.addBudget(BudgetCategory{Named: Named{GroupPlan, "Group Plan"}, Global: true})
	g.clearBankLines()
	g.addEmployees()
	return g.Company
}

func (g *generator) addGroupSubsidiaries() {
	g.Subsidiaries = []*Subsidiary{
		{Named: Named{US, "Halvermoor Group Inc."}, Currency: USD, Country: "US", TaxBasisPoints: 725},
		{Named: Named{UK, "Halvermoor UK Ltd"}, Parent: US, Currency: GBP, Country: "GB", TaxBasisPoints: 2000},
		{Named: Named{Europe, "Halvermoor Europe B.V."}, Parent: UK, Currency: EUR, Country: "NL", TaxBasisPoints: 2100},
		{Named: Named{Japan, "Halvermoor Japan K.K."}, Parent: US, Currency: JPY, Country: "JP", TaxBasisPoints: 1000},
		{Named: Named{Germany, "Halvermoor Deutschland GmbH"}, Parent: UK, Currency: EUR, Country: "DE", TaxBasisPoints: 1900},
		{Named: Named{Retail, "Halvermoor Retail LLC"}, Parent: US, Currency: USD, Country: "US", Inactive: true},
		{Named: Named{Elimination, "Halvermoor Eliminations"}, Parent: US, Currency: USD, Country: "US", Elimination: true},
	}
	g.addView(Consolidated, Root)
	g.addView(ConsolidatedUK, UK)
}

// addGroupCalendar sets up the earliest year last, as when history is imported,
// so ids are not in order of date.
func (g *generator) addGroupCalendar() {
	g.FiscalMonth = time.April
	g.addYears(FirstYear, LastYear, FirstYear-1)

	yearEnd := Day(LastYear, time.March, 31)
	g.addPeriod(Month, yearEnd.Format("Adjust 2006"), g.Period(Quarter, yearEnd).ID, yearEnd, yearEnd).Adjust = true

	closing := g.Period(Month, Day(LastYear, time.November, 1))
	closing.APLocked, closing.ARLocked = true, true
}
