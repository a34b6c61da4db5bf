package rules

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var lineColumnOnHeader = Rule{
	Name: "line-column-on-header", Action: Warn,
	Summary:  "A column of a transaction's lines read from the transaction itself",
	Effect:   "The query fails.",
	Advice:   "Join transactionline or transactionaccountingline, and read it there.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'VendBill' AND mainline = 'T'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'VendBill'",
	Evidence: publicCode,

	mootOnceRun: true,
	check: func(p *pass) {
		for b, c := range each[*suiteql.Column](p) {
			// An unqualified name in a subquery may be a column of the block round it.
			if f := p.Field(c); f.Table() == model.Transactions && model.Find(f.Table()).Lacks.Has(f.Name) && (c.Path != nil || b.Parent == nil || b.Use == suiteql.InFrom) {
				p.report(c, p.quote(c)+" is a column of a transaction's lines.")
			}
		}
	},
}
