package answers

import (
	"github.com/quagmt/udecimal"

	"nsx/internal/demo/company"
)

func currencies() []question {
	const (
		openOrders = ` FROM transaction t WHERE t.type = 'SalesOrd'
			AND NOT EXISTS (SELECT 1 FROM nexttransactionlinelink n WHERE n.previousdoc = t.id)`
		usLines = ` WHERE t.type = 'CustInvc' AND tl.mainline = 'T' AND tl.subsidiary = 1 AND ` + quarter4
		euros   = ` FROM transaction t WHERE t.type = 'CustInvc' AND t.currency = 3 AND ` + year2026
	)
	return []question{{
		id: "order-book", text: "What are our unbilled sales orders in euros worth?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.SalesOrder, func(t doc) bool { return t.Currency == company.EUR && !t.Billed }), doc.ForeignTotal))
		},
		right: ask(read("ordered", "currency=EUR"), query(`SELECT BUILTIN.DF(t.currency) AS currency, SUM(t.foreigntotal) AS ordered`+
			openOrders+` GROUP BY BUILTIN.DF(t.currency)`)),
		wrong: []slip{{
			what: "sums all currencies", way: ask(read("euros"), query(`SELECT SUM(t.foreigntotal) AS euros`+openOrders)),
			rule: "sum-mixed-currency", trap: mixedCurrencies,
		}, {
			what: "adds up the currencies' rows", take: add("ordered"), says: "the rows are in several currencies", trap: mixedCurrencies,
		}, {
			what: "adds up a list that hides the currency behind an alias", says: "the currency is unknown", trap: mixedCurrencies,
			way: ask(add("euros"), query(`SELECT t.tranid, t.trandate, BUILTIN.DF(t.entity) AS customer, t.foreigntotal AS euros`+openOrders+` ORDER BY t.id`)),
		}},
	}, {
		id: "base-currency", text: "What did the US company invoice in the fourth quarter, all currencies in US dollars?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Invoice, func(t doc) bool { return t.Subsidiary == company.US && inQ4(t) }), doc.Total))
		},
		right: ask(read("invoiced"), query(`SELECT SUM(tal.amount) AS invoiced FROM `+ledger+usLines+` AND tal.posting = 'T' AND tal.accountingbook = 1`)),
		wrong: []slip{{
			what: "finds no amount in the lines' metadata, and settles for foreignamount", rule: "sum-mixed-currency", trap: metadataGaps,
			way: ask(read("invoiced"), call{tool: "ns_getSuiteQLMetadata", args: `{"recordType": "transactionline"}`},
				query(`SELECT SUM(tl.foreignamount) AS invoiced FROM `+withLines+usLines)),
		}},
	}, {
		id: "booked-rate", text: "At what rate did Europe book its US dollar invoices in December?",
		truth: func(b books) figure {
			return udecimal.MustFromInt64(int64(b.Rate(company.USD, company.EUR, b.Today)), 6)
		},
		right: ask(read("exchangerate"), query(`SELECT t.tranid, t.exchangerate FROM `+withLines+`
			WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.mainline = 'T' AND tl.subsidiary = 3 AND `+december+` ORDER BY t.id`)),
		wrong: []slip{{what: "quotes the total row of the list", take: add("exchangerate"), says: "rates, prices and percentages do not add up", trap: idsAndRates}},
	}, {
		id: "average-invoice", text: "What was the average euro invoice this year?",
		truth: func(b books) figure {
			invoices := b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.EUR && in2026(t) })
			mean, _ := money(sum(invoices, doc.ForeignTotal)).Div(count(len(invoices))) // without invoices it is zero, which fails
			return mean.RoundHAZ(2)
		},
		right: ask(read("mean"), query(`SELECT ROUND(AVG(t.foreigntotal), 2) AS mean`+euros)),
		wrong: []slip{{
			what: "averages the customers' averages", says: "averages, extremes", trap: idsAndRates,
			way: ask(average("mean"), query(`SELECT t.entity, ROUND(AVG(t.foreigntotal), 2) AS mean`+euros+` GROUP BY t.entity`)),
		}, {
			what: "averages invoices in all currencies", swap: swap("AND t.currency = 3", ""), says: "several currencies", trap: mixedCurrencies,
		}},
	}}
}
