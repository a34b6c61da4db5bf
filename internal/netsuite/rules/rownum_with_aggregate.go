package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var rownumWithAggregate = Rule{
	Name: "rownum-with-aggregate", Action: Deny, Hard: true,
	Summary:  "A ROWNUM filter in a block that groups or aggregates",
	Effect:   "Every total and count covers only the first rows read, and comes out too small.",
	Advice:   "Cap the result with FETCH FIRST n ROWS ONLY, which applies after grouping.",
	Wrong:    "SELECT currency, SUM(foreigntotal) AS total FROM transaction WHERE type = 'CustInvc' AND ROWNUM <= 100 GROUP BY currency",
	Right:    "SELECT currency, SUM(foreigntotal) AS total FROM transaction WHERE type = 'CustInvc' GROUP BY currency FETCH FIRST 100 ROWS ONLY",
	Evidence: liveReports,

	check: func(p *pass) {
		for r := range rownumFilters(p) {
			b := r.block
			if !b.Aggregated() || r.testsExistence() {
				continue
			}
			what := "they are grouped"
			if len(b.Aggregates) > 0 {
				what = p.quote(b.Aggregates[0]) + " is computed"
			}
			p.report(r.term, p.quote(r.term)+" cuts the rows before "+what+".", r.capAfterAggregate(p)...)
		}
	},
}

func (r rownumFilter) testsExistence() bool {
	oneRow := false
	for _, term := range terms(r.block) {
		rows, ok := suiteql.RownumLimit(term)
		oneRow = oneRow || ok && rows == 1
	}
	return oneRow && r.block.GroupBy == nil && !slices.ContainsFunc(r.block.Aggregates, func(c *suiteql.Call) bool { return c.Name != "count" })
}

func (r rownumFilter) capAfterAggregate(p *pass) []edit {
	if p.under(r.block).sorted { // a total of the top n
		return r.fetchInside(p)
	}
	if r.block.GroupBy != nil {
		return r.fetchLast(p)
	}
	_, caps := suiteql.RownumLimit(r.term)
	if drop, ok := p.dropTerm(r.filter, r.term); ok && caps {
		return []edit{drop}
	}
	return nil
}
