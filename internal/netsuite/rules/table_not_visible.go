package rules

import "nsx/internal/table"

var tableNotVisible = Rule{
	Name: "table-not-visible", Action: Deny, NeedsCatalog: true,
	Summary:  "A table that is not in the role's list",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Check the name; if it is right, the role lacks the permission or the feature is off.",
	Wrong:    "SELECT id FROM invoices",
	Right:    "SELECT id FROM transaction WHERE type = 'CustInvc'",
	Evidence: accountFacts,

	mootOnceRun: true,
	check: func(p *pass) {
		for r := range eachTable(p) {
			name := table.Line(r.Table, quoteWidth)
			if answer := p.Catalog.HasTable(r.Table); answer == No {
				p.report(r.Node, "The role's list of tables has no "+name+".")
			} else if answer == StaleNo {
				p.suspect(r.Node, "The role's list of tables, which is out of date, has no "+name+".")
			}
		}
	},
}
