package rules

import (
	"nsx/internal/suiteql"
)

var dateAsText = Rule{
	Name: "date-as-text", Action: Warn,
	Summary:  "Dates or period names compared or ranked as text",
	Effect:   "Text sorts alphabetically, not by time, so the wrong months are picked.",
	Advice:   "Compare and order by the date itself, or by the period's startdate.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE TO_CHAR(trandate, 'MM/DD/YYYY') <= '06/30/2026'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE trandate <= TO_DATE('06/30/2026', 'MM/DD/YYYY')",
	Evidence: oracleSQL,

	check: func(p *pass) {
		ordered := func(x suiteql.Expr) {
			if text := p.DateTextOf(x); text.Name != "" && !text.Sorts() {
				p.report(x, p.quote(x)+" is ordered as text.")
			}
		}
		for _, c := range p.compared() {
			if !c.isEquality() && c.op != "like" {
				ordered(c.subject)
			}
		}
		for _, call := range each[*suiteql.Call](p) {
			if (call.Name == "min" || call.Name == "max") && len(call.Args) == 1 && as[*suiteql.Call](call.Args[0]) != nil {
				ordered(call.Args[0])
			}
			for i := 0; call.Over != nil && i < len(call.Over.OrderBy); i++ {
				ordered(call.Over.OrderBy[i].X)
			}
		}
		// The order of a whole result changes no figure.
		for _, b := range p.Blocks {
			for _, q := range b.Tails {
				if _, capped := b.Cap(); capped && len(q.OrderBy) > 0 {
					ordered(b.ItemOr(q.OrderBy[0].X))
				}
			}
		}
	},
}
