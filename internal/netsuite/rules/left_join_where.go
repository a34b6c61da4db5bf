package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var leftJoinWhere = Rule{
	Name: "left-join-where", Action: Warn,
	Summary:  "WHERE compares a column of a LEFT-joined table",
	Effect:   "Rows without a match are dropped, as in an inner join, so they are missing from lists and counts.",
	Advice:   "Move the test to the join's ON, or write JOIN if that is what you mean.",
	Wrong:    "SELECT COUNT(DISTINCT c.id) AS n FROM customer c LEFT JOIN transaction t ON t.entity = c.id WHERE t.trandate = TO_DATE('2026-03-02', 'YYYY-MM-DD')",
	Right:    "SELECT COUNT(DISTINCT c.id) AS n FROM customer c LEFT JOIN transaction t ON t.entity = c.id AND t.trandate = TO_DATE('2026-03-02', 'YYYY-MM-DD')",
	Evidence: oracleSQL,

	check: func(p *pass) {
		reported := map[*suiteql.Relation]bool{}
		for _, b := range p.Blocks {
			for f, term := range terms(b) {
				if f.Step != nil || f.Having {
					continue
				}
				for _, r := range p.needsMatch(term) {
					if r.Block == b && !reported[r] {
						reported[r] = true
						p.report(term, p.quote(term)+" fails wherever the LEFT JOIN finds no row.")
					}
				}
			}
		}
	},
}

// needsMatch returns the LEFT-joined relations without whose row a condition cannot be true.
func (p *pass) needsMatch(term suiteql.Expr) []*suiteql.Relation {
	var needed []*suiteql.Relation
	chain := as[*suiteql.Logical](term)
	if chain == nil {
		for _, side := range operands(term) {
			if c := as[*suiteql.Column](side); c != nil {
				if r := p.Field(c).Relation; r != nil && r.LeftJoin != nil {
					needed = append(needed, r)
				}
			}
		}
		return needed
	}
	for i, inner := range chain.Terms {
		theirs := p.needsMatch(inner)
		if i == 0 || chain.Op == "and" {
			needed = append(needed, theirs...)
			needed = needed[:min(len(needed), maxFindings)]
		} else {
			needed = slices.DeleteFunc(needed, func(r *suiteql.Relation) bool { return !slices.Contains(theirs, r) })
		}
	}
	return needed
}
