package rules_test

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/demo/query"
	"nsx/internal/netsuite/rules"
)

type (
	txn  = company.Transaction
	line = company.Line
)

// truths computes in Go, from the sample company's books, what each rule's
// example asks for: the last column of its rows, in ascending order.
type truths struct{ *company.Company }

func isInvoice(t *txn) bool         { return t.Type == company.Invoice }
func isUSDInvoice(t *txn) bool      { return isInvoice(t) && t.Currency == company.USD }
func isUSInvoice(t *txn) bool       { return isInvoice(t) && t.Subsidiary == company.US }
func in2026(t *txn) bool            { return t.Date.Year() >= 2026 }
func money(c company.Cents) float64 { return float64(c) / 100 }
func one(*txn) float64              { return 1 }
func total(t *txn) float64          { return money(t.Lines[0].Foreign) }
func together(*txn) int             { return 0 }

func (c truths) by(group func(*txn) int, keep func(*txn) bool, value func(*txn) float64) []float64 {
	sums := map[int]float64{}
	for _, t := range c.Transactions {
		if keep(t) {
			sums[group(t)] += value(t)
		}
	}
	var rows []float64
	for _, sum := range sums {
		rows = append(rows, sum)
	}
	slices.Sort(rows)
	return rows
}

func (c truths) count(keep func(*txn) bool) []float64 { return c.by(together, keep, one) }

func overLines(value func(line) float64) func(*txn) float64 {
	return func(t *txn) (sum float64) {
		for _, l := range t.Lines {
			sum += value(l)
		}
		return sum
	}
}

func countOf[T any](list []T, keep func(T) bool) []float64 {
	return []float64{float64(len(slices.DeleteFunc(slices.Clone(list), func(x T) bool { return !keep(x) })))}
}

func topFive(rows []float64) []float64 { return rows[len(rows)-5:] }

func (c truths) usBudget() (sum float64) {
	used := map[int]bool{}
	for _, l := range c.Posted(company.PrimaryBook) {
		used[l.Account] = true
	}
	for _, budget := range c.Budgets {
		if budget.Subsidiary == company.US && used[budget.Account] {
			sum += money(budget.Total)
		}
	}
	return sum
}

func (c truths) byRule() map[string][]float64 {
	posted := func(t *txn) bool { return t.Posting && t.InBook(company.PrimaryBook) }
	debits := overLines(func(l line) float64 { return money(max(l.Base, 0)) })
	usDebits := c.by(together, func(t *txn) bool { return posted(t) && t.Subsidiary == company.US }, debits)
	perCurrency := c.by(func(t *txn) int { return t.Currency }, isInvoice, total)
	invoices, usdTotal := c.count(isInvoice), c.by(together, isUSDInvoice, total)
	isParent := func(a *company.Account) bool {
		return slices.ContainsFunc(c.Accounts, func(child *company.Account) bool { return child.Parent == a.ID })
	}
	return map[string][]float64{
		"rownum-with-aggregate":          perCurrency,
		"rownum-with-order-by":           topFive(c.by(func(t *txn) int { return t.ID }, isUSDInvoice, total)),
		"rownum-over-subquery":           topFive(c.by(func(t *txn) int { return t.Entity }, isInvoice, one)),
		"rownum-before-aggregate":        invoices,
		"rownum-greater-than":            c.customersAfter(10),
		"offset-ignored":                 c.customersAfter(10)[:10],
		"tal-line-key":                   usDebits,
		"missing-posting-filter":         usDebits,
		"missing-book-filter":            usDebits,
		"sum-across-subsidiaries":        c.by(func(t *txn) int { return t.Subsidiary }, posted, debits),
		"header-amount-fanout":           c.by(together, func(t *txn) bool { return isUSDInvoice(t) && isUSInvoice(t) }, total),
		"count-fanout":                   c.count(isUSInvoice),
		"budget-fanout":                  {c.usBudget()},
		"debit-credit-null":              c.by(together, func(t *txn) bool { return posted(t) && t.Subsidiary == company.US }, overLines(func(l line) float64 { return onAccount(l, 12) })),
		"transactionline-sum-unfiltered": usdTotal,
		"sum-without-type":               usdTotal,
		"sum-mixed-currency":             perCurrency,
		"left-join-aggregate":            c.by(together, in2026, overLines(func(l line) float64 { return float64(l.Quantity) })),
		"left-join-on-filter":            c.count(in2026),
		"journal-mainline":               c.by(together, func(t *txn) bool { return t.Type == company.Journal }, overLines(func(line) float64 { return 1 })),
		"purchase-sign": c.count(func(t *txn) bool {
			return t.Type == company.Bill && t.Currency == company.USD && t.ForeignTotal().Abs() > 5000_00
		}),
		"join-key":                   c.by(together, func(*txn) bool { return true }, c.accountingLines),
		"null-arithmetic":            c.ledger(company.US, "Expense"),
		"equal-amounts-merged":       c.ledger(company.US, "Expense"),
		"optional-join":              c.ledger(company.Europe, "Expense"),
		"exchange-rate":              c.ledger(company.US, "AcctRec"),
		"summary-account":            c.ledger(company.US, "FixedAsset"),
		"abs-in-sum":                 {-c.ledger(company.US, "Income")[0]},
		"snapshot-with-cutoff":       c.by(together, func(t *txn) bool { return posted(t) && t.Subsidiary == company.US && byJune(t) }, overLines(func(l line) float64 { return onAccount(l, company.Receivables) })),
		"amount-sign":                c.by(together, func(t *txn) bool { return (isInvoice(t) || t.Type == company.CreditMemo) && t.Currency == company.USD }, total),
		"unlike-currencies":          c.by(together, func(t *txn) bool { return isInvoice(t) && t.Currency == company.EUR && t.Subsidiary == company.UK }, func(t *txn) float64 { return money(t.Unpaid()) }),
		"not-additive":               {usdTotal[0] / c.count(isUSDInvoice)[0]},
		"else-zero":                  invoices,
		"not-equal-nullable":         c.by(together, func(*txn) bool { return true }, overLines(func(l line) float64 { return map[bool]float64{true: 1}[l.Department != 2] })),
		"date-as-text":               c.count(byJune),
		"month-without-year":         c.count(func(t *txn) bool { return t.Date.Format("2006-01") == "2026-11" }),
		"join-fanout":                {c.usdCreditLimits()},
		"matches-nothing":            {c.usBudgetOf(118)},
		"left-join-where":            {float64(len(c.Customers))},
		"null-comparison":            c.count(func(t *txn) bool { return t.Due.IsZero() }),
		"not-in-nullable":            countOf(c.Accounts, func(a *company.Account) bool { return !isParent(a) }),
		"and-or-precedence":          c.count(func(t *txn) bool { return (isInvoice(t) || t.Type == company.CreditMemo) && t.Currency == company.USD }),
		"approvalstatus-no-workflow": c.count(func(t *txn) bool { return isInvoice(t) && t.Posting }),
		"type-literal":               invoices,
		"type-literal-unknown":       invoices,
		"recordtype-literal":         invoices,
		"recordtype-unknown":         c.count(func(t *txn) bool { return t.Type == company.Bill }),
		"accttype-literal":           countOf(c.Accounts, func(a *company.Account) bool { return a.Type == "COGS" }),
		"status-without-cf":          c.count(func(t *txn) bool { return isInvoice(t) && t.Unpaid() > 0 }),
		"boolean-literal":            c.count(func(t *txn) bool { return t.Posting }),
		"datetime-day-bound":         c.count(func(t *txn) bool { return t.Created.Before(time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)) }),
	}
}

func byJune(t *txn) bool { return t.Date.Before(time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)) }

func (c truths) accountingLines(t *txn) (count float64) {
	for _, book := range c.Books {
		if t.InBook(book.ID) {
			count += float64(len(t.Lines))
		}
	}
	return count
}

func (c truths) ledger(subsidiary int, accountType string) []float64 {
	var sum company.Cents
	for _, l := range c.Posted(company.PrimaryBook) {
		if l.Subsidiary == subsidiary && company.Find(c.Accounts, l.Account).Type == accountType {
			sum += l.Base
		}
	}
	return []float64{money(sum)}
}

func (c truths) usdCreditLimits() (sum float64) {
	for _, customer := range c.Customers {
		isInvoiced := slices.ContainsFunc(c.Transactions, func(t *txn) bool { return isInvoice(t) && t.Entity == customer.ID })
		if customer.Currency == company.USD && isInvoiced {
			sum += money(customer.CreditLimit)
		}
	}
	return sum
}

func (c truths) usBudgetOf(year int) (sum float64) {
	for _, budget := range c.Budgets {
		if budget.Subsidiary == company.US && budget.Year == year {
			sum += money(budget.Total)
		}
	}
	return sum
}

func onAccount(l line, account int) float64 {
	if l.Account != account {
		return 0
	}
	return money(l.Base)
}

// customersAfter returns the ids of all customers but the first n.
func (c truths) customersAfter(n int) []float64 {
	var ids []float64
	for _, customer := range c.Customers {
		ids = append(ids, float64(customer.ID))
	}
	slices.Sort(ids)
	return ids[n:]
}

func lastColumn(t *testing.T, engine *query.Engine, sql string) []float64 {
	t.Helper()
	result, err := engine.Run(t.Context(), sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	var figures []float64
	for _, row := range result.Rows {
		whole, _ := row[len(row)-1].(int64)
		fraction, _ := row[len(row)-1].(float64)
		figures = append(figures, cmp.Or(fraction, float64(whole)))
	}
	slices.Sort(figures)
	return figures
}

func TestWrongExamplesGiveWrongNumbers(t *testing.T) {
	books := company.Generate(company.Seed)
	engine, err := query.Open(books, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	toTheCent := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
	for name, truth := range (truths{books}).byRule() {
		t.Run(name, func(t *testing.T) {
			rule, err := rules.Find(name)
			if err != nil {
				t.Fatal(err)
			}
			if got := lastColumn(t, engine, rule.Wrong); slices.EqualFunc(got, truth, toTheCent) {
				t.Errorf("the wrong query gives the truth, %.2f", truth)
			}
			for _, right := range []string{rule.Right, rules.Check(rule.Wrong, rules.Options{}).Fixed} {
				if right == "" {
					continue
				}
				if got := lastColumn(t, engine, right); !slices.EqualFunc(got, truth, toTheCent) {
					t.Errorf("%s\ngives %.2f, but the books say %.2f", right, got[:min(len(got), 5)], truth[:min(len(truth), 5)])
				}
			}
		})
	}
}
