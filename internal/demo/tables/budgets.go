package tables

import "nsx/internal/demo/company"

func budgetTables(c *company.Company) Schema {
	type row = *company.Budget
	type category = *company.BudgetCategory
	unplanned := func(row) int { return 0 }
	return Schema{
		table("Budgets", all(c.Budgets),
			integer("id", func(b row) int { return b.ID }),
			ref("year", "accountingperiod", func(b row) int { return b.Year }),
			ref("subsidiary", "subsidiary", func(b row) int { return b.Subsidiary }),
			ref("account", "account", func(b row) int { return b.Account }),
			ref("accountingBook", "accountingbook", func(row) int { return company.PrimaryBook }),
			ref("currency", "currency", func(b row) int { return b.Currency }),
			money("total", inForeign, func(b row) company.Cents { return b.Total }),
			ref("category", "budgetcategory", func(b row) int { return b.Category }),
			ref("department", "department", func(b row) int { return b.Department }),
			ref("class", "classification", unplanned),
			ref("location", "location", unplanned),
			ref("customer", "entity", unplanned),
			ref("item", "item", unplanned),

			integer(inForeign, func(b row) int { return b.Currency }),
			integer(OfSubsidiary, func(b row) int { return b.Subsidiary }),
			integer(OfAccount, func(b row) int { return b.Account }),
		),
		budgetMonths(c),
		table("BudgetCategory", all(c.BudgetCategories),
			integer("id", func(b category) int { return b.ID }),
			text("name", func(b category) string { return b.Name }),
			flag("budgetType", func(b category) bool { return b.Global }),
			never[category]("isInactive"),
		),
	}
}

func budgetMonths(c *company.Company) *Table {
	type row struct {
		company.BudgetMonth
		of *company.Budget
	}
	months := func() (rows []row) {
		for _, budget := range c.Budgets {
			for _, share := range budget.Months {
				rows = append(rows, row{share, budget})
			}
		}
		return rows
	}
	return table("BudgetsMachine", months,
		integer("budget", func(m row) int { return m.of.ID }),
		ref("period", "accountingperiod", func(m row) int { return m.Period }),
		money("amount", inForeign, func(m row) company.Cents { return m.Amount }),

		integer(inForeign, func(m row) int { return m.of.Currency }),
		integer(OfSubsidiary, func(m row) int { return m.of.Subsidiary }),
		integer(OfAccount, func(m row) int { return m.of.Account }),
	)
}
