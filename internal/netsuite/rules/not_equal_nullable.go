package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
)

var notEqualNullable = Rule{
	Name: "not-equal-nullable", Action: Warn,
	Summary:  "<>, NOT IN or NOT LIKE on a column that is often NULL, in a query that totals",
	Effect:   "The test is never true of NULL, so rows where the column is blank are left out as well.",
	Advice:   "Add OR … IS NULL to keep them, or AND … IS NOT NULL if you mean to drop them.",
	Wrong:    "SELECT COUNT(*) AS n FROM transactionline WHERE department <> 2",
	Right:    "SELECT COUNT(*) AS n FROM transactionline WHERE (department <> 2 OR department IS NULL)",
	Evidence: oracleSQL,

	check: func(p *pass) {
		if !p.hasFigures() {
			return
		}
		for _, b := range p.Blocks {
			for f, term := range terms(b) {
				c := lineage.KeepsNull(lineage.Excluded(term))
				if c == nil || f.Having || f.Step != nil && f.Step.Kind != suiteql.InnerJoin || p.full() || p.Rows(b) == nil {
					continue
				}
				if p.Rows(b).IsOptional(p.Base(c)) && !p.dropsNullsBeside(b, p.Field(c)) {
					p.report(term, p.quote(term)+" also drops the rows where "+p.quote(c)+" is NULL.")
				}
			}
		}
	},
}

// dropsNullsBeside reports whether a filter that excludes no value already asks for the field to have one.
func (p *pass) dropsNullsBeside(b *suiteql.Block, field suiteql.Field) bool {
	for f, term := range terms(b) {
		if (f.Step == nil || f.Step.Kind == suiteql.InnerJoin) && lineage.Excluded(term) == nil && p.rejectsNull(term, field) {
			return true
		}
	}
	return false
}
