package answers

import (
	"nsx/internal/demo/company"
)

func expenses() []question {
	const (
		spent   = `SELECT SUM(tal.amount) AS spent FROM ` + ledger + ` WHERE tal.posting = 'T' AND tal.accountingbook = 1`
		allTime = `SELECT SUM(tal.amount) AS spent FROM transactionaccountingline tal
			JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline
			JOIN account a ON a.id = tal.account
			LEFT JOIN transaction t ON t.id = tal.transaction AND ` + quarter4 + `
			WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'COGS' AND tl.subsidiary = 3`
	)
	return []question{{
		id: "overheads", text: "What were the US company's operating expenses in December?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.US && inDecember(t) && b.is(l, "Expense") }))
		},
		right: ask(read("spent"), query(spent+` AND a.accttype = 'Expense' AND tl.subsidiary = 1 AND `+december)),
		wrong: []slip{
			{what: "writes 1 for a checkbox", swap: swap("posting = 'T'", "posting = '1'"), rule: "boolean-literal"},
			{
				what: "keeps `mainline = 'F'`, which drops journals", swap: swap("WHERE", "WHERE tl.mainline = 'F' AND"),
				rule: "journal-mainline",
			},
		},
	}, {
		id: "advertising", text: "What did the UK spend on advertising in December?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.UK && inDecember(t) && l.Account == company.Advertising
			}))
		},
		right: ask(read("spent"), query(spent+` AND a.acctnumber = '6200' AND tl.subsidiary = 2 AND `+december)),
		wrong: []slip{
			{what: "includes what awaits approval", swap: swap("tal.posting = 'T' AND", ""), rule: "missing-posting-filter"},
			{what: "takes account 6500 for 6200", swap: swap("'6200'", "'6500'"), unseen: "Both accounts exist, and nsx does not see the question"},
		},
	}, {
		id: "no-department", text: "How much of the US company's operating expenses this year has no department?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.US && in2026(t) && b.is(l, "Expense") && l.Department == 0
			}))
		},
		right: ask(read("spent"), query(spent+` AND a.accttype = 'Expense' AND tl.department IS NULL AND tl.subsidiary = 1 AND `+year2026)),
		wrong: []slip{
			{what: "compares with NULL", swap: swap("IS NULL", "= NULL"), rule: "null-comparison"},
			{what: "compares with an empty string", swap: swap("IS NULL", "= ''"), rule: "null-comparison"},
		},
	}, {
		id: "cost-of-sales", text: "What was Europe's cost of sales in the fourth quarter?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.Europe && inQ4(t) && b.is(l, "COGS") }))
		},
		right: ask(read("spent"), query(spent+` AND a.accttype = 'COGS' AND tl.subsidiary = 3 AND `+quarter4)),
		wrong: []slip{
			{what: "spells the account type out", swap: swap("'COGS'", "'CostOfGoodsSold'"), rule: "accttype-literal"},
			{what: "puts the dates in a later outer join", way: ask(read("spent"), query(allTime)), rule: "left-join-aggregate"},
			{
				what: "puts the dates in the join to departments", rule: "left-join-on-filter",
				swap: swap(" AND "+quarter4, "", "WHERE", "LEFT JOIN department d ON d.id = tl.department AND "+quarter4+" WHERE"),
			},
		},
	}}
}
