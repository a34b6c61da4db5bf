package answers

import (
	"time"

	"nsx/internal/demo/company"
)

func budgets() []question {
	const (
		months = `budgets b JOIN budgetsmachine m ON m.budget = b.id JOIN accountingperiod p ON p.id = m.period`
		wages  = `SELECT SUM(tal.amount) AS actual FROM ` + ledger + `
			WHERE a.acctnumber = '6110' AND tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 2 AND ` + november
	)
	justAccount := func(id int) func(*company.Account) bool { return func(a *company.Account) bool { return a.ID == id } }
	return []question{{
		id: "annual-budget", text: "What is the US company's advertising budget for 2026?",
		truth: func(b books) figure {
			return money(b.budgeted(company.US, time.January, time.December, justAccount(company.Advertising)))
		},
		right: ask(read("budget"), query(`SELECT SUM(b.total) AS budget FROM budgets b JOIN account a ON a.id = b.account
			WHERE a.acctnumber = '6200' AND b.subsidiary = 1 AND BUILTIN.DF(b.year) = 'FY 2026'`)),
		wrong: []slip{
			{what: "sums the year's total once per month", swap: swap("budgets b", months), rule: "budget-fanout", trap: joinFanOut},
			{what: "sums the budgets of all subsidiaries", swap: swap("AND b.subsidiary = 1", ""), says: "base currenc", trap: severalSubsidiaries},
		},
	}, {
		id: "variance", text: "By how much were UK wages over budget in November?",
		truth: func(b books) figure {
			actual := b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.UK && inNovember(t) && l.Account == company.Wages
			})
			return money(actual - b.budgeted(company.UK, time.November, time.November, justAccount(company.Wages)))
		},
		right: ask(read("variance"), query(`SELECT x.actual, y.budget, x.actual - y.budget AS variance FROM (`+wages+`) x
			CROSS JOIN (SELECT SUM(m.amount) AS budget FROM `+months+` JOIN account a ON a.id = b.account
				WHERE a.acctnumber = '6110' AND b.subsidiary = 2 AND p.periodname = 'Nov 2026') y`)),
		wrong: []slip{{
			what: "joins the budget to the ledger's lines", rule: "budget-fanout", trap: joinFanOut,
			way: ask(read("variance"), query(`SELECT SUM(tal.amount) - SUM(m.amount) AS variance FROM `+ledger+`
				JOIN budgets b ON b.account = a.id AND b.subsidiary = tl.subsidiary
				JOIN budgetsmachine m ON m.budget = b.id AND m.period = t.postingperiod
				WHERE a.acctnumber = '6110' AND tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 2 AND `+november)),
		}},
	}, {
		id: "budget-by-month", text: "Show Europe's expense budget for 2026 by account and month. What is the total?",
		truth: func(b books) figure {
			return money(b.budgeted(company.Europe, time.January, time.December, func(a *company.Account) bool { return a.Type == "Expense" }))
		},
		right: ask(add("amount"), query(`SELECT a.acctnumber, a.fullname, p.periodname, m.amount FROM `+months+` JOIN account a ON a.id = b.account
			WHERE a.accttype = 'Expense' AND b.category = 1 AND b.subsidiary = 3 AND BUILTIN.DF(b.year) = 'FY 2026' ORDER BY a.acctnumber, p.startdate`)),
		wrong: []slip{
			{what: "adds up the year's total on each month's row", swap: swap("m.amount", "b.total AS amount"), says: "repeated the same amount", trap: joinFanOut},
			{what: "lists all subsidiaries and adds them up", swap: swap("AND b.subsidiary = 3", ""), says: "each has its own base currency", trap: severalSubsidiaries},
		},
	}}
}
