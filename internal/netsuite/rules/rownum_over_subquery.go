package rules

var rownumOverSubquery = Rule{
	Name: "rownum-over-subquery", Action: Deny,
	Summary:  "A ROWNUM filter over a subquery that aggregates",
	Effect:   "NetSuite can apply it before the grouping, so the totals come out too small.",
	Advice:   "Put FETCH FIRST n ROWS ONLY inside the subquery.",
	Wrong:    "SELECT * FROM (SELECT entity, COUNT(*) AS n FROM transaction WHERE type = 'CustInvc' GROUP BY entity ORDER BY COUNT(*) DESC) WHERE ROWNUM <= 5",
	Right:    "SELECT * FROM (SELECT entity, COUNT(*) AS n FROM transaction WHERE type = 'CustInvc' GROUP BY entity ORDER BY COUNT(*) DESC FETCH FIRST 5 ROWS ONLY)",
	Evidence: "A test on one live account, reported by a third party.",

	check: func(p *pass) {
		for r := range rownumFilters(p) {
			under := p.under(r.block)
			if !under.aggregated {
				continue
			}
			edits := r.fetchInside(p)
			if edits == nil && !under.sorted && !r.block.Aggregated() {
				edits = r.fetchLast(p)
			}
			p.report(r.term, p.quote(r.term)+" stands over a subquery that aggregates.", edits...)
		}
	},
}
