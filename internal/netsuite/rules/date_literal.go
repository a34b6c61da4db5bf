package rules

import "nsx/internal/suiteql"

var dateLiteral = Rule{
	Name: "date-literal", Action: Deny,
	Summary:  "A DATE or TIMESTAMP literal",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Write TO_DATE with a format.",
	Wrong:    "SELECT id FROM transaction WHERE trandate >= DATE '2026-03-01'",
	Right:    "SELECT id FROM transaction WHERE trandate >= TO_DATE('2026-03-01', 'YYYY-MM-DD')",
	Evidence: oracleDocs,

	scan: func(p *pass) {
		for i := range p.keywords("date", "timestamp") {
			value := p.src.At(i + 1)
			if value.Kind != suiteql.StringToken {
				continue
			}
			at := suiteql.Span{Start: p.src.At(i).Start, End: value.End}
			var edits []edit
			if call := toDate(value.Text); call != "" {
				edits = append(edits, replace(at, call))
			}
			p.report(at, "SuiteQL has no literals such as "+p.quote(at)+".", edits...)
		}
	},
}
