package rules

var rownumOverSorted = Rule{
	Name: "rownum-over-sorted", Action: Warn,
	Summary:  "A ROWNUM filter over a subquery that only sorts",
	Effect:   "If NetSuite applies it before the sort, these are not the top rows.",
	Advice:   "Put FETCH FIRST n ROWS ONLY inside the subquery.",
	Wrong:    "SELECT * FROM (SELECT tranid FROM transaction ORDER BY trandate DESC) WHERE ROWNUM <= 5",
	Right:    "SELECT * FROM (SELECT tranid FROM transaction ORDER BY trandate DESC FETCH FIRST 5 ROWS ONLY)",
	Evidence: unconfirmed,

	check: func(p *pass) {
		for r := range rownumFilters(p) {
			if under := p.under(r.block); under.sorted && !under.aggregated {
				p.report(r.term, p.quote(r.term)+" stands over a sorted subquery.", r.fetchInside(p)...)
			}
		}
	},
}
