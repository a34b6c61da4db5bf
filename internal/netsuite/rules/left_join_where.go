package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var leftJoinWhere = Rule{
	Name: "left-join-where", Action: Warn,
	Summary:  "WHERE compares a column of a LEFT-joined table, and so loses rows that count",
	Effect:   "Rows without a match are dropped, as in an inner join, so they are missing from lists and counts.",
	Advice:   "If you mean to drop them, write JOIN.",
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
					if r.Block != b || reported[r] || p.full() || p.Rows(b) == nil {
						continue
					}
					if way := p.wayToKeep(r, term); way != "" {
						reported[r] = true
						p.report(term, p.quote(term)+" fails wherever the LEFT JOIN finds no row. To keep those rows, "+way+".")
					}
				}
			}
		}
	},
}

// wayToKeep says how to keep the rows without a match, or gives "" if none is lost or their loss changes no figure.
func (p *pass) wayToKeep(rel *suiteql.Relation, term suiteql.Expr) string {
	b := rel.Block
	rows := p.Rows(b)
	if rows.AlwaysMatches(rel) {
		return ""
	}
	// Moved to ON, a test of a looked-up record would filter nothing. One that asks for a record by name is meant to drop the rest.
	if lookup := rows.LookupOf(rel); lookup.By.Name != "" {
		isFlag := contains(term, func(c *suiteql.Column) bool { return model.Checkboxes.Has(c.Name.Name) })
		return choose(isFlag || lineage.Excluded(term) != nil, "add OR "+p.quote(rel.Alias)+".id IS NULL", "")
	}
	onlySumsMatches := len(b.Aggregates) > 0 && !slices.ContainsFunc(b.Aggregates, func(call *suiteql.Call) bool {
		return call.Name == "count" || slices.ContainsFunc(p.Origins(call), func(o lineage.Origin) bool { return o.Entry == nil || o.Entry.Index < rel.Index })
	})
	return choose(onlySumsMatches, "", "test it in the join's ON instead")
}

// needsMatch returns the LEFT-joined relations without whose row a condition cannot be true.
func (p *pass) needsMatch(term suiteql.Expr) []*suiteql.Relation {
	var needed []*suiteql.Relation
	chain := as[*suiteql.Logical](term)
	if chain == nil {
		for _, side := range lineage.Operands(term) {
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
