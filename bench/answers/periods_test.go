package answers

import (
	"time"

	"nsx/internal/demo/company"
)

func periods() []question {
	const byMonth = `{"reportId": -200, "dateFrom": "2026-10-01", "dateTo": "2026-12-31", "subsidiaryId": 2, "range": "month"}`
	const march = `t.trandate >= TO_DATE('2026-03-01', 'YYYY-MM-DD') AND t.trandate < TO_DATE('2026-04-01', 'YYYY-MM-DD')`
	return []question{{
		id: "closed-period", text: "What was Europe's net profit in the last closed period, October?",
		truth: func(b books) figure {
			return money(-b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.Europe && within(t.Date, time.October, time.October) && company.Find(b.Accounts, l.Account).OnIncomeStatement()
			}))
		},
		right: ask(read("profit"), query(`SELECT -SUM(tal.amount) AS profit FROM `+ledger+` JOIN accountingperiod p ON p.id = t.postingperiod
			WHERE p.periodname = 'Oct 2026' AND a.accttype IN ('Income', 'COGS', 'Expense', 'OthIncome', 'OthExpense')
			AND tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 3`)),
		wrong: []slip{
			{what: "gets one account type of five wrong", swap: swap("'OthExpense'", "'OtherExpense'"), rule: "accttype-literal"},
			{what: "takes October of last year", swap: swap("Oct 2026", "Oct 2025"), unseen: "Both periods exist, and nsx does not see the question"},
			{
				what: "passes the period to a report, which takes only dates", rule: "unknown-argument", trap: reportFilterIgnored,
				way: ask(read("Amount", "kind=section", "name=Net Profit/(Loss)"),
					report(`{"reportId": -200, "dateFrom": "2026-01-01", "dateTo": "2026-12-31", "subsidiaryId": 3, "period": "Oct 2026"}`)),
			},
		},
	}, {
		id: "credit-memos", text: "How many credit memos did we issue in March?",
		truth: func(b books) figure {
			return count(len(b.docs(company.CreditMemo, func(t doc) bool { return within(t.Date, time.March, time.March) })))
		},
		right: ask(read("memos"), query(`SELECT COUNT(*) AS memos FROM transaction t WHERE t.type = 'CustCred' AND `+march)),
		wrong: []slip{
			{what: "matches the date as text, which has the user's format", swap: swap(march, `t.trandate LIKE '2026-03%'`), rule: "string-date-compare"},
			{what: "uses a record id that does not exist", swap: swap("t.type = 'CustCred'", "t.recordtype = 'credmemo'"), rule: "recordtype-literal", trap: swappedTypeCodes},
		},
	}, {
		id: "monthly-sales", text: "Show the UK's fourth quarter by month. What were November's sales?",
		truth: func(b books) figure {
			return money(-b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.UK && inNovember(t) && b.is(l, "Income") }))
		},
		right: ask(read("2026-11", "kind=section", "name=Sales").orElse("Amount"), report(byMonth)),
		wrong: []slip{
			{what: "writes the range with a capital", swap: swap(`"month"`, `"Month"`), says: "ignores any other spelling", trap: rangeIgnored},
			{what: "asks for a range by period", swap: swap(`"month"`, `"period"`), rule: "report-range", trap: rangeIgnored},
		},
	}}
}
