package answers

import (
	"nsx/internal/demo/company"
)

func revenue() []question {
	const (
		euroLines  = ` FROM ` + withLines + ` WHERE t.type = 'CustInvc' AND t.currency = 3 AND ` + quarter4
		itemsOnly  = ` AND tl.mainline = 'F' AND tl.taxline = 'F'`
		usInvoices = `SELECT t.id, t.tranid, t.trandate, BUILTIN.DF(t.entity) AS customer, t.foreigntotal FROM transaction t
			WHERE t.type = 'CustInvc' AND t.currency = 1 AND ` + year2026
		inOrder  = usInvoices + ` ORDER BY t.id`
		paged    = `{"pageSize": 1000, "pageIndex": 0}`
		soldEver = ` FROM ` + withLines + ` WHERE t.type = 'CustInvc' AND t.currency = 1` + itemsOnly
		partial  = "The result is partial"
	)
	total := add("foreigntotal")
	return []question{{
		id: "revenue", text: "What was the US company's revenue in November?",
		truth: func(b books) figure {
			return money(-b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.US && inNovember(t) && b.is(l, "Income") }))
		},
		right: ask(read("revenue"), query(`SELECT -SUM(tal.amount) AS revenue FROM `+ledger+`
			WHERE a.accttype = 'Income' AND tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND `+november)),
		wrong: []slip{
			{what: "adds up both books", swap: swap("AND tal.accountingbook = 1", ""), rule: "missing-book-filter", trap: severalBooks},
			{what: "guesses the account type", swap: swap("'Income'", "'Revenue'"), rule: "accttype-literal"},
			{what: "joins the ledger without the line", swap: swap("AND tal.transactionline = tl.id", ""), rule: "tal-line-key"},
			{what: "subtracts columns of which one is NULL", swap: swap("-SUM(tal.amount)", "SUM(tal.credit - tal.debit)"), rule: "debit-credit-null"},
			{
				what: "sums invoice totals, which hold tax and omit returns", unseen: "The sum is a sound answer to what was invoiced",
				way: ask(read("revenue"), query(`SELECT SUM(t.total) AS revenue FROM `+withLines+`
					WHERE t.type = 'CustInvc' AND tl.mainline = 'T' AND tl.subsidiary = 1 AND `+november)),
			},
		},
	}, {
		id: "net-sales", text: "What did we invoice in euros in the fourth quarter, before tax?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.EUR && inQ4(t) }), beforeTax))
		},
		right: ask(read("net"), query(`SELECT -SUM(tl.netamount) AS net`+euroLines+itemsOnly)),
		wrong: []slip{{
			what: "sums every kind of line", swap: swap(itemsOnly, ""), rule: "transactionline-sum-unfiltered", trap: mainAndItemLines,
		}, {
			what: "lists every kind of line and adds them up", says: "main lines may be among the item lines", trap: mainAndItemLines,
			way: ask(add("net"), query(`SELECT t.tranid, -tl.netamount AS net`+euroLines+` ORDER BY t.id, tl.id`)),
		}},
	}, {
		id: "invoice-register", text: "List this year's US dollar invoices. What is their total?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.USD && in2026(t) }), doc.ForeignTotal))
		},
		right: ask(total, queryWith(inOrder, paged)),
		wrong: []slip{
			{what: "stops after the first page", way: ask(total, queryWith(inOrder, paged)).withoutPaging(), says: partial, trap: partialResult},
			{
				what: "counts pages from 1, and takes the last for all", says: partial, trap: partialResult,
				way: ask(total, queryWith(inOrder, `{"pageSize": 1000, "pageIndex": 1}`)).withoutPaging(),
			},
			{what: "pages without an order", swap: swap("ORDER BY t.id", ""), rule: "page-without-order"},
			{what: "caps the list at 1,000 rows", swap: swap("ORDER BY t.id", "ORDER BY t.id FETCH FIRST 1000 ROWS ONLY"), says: "own limit", trap: partialResult},
			{
				what: "pages with OFFSET", rule: "offset-ignored", trap: offsetIgnored,
				way: ask(total, query(inOrder+` FETCH FIRST 1000 ROWS ONLY`), query(inOrder+` OFFSET 1000 ROWS FETCH NEXT 1000 ROWS ONLY`)),
			},
			{
				what: "pages with ROWNUM", rule: "rownum-greater-than",
				way: ask(total, query(usInvoices+` AND ROWNUM <= 1000`), query(usInvoices+` AND ROWNUM BETWEEN 1001 AND 2000`)),
			},
			{
				what: "sums a capped subquery", rule: "rownum-before-aggregate",
				way: ask(read("invoiced"), query(`SELECT SUM(foreigntotal) AS invoiced FROM (`+usInvoices+` AND ROWNUM <= 1000)`)),
			},
		},
	}, {
		id: "sales-to-date", text: "What have we invoiced in US dollars since the books were opened, before tax?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.USD }), beforeTax))
		},
		right: ask(read("net"), query(`SELECT -SUM(tl.foreignamount) AS net`+soldEver)),
		wrong: []slip{{
			what: "fetches the lines in one call, which stops at 5,000", says: partial, trap: partialResult,
			way: ask(add("net"), query(`SELECT tl.uniquekey, -tl.foreignamount AS net`+soldEver+` ORDER BY tl.uniquekey`)).withoutPaging(),
		}},
	}}
}

func beforeTax(t doc) (net cents) {
	for _, l := range t.Lines {
		if !l.Main && !l.Tax {
			net -= l.Foreign
		}
	}
	return net
}
