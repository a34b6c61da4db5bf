package answers

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"nsx/internal/demo/company"
)

// ledgerQuestion is a question as one call to nsx_ledger, or with the reason why no view covers it.
type ledgerQuestion struct {
	id, text  string
	arguments string
	figures   []expected
	uncovered string
}

// expected is a figure and its place in an answer.
type expected struct {
	place
	truth figure
}

func covered(arguments string, at place) ledgerQuestion {
	return ledgerQuestion{arguments: arguments, figures: []expected{{place: at}}}
}

// ledgerWays has the call for each of [questions], by its id.
func ledgerWays() map[string]ledgerQuestion {
	amount, balance, gross, net := only("amount"), only("balance"), only("gross"), only("net")
	return map[string]ledgerQuestion{
		"open-invoices":     covered(`"view":"documents","of":"open invoices","where":"currency=USD"`, only("open_today")),
		"invoice-count":     covered(`"view":"documents","of":"invoices","period":"Dec 2026","subsidiary":"UK"`, only("count")),
		"largest-invoices":  covered(`"view":"documents","of":"invoices","period":"2026","where":"currency=EUR","by":["document"],"limit":5`, inRows("INV-", "gross")),
		"largest-customer":  covered(`"view":"documents","of":"invoices","period":"2026","where":"currency=USD","by":["customer"],"limit":1`, gross),
		"dormant-customers": {uncovered: "No view lists who has no postings"},

		"billed":            covered(`"view":"documents","of":"bills","period":"Nov 2026","subsidiary":"US"`, gross),
		"awaiting-approval": {uncovered: "Bills and orders take a call each"},
		"bills-entered":     {uncovered: "No view goes by the day of entry"},

		"revenue":          covered(`"view":"activity","accounts":["revenue"],"period":"Nov 2026","subsidiary":"US"`, amount),
		"net-sales":        covered(`"view":"documents","of":"invoices","period":"Q4 2026","where":"currency=EUR"`, net),
		"invoice-register": covered(`"view":"documents","of":"invoices","period":"2026","where":"currency=USD","by":["document"]`, inTotal("gross")),
		"sales-to-date":    covered(`"view":"documents","of":"invoices","period":"2025..2026","where":"currency=USD"`, net),

		"overheads":     covered(`"view":"activity","accounts":["opex"],"period":"Dec 2026","subsidiary":"US"`, amount),
		"advertising":   covered(`"view":"activity","accounts":["advertising"],"period":"Dec 2026","subsidiary":"UK"`, amount),
		"no-department": covered(`"view":"activity","accounts":["opex"],"period":"2026","subsidiary":"US","where":"department is blank"`, amount),
		"cost-of-sales": covered(`"view":"activity","accounts":["cost of sales"],"period":"Q4 2026","subsidiary":"Europe"`, amount),

		"bank-balance":    covered(`"view":"balance","accounts":["bank"],"period":"Nov 2026","subsidiary":"US"`, balance),
		"receipts":        covered(`"view":"documents","of":"customer payments","period":"Dec 2026","where":"currency=GBP"`, amount),
		"invoice-balance": covered(`"view":"documents","of":"invoices","where":"document=INV-05076"`, only("open_today")),

		"annual-budget":   covered(`"view":"activity","accounts":["advertising"],"period":"2026","subsidiary":"US","compare":"budget"`, only("budget")),
		"variance":        covered(`"view":"activity","accounts":["wages"],"period":"Nov 2026","subsidiary":"UK","compare":"budget"`, only("variance")),
		"budget-by-month": covered(`"view":"activity","accounts":["opex"],"period":"2026","subsidiary":"Europe","by":["account","month"],"compare":"budget"`, inTotal("budget")),

		"group-revenue":  covered(`"view":"activity","accounts":["revenue"],"period":"Dec 2026"`, amount),
		"group-cash":     covered(`"view":"balance","accounts":["cash"],"period":"Dec 2026"`, balance),
		"uk-receivables": covered(`"view":"balance","accounts":["receivables"],"period":"Dec 2026","subsidiary":"UK"`, balance),

		"order-book":      covered(`"view":"documents","of":"open sales orders","where":"currency=EUR"`, gross),
		"base-currency":   covered(`"view":"documents","of":"invoices","period":"Q4 2026","subsidiary":"US"`, gross),
		"booked-rate":     {uncovered: "No view gives a rate"},
		"average-invoice": covered(`"view":"documents","of":"invoices","period":"2026","where":"currency=EUR"`, only("average")),

		"tax-depreciation": covered(`"view":"activity","accounts":["depreciation"],"period":"2026","subsidiary":"US","book":"tax"`, amount),
		"wage-postings":    covered(`"view":"lines","accounts":["wages"],"period":"2026","subsidiary":"Europe"`, inTotal("lines:")),

		"closed-period": covered(`"view":"income-statement","period":"last closed","subsidiary":"Europe"`, inRows("Net income", "amount")),
		"credit-memos":  covered(`"view":"documents","of":"credit memos","period":"Mar 2026"`, only("count")),
		"monthly-sales": covered(`"view":"activity","accounts":["revenue"],"period":"Q4 2026","subsidiary":"UK","by":["month"]`, inRows("Nov 2026", "amount")),

		"statement-overheads": covered(`"view":"income-statement","period":"2026","subsidiary":"US"`, inRows("Total operating expenses", "amount")),
		"group-sales":         covered(`"view":"income-statement","period":"2026","by":["quarter"]`, inRows("Total revenue", "total")),
		"payables-aging":      covered(`"view":"payables","period":"2026-12-31","subsidiary":"Europe"`, amount),
		"department-wages":    covered(`"view":"activity","accounts":["wages"],"period":"2026","subsidiary":"US","where":"department=Marketing"`, amount),

		"search-invoices": {uncovered: "It asks for a saved search"},
		"search-bills":    {uncovered: "It asks for a saved search"},
	}
}

func ledgerQuestions(t *testing.T, b books) []ledgerQuestion {
	var all []ledgerQuestion
	ways := ledgerWays()
	for _, q := range questions() {
		way, has := ways[q.id]
		if !has {
			t.Fatalf("%s needs a call to the ledger, or the reason why there is none", q.id)
		}
		way.id, way.text = q.id, q.text
		if way.uncovered == "" {
			way.figures[0].truth = q.truth(b)
		}
		if q.id == "billed" {
			// NetSuite keeps a bill's total below zero, and the ledger gives it its natural sign.
			way.figures[0].truth = q.truth(b).Neg()
		}
		all = append(all, way)
	}
	return slices.Concat(all, furtherOnAccounts(b), furtherOnDocuments(b))
}

// each expects a column to hold the sums, in a row for each label.
func each(column string, sums map[string]cents) (figures []expected) {
	for label, amount := range sums {
		figures = append(figures, expected{inRows(label, column), money(amount)})
	}
	return figures
}

func one(at place, truth figure) []expected { return []expected{{at, truth}} }

// split is [books.ledger] for each label.
func (b books) split(keep func(doc, line) bool, label func(doc, line) string) map[string]cents {
	sums := map[string]cents{}
	for t, l := range b.Posted(company.PrimaryBook) {
		if keep(t, l) {
			sums[label(t, l)] += l.Base
		}
	}
	return sums
}

func (b books) byCurrency(docs []doc, amount func(doc) cents) map[string]cents {
	sums := map[string]cents{}
	for _, t := range docs {
		sums[b.NameOf("currency", t.Currency)] += amount(t)
	}
	return sums
}

func (b books) ofType(subsidiary int, accountType string, when func(doc) bool) func(doc, line) bool {
	return func(t doc, l line) bool { return t.Subsidiary == subsidiary && b.is(l, accountType) && when(t) }
}

// through keeps what is dated up to the end of a month of 2026.
func through(month time.Month) func(doc) bool {
	return func(t doc) bool { return t.Date.Before(company.Day(2026, month, 1).AddDate(0, 1, 0)) }
}

func furtherOnAccounts(b books) []ledgerQuestion {
	planned := func(subsidiary int, accountType string) cents {
		return b.budgeted(subsidiary, time.January, time.December, func(a *company.Account) bool { return a.Type == accountType })
	}
	department := func(_ doc, l line) string { return cmp.Or(b.NameOf("department", l.Department), "(none)") }
	subsidiary := func(t doc, _ line) string { return b.NameOf("subsidiary", t.Subsidiary) }
	account := func(_ doc, l line) string { return b.NameOf("account", l.Account) }

	ukRevenue := -b.ledger(b.ofType(company.UK, "Income", in2026))
	margin, _ := money(100 * (ukRevenue - b.ledger(b.ofType(company.UK, "COGS", in2026)))).Div(money(ukRevenue)) // without revenue it is zero, which fails
	taxOwed := map[string]cents{}
	for month := time.October; month <= time.December; month++ {
		taxOwed[month.String()[:3]] = -b.ledger(func(t doc, l line) bool {
			return t.Subsidiary == company.US && l.Account == company.SalesTax && through(month)(t)
		})
	}
	moved := b.split(b.ofType(company.US, "Income", inNovember), account)
	for name, amount := range b.split(b.ofType(company.US, "Income", inDecember), account) {
		moved[name] -= amount
	}

	return []ledgerQuestion{{
		id: "opex-by-department", text: "What were Europe's operating expenses of 2026 by department, the unassigned included?",
		arguments: `"view":"activity","accounts":["opex"],"period":"2026","subsidiary":"Europe","by":["department"]`,
		figures:   each("amount", b.split(b.ofType(company.Europe, "Expense", in2026), department)),
	}, {
		id: "bank-by-subsidiary", text: "What was each subsidiary's bank balance on 30 November?",
		arguments: `"view":"balance","accounts":["bank"],"period":"2026-11-30","by":["subsidiary"]`,
		figures:   each("balance", b.split(func(t doc, l line) bool { return b.is(l, "Bank") && through(time.November)(t) }, subsidiary)),
	}, {
		id: "revenue-variance", text: "How far is US revenue from its budget for 2026?",
		arguments: `"view":"activity","accounts":["revenue"],"period":"2026","subsidiary":"US","compare":"budget"`,
		figures:   one(only("variance"), money(-b.ledger(b.ofType(company.US, "Income", in2026))-planned(company.US, "Income"))),
	}, {
		id: "opex-budget", text: "What is the UK's budget for operating expenses in 2026?",
		arguments: `"view":"activity","accounts":["opex"],"period":"2026","subsidiary":"UK","compare":"budget"`,
		figures:   one(only("budget"), money(planned(company.UK, "Expense"))),
	}, {
		id: "net-book-value", text: "What is the net book value of Europe's fixed assets on 31 December?",
		arguments: `"view":"balance","accounts":["fixed assets"],"period":"2026-12-31","subsidiary":"Europe"`,
		figures:   one(only("balance"), money(b.ledger(b.ofType(company.Europe, "FixedAsset", through(time.December))))),
	}, {
		id: "gross-margin", text: "What is the UK's gross margin for 2026, in per cent?",
		arguments: `"view":"income-statement","period":"2026","subsidiary":"UK"`,
		figures:   one(inRows("Gross margin", "amount"), margin.RoundHAZ(2)),
	}, {
		id: "sales-tax", text: "How much US sales tax was payable at the end of each month of the fourth quarter?",
		arguments: `"view":"balance","accounts":["sales tax"],"period":"Q4 2026","subsidiary":"US","by":["month"]`,
		figures:   each("closing", taxOwed),
	}, {
		id: "past-payables", text: "What did the US company owe vendors on 31 October, in dollars?",
		arguments: `"view":"payables","period":"2026-10-31","subsidiary":"US"`,
		figures:   one(only("amount"), money(-b.ledger(b.ofType(company.US, "AcctPay", through(time.October))))),
	}, {
		id: "year-end-bank", text: "What was the US bank balance at the end of the fourth quarter?",
		arguments: `"view":"balance","accounts":["bank"],"period":"Q4 2026","subsidiary":"US"`,
		figures:   one(only("balance"), money(b.ledger(b.ofType(company.US, "Bank", through(time.December))))),
	}, {
		id: "uk-opex", text: "What were the UK's operating expenses in December?",
		arguments: `"view":"activity","accounts":["operating expenses"],"period":"Dec 2026","subsidiary":"UK"`,
		figures:   one(only("amount"), money(b.ledger(b.ofType(company.UK, "Expense", inDecember)))),
	}, {
		id: "revenue-change", text: "By how much did US revenue move from November to December, by account?",
		arguments: `"view":"activity","accounts":["revenue"],"period":"Dec 2026","subsidiary":"US","by":["account"],"compare":"prior"`,
		figures:   each("change", moved),
	}}
}

func furtherOnDocuments(b books) []ledgerQuestion {
	inDollars := func(t doc) bool { return t.Currency == company.USD && in2026(t) }
	netBilled := sum(b.docs(company.Invoice, inDollars), doc.ForeignTotal) - sum(b.docs(company.CreditMemo, inDollars), doc.ForeignTotal).Abs()
	inPounds := b.docs(company.Invoice, func(t doc) bool { return t.Currency == company.GBP && inQ4(t) })
	mean, _ := money(sum(inPounds, doc.ForeignTotal)).Div(count(len(inPounds))) // without invoices it is zero, which fails

	return []ledgerQuestion{{
		id: "owed-on-bills", text: "What do we owe vendors on approved bills, by currency?",
		arguments: `"view":"documents","of":"open bills","by":["currency"]`,
		figures:   each("open_today", b.byCurrency(b.docs(company.Bill, func(t doc) bool { return t.Posting }), doc.Unpaid)),
	}, {
		id: "net-billings", text: "What were our billings less credit memos in US dollars in 2026?",
		arguments: `"view":"documents","of":"net billings","period":"2026","where":"currency=USD"`,
		figures:   one(only("gross"), money(netBilled)),
	}, {
		id: "backlog", text: "What is the backlog of unbilled sales orders before tax, by currency?",
		arguments: `"view":"documents","of":"open sales orders","by":["currency"]`,
		figures:   each("unbilled", b.byCurrency(b.docs(company.SalesOrder, func(t doc) bool { return !t.Billed }), beforeTax)),
	}, {
		id: "average-in-pounds", text: "What was the average invoice in pounds in the fourth quarter?",
		arguments: `"view":"documents","of":"invoices","period":"Q4 2026","where":"currency=GBP"`,
		figures:   one(only("average"), mean.RoundHAZ(2)),
	}, {
		id: "billings-by-currency", text: "What did we invoice in December, by currency?",
		arguments: `"view":"documents","of":"invoices","period":"Dec 2026","by":["currency"]`,
		figures:   each("gross", b.byCurrency(b.docs(company.Invoice, inDecember), doc.ForeignTotal)),
	}, {
		text: "How much of the third quarter's invoices in pounds has been settled?", uncovered: "The view gives what was billed and what is open, but not the difference",
	}, {
		text: "What do customers outside the Gold tier owe, by currency?", uncovered: "`where` takes no custom field",
	}, {
		text: "What are the credit limits of the customers who owe us pounds?", uncovered: "No view reads a customer's record",
	}, {
		text: "How many invoices in pounds were under 1,000, under 5,000, and larger?", uncovered: "No view groups by size",
	}}
}
