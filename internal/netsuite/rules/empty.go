package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var empty = Rule{
	Name: "empty", Action: Deny,
	Summary:  "No statement, only comments or white space",
	Effect:   "There is nothing to run.",
	Advice:   "Send a SELECT statement.",
	Wrong:    "-- open invoices",
	Right:    "SELECT id FROM transaction WHERE type = 'CustInvc'",
	Evidence: connector,

	explainsSyntax: true,
	scan: func(p *pass) {
		if !slices.ContainsFunc(p.src.Tokens, func(t suiteql.Token) bool { return t.Kind != suiteql.EOF && !t.Is(";") }) {
			p.report(suiteql.Span{}, "The query is empty.")
		}
	},
}
