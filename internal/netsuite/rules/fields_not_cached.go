package rules

import "nsx/internal/table"

var fieldsNotCached = Rule{
	Name: "fields-not-cached", Action: Off, NeedsCatalog: true,
	Summary:  "A query on a table whose fields are not in the catalog",
	Effect:   "Its column names were not checked.",
	Advice:   "Call ns_getSuiteQLMetadata for the table to have them checked.",
	Wrong:    "SELECT id FROM department",
	Right:    "SELECT id FROM customer",
	Evidence: accountFacts,

	mootOnceRun: true,
	hintsAfter:  UnknownField,
	check: func(p *pass) {
		if p.fixing {
			return
		}
		for r := range eachTable(p) {
			if !p.full() && p.Catalog.HasTable(r.Table) != No && p.Catalog.ShouldFetch(r.Table) {
				p.report(r.Node, "The fields of "+table.Line(r.Table, quoteWidth)+" are not cached.")
			}
		}
	},
}
