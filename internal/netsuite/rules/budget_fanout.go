package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var budgetFanout = Rule{
	Name: "budget-fanout", Action: Warn,
	Summary:  "A sum over budgets joined to transactions or lines, or of a year's budget joined to its months",
	Effect:   "Each side repeats the other's rows, so the totals are inflated.",
	Advice:   "Total each side in a subquery of its own, then join the totals.",
	Wrong:    "SELECT SUM(b.total) AS budget FROM budgets b JOIN transactionaccountingline tal ON tal.account = b.account WHERE b.subsidiary = 1 AND tal.posting = 'T' AND tal.accountingbook = 1",
	Right:    "SELECT SUM(b.total) AS budget FROM budgets b JOIN (SELECT account FROM transactionaccountingline WHERE posting = 'T' AND accountingbook = 1 GROUP BY account) actual ON actual.account = b.account WHERE b.subsidiary = 1",
	Evidence: publicCode,

	hazard: table.Repeated,
	check: func(p *pass) {
		for _, b := range p.Blocks {
			i := slices.IndexFunc(b.Aggregates, func(c *suiteql.Call) bool { return c.Name == "sum" })
			if i < 0 {
				continue
			}
			if rows := p.Rows(b); rows != nil && rows.JoinsBudgetToLedger(b) {
				p.report(b.Aggregates[i], p.quote(b.Aggregates[i])+" adds up a join of budget rows and ledger rows.")
			}
		}
		p.reportSums(func(s lineage.Sum) bool { return s.RepeatsYear() && !s.Rows.JoinsBudgetToLedger(s.Block) },
			"adds the year's budget once for each of its months; sum budgetsmachine.amount.")
	},
}
