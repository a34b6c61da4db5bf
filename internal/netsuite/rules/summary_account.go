package rules

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

var summaryAccount = Rule{
	Name: "summary-account", Action: Warn, NeedsCatalog: true,
	Summary:  "A summary account picked without its sub-accounts",
	Effect:   "A summary account takes no postings, so its part of the total is missing.",
	Advice:   "Pick its children, by parent or by fullname LIKE 'Name%'.",
	Wrong:    "SELECT NVL(SUM(tal.amount), 0) AS assets FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.id = 14",
	Right:    "SELECT NVL(SUM(tal.amount), 0) AS assets FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.parent = 14",
	Evidence: accountFacts,

	check: func(p *pass) {
		for _, v := range p.figures() {
			pick := v.rows.Pick(v.Origin, model.Accounts)
			if !pick.Sure || !pick.Narrowed() || p.hasReported() {
				continue
			}
			for _, account := range pick.WithoutChildren() {
				if model.ValueOf(account, "issummary") == "T" {
					p.report(v.at, p.quote(v.at)+" reads the summary account "+table.Quote(model.ValueOf(account, model.Title), quoteWidth)+" and none of its sub-accounts.")
				}
			}
		}
	},
}
