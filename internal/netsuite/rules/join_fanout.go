package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var joinFanout = Rule{
	Name: "join-fanout", Action: Warn,
	Summary:  "A sum with a table or subquery joined on less than its key",
	Effect:   "Each amount is repeated for every row that it meets, so it counts more than once.",
	Advice:   "Join on, or filter to one value of, the missing column. Otherwise total each side in a subquery, at the grain of the join.",
	Wrong:    "SELECT SUM(c.creditlimit) AS limits FROM customer c JOIN transaction t ON t.entity = c.id WHERE c.currency = 1 AND t.type = 'CustInvc'",
	Right:    "SELECT SUM(c.creditlimit) AS limits FROM customer c WHERE c.currency = 1 AND EXISTS (SELECT 1 FROM transaction t WHERE t.entity = c.id AND t.type = 'CustInvc')",
	Evidence: dataModel,

	hazard: table.Repeated,
	check: func(p *pass) {
		type source struct {
			block *suiteql.Block
			table *suiteql.Relation
		}
		seen := make(map[source]bool, 8)
		for _, s := range p.sumsOfJoinedRows() {
			if s.Call.Name == "count" || s.Call.Distinct || !isFigure(s.Origin) || s.Ops.Has(lineage.Multiplied|lineage.Divided|lineage.Divisor) || seen[source{s.Block, s.Relation}] {
				continue
			}
			seen[source{s.Block, s.Relation}] = true
			// The rules about documents and budgets have spoken of their own joins.
			if loose := s.LooseJoin(); loose.Relation != nil && !s.Rows.JoinsBudgetToLedger(s.Block) && !p.isReported(s.Call, &headerAmountFanout, &budgetFanout) {
				name := choose(loose.Alias.Name == "", "a subquery", p.quote(loose.Alias))
				p.report(s.Call, p.quote(s.Call)+" is joined to "+name+", which has a row for each value of "+table.Line(loose.Missing, 2*quoteWidth)+".")
			}
		}
	},
}
