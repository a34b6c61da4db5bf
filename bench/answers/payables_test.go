package answers

import (
	"time"

	"nsx/internal/demo/company"
)

func payables() []question {
	const billLines = `SELECT t.id, t.tranid, t.total, tl.memo FROM ` + withLines + `
		WHERE t.type = 'VendBill' AND t.posting = 'T' AND tl.subsidiary = 1 AND ` + november + ` ORDER BY t.id, tl.id`
	const repeated = "a header amount is repeated on each joined line"
	return []question{{
		id: "billed", text: "What did vendors bill the US company in November?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Bill, func(t doc) bool { return t.Posting && t.Subsidiary == company.US && inNovember(t) }), doc.Total))
		},
		right: ask(read("billed"), query(`SELECT SUM(t.total) AS billed FROM `+withLines+`
			WHERE t.type = 'VendBill' AND t.posting = 'T' AND tl.mainline = 'T' AND tl.subsidiary = 1 AND `+november)),
		wrong: []slip{
			{what: "sums each bill once per line", swap: swap("AND tl.mainline = 'T'", ""), rule: "header-amount-fanout", trap: headerOnLines},
			{what: "lists the lines and adds up the bills' totals", way: ask(add("total"), query(billLines)), says: repeated, trap: headerOnLines},
			{what: "does the same in local SQL", way: ask(addInSQL("total"), query(billLines)), says: repeated, trap: headerOnLines},
			{what: "keeps the totals above zero, which no bill has", swap: swap("WHERE", "WHERE t.total > 0 AND"), rule: "purchase-sign"},
			{
				what: "sums all that names a vendor", rule: "sum-without-type",
				swap: swap("t.type = 'VendBill' AND t.posting = 'T'", "t.entity IN (SELECT v.id FROM vendor v)"),
			},
		},
	}, {
		id: "awaiting-approval", text: "How many bills and purchase orders are waiting for approval?",
		truth: func(b books) figure {
			waits := func(t doc) bool { return t.Approval == company.Pending }
			return count(len(b.docs(company.Bill, waits)) + len(b.docs(company.PurchaseOrder, waits)))
		},
		right: ask(read("waiting"), query(`SELECT COUNT(*) AS waiting FROM transaction t
			WHERE (t.type = 'VendBill' OR t.type = 'PurchOrd') AND t.approvalstatus = 1`)),
		wrong: []slip{{what: "leaves out the brackets", swap: swap("(t.type", "t.type", "'PurchOrd')", "'PurchOrd'"), rule: "and-or-precedence"}},
	}, {
		id: "bills-entered", text: "How many bills were entered in November?",
		truth: func(b books) figure {
			return count(len(b.docs(company.Bill, func(t doc) bool { return within(t.Created, time.November, time.November) })))
		},
		right: ask(read("bills"), query(`SELECT COUNT(*) AS bills FROM transaction t WHERE t.type = 'VendBill'
			AND t.createddate >= TO_DATE('2026-11-01', 'YYYY-MM-DD') AND t.createddate < TO_DATE('2026-12-01', 'YYYY-MM-DD')`)),
		wrong: []slip{
			{what: "stops at the midnight that opens the last day", swap: swap("< TO_DATE('2026-12-01'", "<= TO_DATE('2026-11-30'"), rule: "datetime-day-bound"},
			{what: "adds up ids that it named like a count", swap: swap("COUNT(*)", "t.id"), take: add("bills"), says: "bills is n/a: those are ids", trap: idsAndRates},
		},
	}}
}
