package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

var budgetCategories = Rule{
	Name: "budget-categories", Action: Warn, NeedsCatalog: true,
	Summary:  "Budgets summed across categories, in an account with several",
	Effect:   "Categories are rival budgets for the same accounts, so each account counts once for each.",
	Advice:   "Filter on or group by budgets.category.",
	Wrong:    "SELECT SUM(total) AS budget FROM budgets WHERE subsidiary = 1",
	Right:    "SELECT BUILTIN.DF(category) AS category, SUM(total) AS budget FROM budgets WHERE subsidiary = 1 GROUP BY BUILTIN.DF(category)",
	Evidence: dataModel,

	hazard: table.BudgetCategories,
	check: func(p *pass) {
		p.reportTotals(func(s lineage.Sum) bool {
			return s.Mixes(model.Category) && p.Catalog.BudgetCategories() > 1
		}, "adds the budgets of every category.")
	},
}
