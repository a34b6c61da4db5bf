package rules

var unparsed = Rule{
	Name: "unparsed", Action: Warn,
	Summary:  "A query that nsx cannot read",
	Effect:   "Most rules did not run, so a wrong total would go unnoticed.",
	Advice:   "Correct the query there, or check its figures another way.",
	Wrong:    "SELECT id FROM customer WHERE (id = 7",
	Right:    "SELECT id FROM customer WHERE (id = 7)",
	Evidence: "NetSuite accepts more than Oracle's grammar, so a query that nsx cannot read may still run.",

	scan: func(p *pass) {
		if p.syntax != nil && !p.explained {
			p.report(p.syntax.Span, "nsx cannot read the query at "+p.syntax.Error()+".")
		}
	},
}
