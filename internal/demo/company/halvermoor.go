package company

// halvermoor is a parent and two children whose books are tidy. The figures in
// the docs depend on the order in which it draws random numbers.
func (g *generator) halvermoor() *Company {
	g.Name, g.OneWorld = Halvermoor, true
	g.DateFormat, g.DateLayout = "YYYY-M-D", "2006-1-2"
	g.addCurrencies(EUR, months)
	g.Subsidiaries = []*Subsidiary{
		{Named: Named{US, "Halvermoor Inc."}, Currency: USD, Country: "US", TaxBasisPoints: 725},
		{Named: Named{UK, "Halvermoor UK Ltd"}, Parent: US, Currency: GBP, Country: "GB", TaxBasisPoints: 2000},
		{Named: Named{Europe, "Halvermoor Europe B.V."}, Parent: US, Currency: EUR, Country: "NL", TaxBasisPoints: 2100},
	}
	g.addView(Consolidated, Root)
	g.Books = []*Book{primaryBook(), taxBook()}
	g.addYears(FirstYear, LastYear)
	g.addConsolidatedRates(g.oneRateAMonth)

	g.trade = trade{homes: []int{US, UK, US, Europe, US, UK, Europe}, invoicesAYear: []int{2500, 3000}, purchasesAYear: 700, expensesAYear: 520}
	g.planBusiness()
	g.run()

	g.addBudget(annualBudget())
	g.clearBankLines()
	g.addEmployees()
	return g.Company
}

func primaryBook() *Book { return &Book{Named: Named{PrimaryBook, "Primary Accounting Book"}} }

func taxBook() *Book { return &Book{Named: Named{TaxBook, "Tax Book"}} }

func annualBudget() BudgetCategory {
	return BudgetCategory{Named: Named{AnnualBudget, "Annual Budget"}}
}
