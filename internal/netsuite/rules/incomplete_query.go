package rules

import "nsx/internal/suiteql"

var incompleteQuery = Rule{
	Name: "incomplete-query", Action: Deny,
	Summary:  "SELECT without a list of columns",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Send the whole query, with its columns.",
	Wrong:    "SELECT FROM customer",
	Right:    "SELECT id FROM customer",
	Evidence: oracleSQL,

	explainsSyntax: true,
	scan: func(p *pass) {
		if p.Analysis != nil {
			return
		}
		for i := range p.keywords("select") {
			next := i + 1
			for t := p.src.At(next); t.Is("distinct") || t.Is("all") || t.Is("top"); t = p.src.At(next) {
				next++
				if t.Is("top") && p.src.At(next).Kind == suiteql.NumberToken {
					next++
				}
			}
			if t := p.src.At(next); !p.src.At(i-1).Is("as") && (t.Kind == suiteql.EOF || t.Is("from") || t.Is(";") || t.Is(")")) {
				p.report(p.src.At(i), "No column follows SELECT.")
			}
		}
	},
}
