package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var mixedJoinSyntax = Rule{
	Name: "mixed-join-syntax", Action: Deny,
	Summary:  "(+) and JOIN in one block",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Write every outer join as LEFT JOIN.",
	Wrong:    "SELECT t.id FROM transaction t JOIN customer c ON c.id = t.entity, employee e WHERE c.salesrep = e.id(+)",
	Right:    "SELECT t.id FROM transaction t JOIN customer c ON c.id = t.entity LEFT JOIN employee e ON e.id = c.salesrep",
	Evidence: oracleDocs,

	check: func(p *pass) {
		var last *suiteql.Block
		for b, c := range each[*suiteql.Column](p) {
			if !c.Outer || b == last {
				continue
			}
			last = b
			if slices.ContainsFunc(b.Filters, func(f *suiteql.Filter) bool { return f.Step != nil }) {
				p.report(c, p.quote(c)+" stands in a block that also uses JOIN.")
			}
		}
	},
}
