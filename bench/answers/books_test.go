package answers

import (
	"nsx/internal/demo/company"
)

func accountingBooks() []question {
	const posted = ` FROM ` + ledger + ` WHERE tal.posting = 'T' AND ` + year2026
	return []question{{
		id: "tax-depreciation", text: "What is the US company's depreciation for 2026 in the tax book?",
		truth: func(b books) figure {
			return money(b.posted(company.TaxBook, func(t doc, l line) bool {
				return t.Subsidiary == company.US && in2026(t) && l.Account == company.Depreciation
			}))
		},
		right: ask(read("charge"), query(`SELECT SUM(tal.amount) AS charge`+posted+` AND a.acctnumber = '6800' AND tl.subsidiary = 1 AND tal.accountingbook = 2`)),
		wrong: []slip{{
			what: "trusts a report to heed its book", rule: "report-book", trap: bookIgnored,
			way: ask(read("Amount", "kind=account", "name=6800 - Depreciation"),
				report(`{"reportId": -200, "dateFrom": "2026-01-01", "dateTo": "2026-12-31", "subsidiaryId": 1, "book": 2}`)),
		}, {
			what: "takes book 1 for the tax book", swap: swap("accountingbook = 2", "accountingbook = 1"),
			unseen: "Both books exist, and nsx does not see the question",
		}},
	}, {
		id: "wage-postings", text: "List Europe's wage postings for 2026. What do they come to?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.Europe && in2026(t) && l.Account == company.Wages
			}))
		},
		right: ask(add("amount"), query(`SELECT t.tranid, t.trandate, tl.memo, BUILTIN.DF(tl.department) AS department, tal.amount`+posted+`
			AND a.acctnumber = '6110' AND tl.subsidiary = 3 AND tal.accountingbook = 1 ORDER BY t.id, tl.id`)),
		wrong: []slip{{
			what: "lists both books without knowing", swap: swap("AND tal.accountingbook = 1", ""), says: "each book repeats the ledger", trap: severalBooks,
		}, {
			what: "lists the book, and adds up both in local SQL", says: "several accounting books", trap: severalBooks,
			swap: swap("AND tal.accountingbook = 1", "", "t.tranid,", "t.tranid, tal.accountingbook,"), take: addInSQL("amount"),
		}},
	}}
}
