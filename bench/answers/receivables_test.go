package answers

import (
	"maps"
	"slices"

	"nsx/internal/demo/company"
)

func receivables() []question {
	const byCustomer = `SELECT BUILTIN.DF(t.entity) AS customer, SUM(t.foreigntotal) AS invoiced FROM transaction t
		WHERE t.type = 'CustInvc' AND t.currency = 1 AND ` + year2026
	const ranked = ` GROUP BY BUILTIN.DF(t.entity) ORDER BY SUM(t.foreigntotal) DESC`
	return []question{{
		id: "open-invoices", text: "How much is still unpaid on our US dollar invoices?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.USD }), doc.Unpaid))
		},
		right: ask(read("unpaid"), query(`SELECT SUM(t.foreignamountunpaid) AS unpaid FROM transaction t
			WHERE t.type = 'CustInvc' AND t.currency = 1 AND t.posting = 'T'`)),
		wrong: []slip{
			{what: "puts the record id in type", swap: swap("'CustInvc'", "'invoice'"), rule: "type-literal", trap: swappedTypeCodes},
			{what: "puts the code in recordtype", swap: swap("t.type", "t.recordtype"), rule: "recordtype-literal", trap: swappedTypeCodes},
			{what: "misremembers the code", swap: swap("'CustInvc'", "'CustInv'"), rule: "type-literal-unknown"},
			{what: "makes up a record id", swap: swap("t.type = 'CustInvc'", "t.recordtype = 'customerinvoice'"), rule: "recordtype-unknown"},
			{what: "keeps only approved invoices", swap: swap("t.posting = 'T'", "t.approvalstatus = 2"), rule: "approvalstatus-no-workflow", trap: noApprovals},
			{what: "filters on the status as it is shown", swap: swap("t.posting = 'T'", "t.status = 'Open'"), rule: "status-without-cf"},
		},
	}, {
		id: "invoice-count", text: "How many invoices did the UK raise in December?",
		truth: func(b books) figure {
			return count(len(b.docs(company.Invoice, func(t doc) bool { return t.Subsidiary == company.UK && inDecember(t) })))
		},
		right: ask(read("invoices"), query(`SELECT COUNT(t.id) AS invoices FROM `+withLines+`
			WHERE t.type = 'CustInvc' AND tl.mainline = 'T' AND tl.subsidiary = 2 AND `+december)),
		wrong: []slip{
			{what: "counts an invoice once per line", swap: swap("AND tl.mainline = 'T'", ""), rule: "count-fanout"},
			{what: "writes true for a checkbox", swap: swap("'T'", "'true'"), rule: "boolean-literal"},
			{
				what: "counts joined lines with `COUNT(*)`", swap: swap("AND tl.mainline = 'T'", "", "COUNT(t.id)", "COUNT(*)"),
				rule: "count-fanout",
			},
		},
	}, {
		id: "largest-invoices", text: "What do this year's five largest euro invoices come to?",
		truth: func(b books) figure {
			invoices := b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.EUR && in2026(t) })
			slices.SortFunc(invoices, func(a, b doc) int { return int(b.ForeignTotal() - a.ForeignTotal()) })
			return money(sum(invoices[:5], doc.ForeignTotal))
		},
		right: ask(add("foreigntotal"), query(`SELECT t.tranid, t.foreigntotal FROM transaction t
			WHERE t.type = 'CustInvc' AND t.currency = 3 AND `+year2026+` ORDER BY t.foreigntotal DESC FETCH FIRST 5 ROWS ONLY`)),
		wrong: []slip{{
			what: "cuts with ROWNUM beside the sort", swap: swap("FETCH FIRST 5 ROWS ONLY", "", "WHERE", "WHERE ROWNUM <= 5 AND"),
			rule: "rownum-with-order-by", trap: rownumCutsFirst,
		}},
	}, {
		id: "largest-customer", text: "How much did we invoice our largest US dollar customer this year?",
		truth: func(b books) figure {
			invoiced := map[int]cents{}
			for _, t := range b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.USD && in2026(t) }) {
				invoiced[t.Entity] += t.ForeignTotal()
			}
			return money(slices.Max(slices.Collect(maps.Values(invoiced))))
		},
		right: ask(read("invoiced"), query(byCustomer+ranked+` FETCH FIRST 10 ROWS ONLY`)),
		wrong: []slip{{
			what: "cuts with ROWNUM beside the grouping", way: ask(read("invoiced"), query(byCustomer+` AND ROWNUM <= 10`+ranked)),
			rule: "rownum-with-aggregate", trap: rownumCutsFirst,
		}, {
			what: "cuts with ROWNUM around the grouping", way: ask(read("invoiced"), query(`SELECT * FROM (`+byCustomer+ranked+`) WHERE ROWNUM <= 10`)),
			rule: "rownum-over-subquery", trap: rownumCutsFirst,
		}},
	}, {
		id: "dormant-customers", text: "How many customers had no transaction in the fourth quarter?",
		truth: func(b books) figure {
			active := map[int]bool{}
			for _, t := range b.Transactions {
				active[t.Entity] = active[t.Entity] || inQ4(t)
			}
			return count(len(slices.DeleteFunc(slices.Clone(b.Customers), func(c *company.Entity) bool { return active[c.ID] })))
		},
		right: ask(read("dormant"), query(`SELECT COUNT(*) AS dormant FROM customer c
			LEFT JOIN transaction t ON t.entity = c.id AND `+quarter4+` WHERE t.id IS NULL`)),
		wrong: []slip{{
			what: "uses NOT IN over a column that journals leave empty", rule: "not-in-nullable",
			way: ask(read("dormant"), query(`SELECT COUNT(*) AS dormant FROM customer c
				WHERE c.id NOT IN (SELECT t.entity FROM transaction t WHERE `+quarter4+`)`)),
		}, {
			what: "puts the dates of the outer join in WHERE", rule: "left-join-where",
			swap: swap("c.id AND", "c.id WHERE", "WHERE t.id", "AND t.id"),
		}},
	}}
}
