package rules

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var picksJoin = model.Names{"type", "recordtype", "mainline", "taxline", "itemtype"}

var leftJoinOnFilter = Rule{
	Name: "left-join-on-filter", Action: Warn,
	Summary:  "A test of the left side in a LEFT JOIN's ON",
	Effect:   "It drops no row, so the result covers all time, or all records.",
	Advice:   "Move the test to WHERE.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction t LEFT JOIN customer c ON c.id = t.entity AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Right:    "SELECT COUNT(*) AS n FROM transaction t LEFT JOIN customer c ON c.id = t.entity WHERE t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, test := range onTests(p) {
			// A test of the type can be there to say which table a reference leads to.
			if test.leftOnly && (test.ofTime || test.block.Aggregated() && !contains(test.term, func(c *suiteql.Column) bool { return picksJoin.Has(c.Name.Name) })) {
				p.report(test.term, p.quote(test.term)+" tests only the left side of a LEFT JOIN.")
			}
		}
	},
}
