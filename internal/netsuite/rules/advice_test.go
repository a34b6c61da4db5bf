package rules_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/demo/query"
	"nsx/internal/netsuite/rules"
)

// Each case is a query that a rule objects to, and the same query after its advice was followed.
func TestFollowingAdviceGivesTheTruth(t *testing.T) {
	books, err := company.New(company.Group, company.Seed)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := query.Open(books, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	c := truths{books}

	var receivables, budget, wages company.Cents
	for _, item := range books.OpenItems(time.Time{}) {
		if item.Line.Subsidiary == company.UK && company.Find(books.Accounts, item.Line.Account).Type == "AcctRec" {
			receivables += item.Base
		}
	}
	for _, b := range books.Budgets {
		if b.Subsidiary == company.US && b.Category == company.AnnualBudget {
			budget += b.Total
		}
	}
	for _, l := range books.Posted(company.PrimaryBook) {
		if l.Subsidiary == company.UK && l.Account == company.Wages {
			wages += l.Base
		}
	}
	isUSDJournal := func(t *txn) bool { return t.Type == company.Journal && t.Currency == company.USD }
	const (
		lines    = " FROM transaction t JOIN transactionline tl ON tl.transaction = t.id"
		aging    = "SELECT SUM(openbalance) FROM AccountsReceivableAging"
		activity = "SELECT SUM(amount) FROM AccountPeriodActivity WHERE account = 32"
		ledger   = "SELECT SUM(tal.amount)" + lines + " JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = tl.id" +
			" WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 2 AND tal.account = 32"
		journals = "SELECT SUM(tl.foreignamount)" + lines + " WHERE t.type = 'Journal' AND t.currency = 1"
		paid     = " WHERE t.type = 'CustInvc' AND t.currency = 1"
	)
	for _, step := range []struct {
		rule, before, after string
		truth               []float64
	}{
		{"missing-book-filter", aging + " WHERE subsidiary = 2", aging + " WHERE subsidiary = 2 AND accountingbook = 1", []float64{money(receivables)}},
		{"sum-across-subsidiaries", activity + " AND accountingbook = 1", activity + " AND accountingbook = 1 AND subsidiary = 2", []float64{money(wages)}},
		{"sum-across-subsidiaries", "SELECT SUM(total) FROM transaction WHERE type = 'CustInvc'",
			"SELECT tl.subsidiary, SUM(t.total)" + lines + " AND tl.linesequencenumber = 0 WHERE t.type = 'CustInvc' GROUP BY tl.subsidiary",
			c.by(func(t *txn) int { return t.Subsidiary }, isInvoice, func(t *txn) float64 { return money(t.Total()) })},
		{"budget-categories", "SELECT SUM(total) FROM budgets WHERE subsidiary = 1", "SELECT SUM(total) FROM budgets WHERE subsidiary = 1 AND category = 1", []float64{money(budget)}},
		{"journal-mainline", ledger + " AND tl.mainline = 'F'", ledger + " AND t.type <> 'PEJrnl' AND (tl.mainline = 'F' OR t.type = 'Journal')", []float64{money(wages)}},
		{"count-fanout", "SELECT COUNT(t.id)" + lines + " AND tl.mainline = 'T' WHERE t.type = 'Journal' AND t.currency = 1",
			"SELECT COUNT(t.id)" + lines + " AND tl.linesequencenumber = 0 WHERE t.type = 'Journal' AND t.currency = 1", c.count(isUSDJournal)},
		{"transactionline-sum-unfiltered", journals + " AND tl.mainline = 'T'", journals + " AND tl.foreignamount > 0",
			c.by(together, isUSDJournal, overLines(func(l line) float64 { return money(max(l.Foreign, 0)) }))},
		{"header-amount-fanout", "SELECT SUM(t.foreigntotal) FROM transaction t JOIN nexttransactionlink k ON k.previousdoc = t.id" + paid,
			"SELECT SUM(t.foreigntotal) FROM transaction t" + paid + " AND EXISTS (SELECT 1 FROM nexttransactionlink k WHERE k.previousdoc = t.id)",
			c.by(together, func(t *txn) bool { return isUSDInvoice(t) && t.Paid != 0 }, total)},
	} {
		options := rules.Options{Catalog: account{}}
		toTheCent := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
		if !slices.Contains(rules.Check(step.before, options).Rules(), step.rule) || slices.EqualFunc(lastColumn(t, engine, step.before), step.truth, toTheCent) {
			t.Errorf("%s does not fire, or the query is right:\n%s", step.rule, step.before)
		}
		if report := rules.Check(step.after, options); report.Verdict != rules.Allow {
			t.Errorf("%s\ngets %v", step.after, report.Rules())
		}
		if got := lastColumn(t, engine, step.after); !slices.EqualFunc(got, step.truth, toTheCent) {
			t.Errorf("%s\ngives %.2f, but the books say %.2f", step.after, got, step.truth)
		}
	}
}
