package company

// single is a small account without OneWorld, seen through a role that cannot read its periods.
func (g *generator) single() *Company {
	g.Name = Single
	g.DateFormat, g.DateLayout = "DD/MM/YY", "02/01/06"
	g.HiddenTables = []string{"accountingperiod"}
	g.addCurrencies(USD, months)
	g.Subsidiaries = []*Subsidiary{{Named: Named{Root, "Halvermoor Trading Co."}, Currency: USD, Country: "US", TaxBasisPoints: 725}}
	g.Books = []*Book{primaryBook()}
	g.addYears(FirstYear, LastYear)
	for _, account := range g.Accounts {
		account.GeneralRate = ""
	}

	g.trade = trade{homes: []int{Root}, invoicesAYear: []int{900, 1100}, purchasesAYear: 250, expensesAYear: 200}
	g.planBusiness()
	g.run()

	g.addBudget(annualBudget())
	g.clearBankLines()
	g.addEmployees()
	return g.Company
}
