package rules

import "nsx/internal/suiteql"

var rightOuterPlus = Rule{
	Name: "right-outer-plus", Action: Deny,
	Summary:  "(+) on the left of a join condition",
	Effect:   "SuiteQL has no right outer join in this notation, so the query fails.",
	Advice:   "Swap the two sides, or write LEFT JOIN.",
	Wrong:    "SELECT c.id, t.id FROM customer c, transaction t WHERE t.entity(+) = c.id",
	Right:    "SELECT c.id, t.id FROM customer c, transaction t WHERE c.id = t.entity(+)",
	Evidence: oracleDocs,

	check: func(p *pass) {
		for _, c := range each[*suiteql.Compare](p) {
			if c.Op != "=" || !contains(c.Left, isOuter) || !contains(c.Right, func(c *suiteql.Column) bool { return !c.Outer }) {
				continue
			}
			var edits []edit
			if !contains(c.Right, isOuter) && !p.hasPlaceholder(c.Start, c.End) {
				edits = []edit{replace(c.Left, p.code(c.Right)), replace(c.Right, p.code(c.Left))}
			}
			p.report(c, p.quote(c)+" has (+) on its left.", edits...)
		}
	},
}

func isOuter(c *suiteql.Column) bool { return c.Outer }
