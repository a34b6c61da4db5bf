package company

import "slices"

// Ids of the budget categories. Only Group has more than the first.
const (
	AnnualBudget = iota + 1
	Reforecast
	GroupPlan
)

// BudgetCategory is one of the rival budgets for the same accounts and months.
type BudgetCategory struct {
	Named
	// Global budgets are in Root's currency, others in each subsidiary's own.
	Global bool
}

// Budget is a year's plan, in the primary book, for one account of one
// subsidiary. Its amounts are positive for income and expense alike.
type Budget struct {
	ID         int
	Category   int
	Year       int // the id of the year's period
	Subsidiary int
	Account    int
	// Department is set where an account is planned by department.
	Department int
	Currency   int
	Total      Cents
	Months     []BudgetMonth
}

// BudgetMonth is a budget's share for one period.
type BudgetMonth struct {
	Period int
	Amount Cents
}

// budgetCell is what a budget plans in one period. Department 0 stands for all together.
type budgetCell struct{ subsidiary, account, department, period int }

// addBudget adds a category that plans the fiscal years which start in the two calendar years.
func (g *generator) addBudget(category BudgetCategory, byDepartment ...int) {
	g.BudgetCategories = append(g.BudgetCategories, &category)
	actual := g.actuals()
	accounts := []int{
		TentSales, PackSales, ClothingSales, RepairSales, Materials, Freight,
		Wages, Training, Advertising, Rent, Utilities, Software, Depreciation,
	}
	for year := FirstYear; year <= LastYear; year++ {
		for _, subsidiary := range g.trading() {
			budget := Budget{Category: category.ID, Year: g.Period(Year, Day(year, g.FiscalMonth, 1)).ID, Subsidiary: subsidiary.ID, Currency: subsidiary.Currency}
			if category.Global {
				budget.Currency = g.BaseCurrency(Root)
			}
			for _, budget.Account = range accounts {
				departments := []*Named{{}}
				if slices.Contains(byDepartment, budget.Account) {
					departments = g.Departments
				}
				for _, department := range departments {
					budget.Department = department.ID
					g.planMonths(budget, actual)
				}
			}
		}
	}
}

func (g *generator) actuals() map[budgetCell]Cents {
	actual := map[budgetCell]Cents{}
	for t, line := range g.Posted(PrimaryBook) {
		actual[budgetCell{subsidiary: line.Subsidiary, account: line.Account, department: 0, period: t.Period}] += line.Base
		if line.Department != 0 {
			actual[budgetCell{subsidiary: line.Subsidiary, account: line.Account, department: line.Department, period: t.Period}] += line.Base
		}
	}
	return actual
}

// planMonths adds a budget with each month at a round figure near what really
// happened or, for a month still to come, near what happened a year before.
func (g *generator) planMonths(budget Budget, actual map[budgetCell]Cents) {
	first := Find(g.Periods, budget.Year).Start
	step := 100_00 * Find(g.Currencies, budget.Currency).Unit
	for nth := range 12 {
		month := g.Period(Month, first.AddDate(0, nth, 0))
		model := month
		if month.Start.After(g.Today) {
			model = g.Period(Month, month.Start.AddDate(-1, 0, 0))
		}
		happened := actual[budgetCell{subsidiary: budget.Subsidiary, account: budget.Account, department: budget.Department, period: model.ID}].Abs()
		near := g.Rate(g.BaseCurrency(budget.Subsidiary), budget.Currency, first).Convert(happened).share(int64(g.between(88, 112)), 100)
		amount := max(near.share(1, int64(step)), 1) * step
		budget.Months = append(budget.Months, BudgetMonth{month.ID, amount})
		budget.Total += amount
	}
	budget.ID = len(g.Budgets) + 1
	g.Budgets = append(g.Budgets, &budget)
}
