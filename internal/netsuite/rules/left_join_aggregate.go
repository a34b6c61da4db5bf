package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
)

var leftJoinAggregate = Rule{
	Name: "left-join-aggregate", Action: Warn,
	Summary:  "A date, period or posting test in a LEFT JOIN, with the left side summed",
	Effect:   "A LEFT JOIN keeps every row on its left, so the figure covers all time, or repeats rows.",
	Advice:   "Use an inner join, or filter in a subquery before joining.",
	Wrong:    "SELECT SUM(tl.quantity) AS units FROM transactionline tl LEFT JOIN transaction t ON t.id = tl.transaction AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Right:    "SELECT SUM(tl.quantity) AS units FROM transactionline tl JOIN transaction t ON t.id = tl.transaction AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Evidence: oracleSQL,

	check: func(p *pass) {
		tests := periodTests(p)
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
			if s, ok := leftmost[test.block]; ok && s.Entry.Index < test.filter.From {
				p.report(test.term, p.quote(test.term)+" does not limit the rows of "+p.quote(s.Call)+".")
			}
		}
	},
}
