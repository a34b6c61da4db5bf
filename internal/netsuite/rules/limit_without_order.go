package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var limitWithoutOrder = Rule{
	Name: "limit-without-order", Action: Warn,
	Summary:  "The first rows of grouped totals, with no ORDER BY",
	Effect:   "The rows kept are arbitrary, not the largest.",
	Advice:   "Sort by the total before the limit, or drop the limit.",
	Wrong:    "SELECT entity, COUNT(*) AS n FROM transaction GROUP BY entity FETCH FIRST 5 ROWS ONLY",
	Right:    "SELECT entity, COUNT(*) AS n FROM transaction GROUP BY entity ORDER BY n DESC FETCH FIRST 5 ROWS ONLY",
	Evidence: oracleSQL,

	check: func(p *pass) {
		// A higher limit is there to bound the answer, and HAVING asks for examples.
		const longestRanking = 25
		for _, b := range p.Blocks {
			if b.Use == suiteql.InTest || b.Sorted() || capOf(b) == nil || !ranksTotals(b) {
				continue
			}
			// ROWNUM beside GROUP BY has a rule of its own.
			_, isClause := capOf(b).(*suiteql.RowCount)
			if rows, capped := b.Cap(); capped && rows <= longestRanking && (isClause || !b.Aggregated()) {
				p.report(capOf(b), p.quote(capOf(b))+" cuts totals that are in no order.")
			}
		}
	},
}

// ranksTotals reports whether a block's rows are grouped totals, its own or those of a subquery that does not sort them.
func ranksTotals(b *suiteql.Block) bool {
	isTotals := func(b *suiteql.Block) bool { return b.GroupBy != nil && b.Aggregates != nil && b.Having == nil }
	return isTotals(b) || !b.Aggregated() && b.Where == nil && slices.ContainsFunc(b.Relations[:min(1, len(b.Relations))], func(rel *suiteql.Relation) bool {
		return rel.Sub != nil && !rel.Sub.Sorted() && isTotals(rel.Sub.Branches[0])
	})
}
