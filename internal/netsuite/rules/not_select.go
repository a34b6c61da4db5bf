package rules

import "nsx/internal/suiteql"

var notSelect = Rule{
	Name: "not-select", Action: Deny, Hard: true,
	Summary:  "A statement other than SELECT",
	Effect:   "SuiteQL only reads.",
	Advice:   "Start the query with SELECT; records are changed through the record tools.",
	Wrong:    "UPDATE customer SET comments = 'checked' WHERE id = 7",
	Right:    "SELECT comments FROM customer WHERE id = 7",
	Evidence: connector,

	explainsSyntax: true,
	scan: func(p *pass) {
		if t := p.src.At(p.firstWord()); t.Kind != suiteql.EOF && !t.Is("select") && !t.Is("with") {
			p.report(t, "The statement starts with "+p.quote(t)+".")
		}
	},
}
