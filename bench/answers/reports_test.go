package answers

import (
	"time"

	"nsx/internal/demo/company"
)

func reports() []question {
	const (
		year   = `"dateFrom": "2026-01-01", "dateTo": "2026-12-31"`
		nested = "report rows are nested"
	)
	return []question{{
		id: "statement-overheads", text: "What overheads does the US income statement show for 2026?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.US && in2026(t) && b.is(l, "Expense") }))
		},
		right: ask(read("Amount", "kind=section", "name=Overheads"), report(`{"reportId": -200, `+year+`, "subsidiaryId": 1}`)),
		wrong: []slip{
			{what: "adds up every row of the section", take: add("Amount", "section=Overheads"), says: nested, trap: reportRows},
			{what: "does the same in local SQL", take: addInSQL("Amount", "section=Overheads"), says: nested, trap: reportRows},
			{what: "takes the sign of the lines for the section's", take: add("Amount", "section=Overheads", "kind=detail"), says: "opposite sign: Purchases, Overheads", trap: reportRows},
		},
	}, {
		id: "group-sales", text: "Show the group's income statement by quarter. What were the year's sales?",
		truth: func(b books) figure {
			return money(-b.consolidated(func(t doc, l line) bool { return in2026(t) && b.is(l, "Income") }, func(t doc) time.Time { return t.Date }))
		},
		right: ask(read("Total", "kind=section", "name=Sales"), report(`{"reportId": -200, `+year+`, "subsidiaryId": -1, "range": "quarter"}`)),
		wrong: []slip{{
			what: "adds the total column to the quarters", says: "already adds up the other columns", trap: reportRows,
			take: addInSQL("2026-Q1 + 2026-Q2 + 2026-Q3 + 2026-Q4 + Total", "kind=section", "name=Sales"),
		}, {
			what: "runs a copy with the same title, which has no subsidiary filter", swap: swap("-200", "612"),
			says: "does not support subsidiaryId", trap: reportFilterIgnored,
		}},
	}, {
		id: "payables-aging", text: "What is the total of Europe's payables aging?",
		truth: func(b books) figure {
			return money(-b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.Europe && l.Account == company.Payables }))
		},
		right: ask(read("Total", "kind=total"), report(`{"reportId": 286, "dateTo": "2026-12-31", "subsidiaryId": 3}`)),
		wrong: []slip{{what: "adds up the rows of every level", take: add("Total"), says: nested, trap: reportRows}},
	}, {
		id: "department-wages", text: "What were the US marketing department's wages in 2026?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.US && in2026(t) && l.Account == company.Wages && l.Department == company.Marketing
			}))
		},
		right: ask(read("wages"), query(`SELECT SUM(tal.amount) AS wages FROM `+ledger+` JOIN department d ON d.id = tl.department
			WHERE d.name = 'Marketing' AND a.acctnumber = '6110' AND tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND `+year2026)),
		wrong: []slip{{
			what: "passes a filter that reports do not have", rule: "unknown-argument", trap: reportFilterIgnored,
			way: ask(read("Amount", "kind=account", "name=6110 - Wages"), report(`{"reportId": -200, `+year+`, "subsidiaryId": 1, "departmentId": 3}`)),
		}},
	}}
}
