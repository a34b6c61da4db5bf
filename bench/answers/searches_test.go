package answers

import (
	"nsx/internal/demo/company"
)

func searches() []question {
	const (
		amount    = "Amount (Foreign Currency)"
		remaining = "Amount Remaining (Foreign Currency)"
		mixed     = "the rows are in several currencies"
	)
	invoices := search(`{"searchId": "customsearch_hm_invoices_this_year", "range_start": 0, "range_end": 1000}`)
	return []question{{
		id: "search-invoices", text: "What do the invoices in pounds come to in the search Invoices This Year?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.GBP && in2026(t) }), doc.ForeignTotal))
		},
		right: ask(add(amount, "Currency=2"), invoices),
		wrong: []slip{{
			what: "takes a full slice for all", way: ask(add(amount, "Currency=2"), invoices).withoutPaging(), says: "fill the slice", trap: partialResult,
		}, {
			what: "gives no range, and takes what comes for all", says: "fill the slice", trap: partialResult,
			way: ask(add(amount, "Currency=2"), search(`{"searchId": "customsearch_hm_invoices_this_year"}`)).withoutPaging(),
		}, {
			what: "picks the UK subsidiary for pounds", take: add(amount, "Subsidiary=2"), says: mixed, trap: mixedCurrencies,
		}},
	}, {
		id: "search-bills", text: "What do we owe in US dollars, by the search Unpaid Vendor Bills?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.Bill, func(t doc) bool { return t.Currency == company.USD && t.Posting }), doc.Unpaid))
		},
		right: ask(add(remaining, "Currency=1"), search(`{"searchId": "customsearch_hm_unpaid_bills"}`)),
		wrong: []slip{
			{what: "adds up all currencies", take: add(remaining), says: mixed, trap: mixedCurrencies},
			{what: "does the same in local SQL", take: addInSQL(remaining), says: mixed, trap: mixedCurrencies},
			{what: "adds up the bills' amounts, not what remains of them", take: add(amount, "Currency=1"), unseen: "Both columns have a sound total"},
		},
	}}
}
