package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
)

var leftJoinAggregate = Rule{
	Name: "left-join-aggregate", Action: Warn,
	Summary:  "A test in a LEFT JOIN's ON that is meant to limit a sum of the left side",
	Effect:   "A LEFT JOIN keeps every row on its left, so the test filters nothing, and the figure covers all time or all records.",
	Advice:   "Use an inner join, or filter in a subquery before joining.",
	Wrong:    "SELECT SUM(tl.quantity) AS units FROM transactionline tl LEFT JOIN transaction t ON t.id = tl.transaction AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Right:    "SELECT SUM(tl.quantity) AS units FROM transactionline tl JOIN transaction t ON t.id = tl.transaction AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Evidence: oracleSQL,

	check: func(p *pass) {
		tests := onTests(p)
		if tests == nil {
			return
		}
		leftmost := map[*suiteql.Block]lineage.Sum{}
		for _, s := range p.Sums() {
			if s.Call.Name == "count" || s.Entry == nil || s.Entry.Block != s.Block {
				continue
			}
			if known, ok := leftmost[s.Block]; !ok || s.Entry.Index < known.Entry.Index {
				leftmost[s.Block] = s
			}
		}
		for _, test := range tests {
			if s, ok := leftmost[test.block]; ok && s.Entry.Index < test.filter.From && !test.leftOnly && p.isMeantToFilter(test, s) {
				p.report(test.term, p.quote(test.term)+" does not limit the rows of "+p.quote(s.Call)+".")
			}
		}
	},
}

// isMeantToFilter tells a test that was to limit a sum from one that only picks the row to join, such as a period's rate.
func (p *pass) isMeantToFilter(test onTest, s lineage.Sum) bool {
	joined := test.block.Relations[test.filter.From]
	if s.Rows.IsAbsent(joined) {
		return false
	}
	if !p.isRead(joined, test.filter) {
		return true
	}
	isOwn := func(c *suiteql.Column) bool { return p.Field(c).Relation == joined }
	isMeasured := slices.ContainsFunc(test.block.Aggregates, func(call *suiteql.Call) bool { return contains(call, isOwn) })
	return test.ofTime && (!isMeasured && !p.isRequired(joined) || len(s.RepeatedBy()) > 0)
}
