package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var rownumOverSorted = Rule{
	Name: "rownum-over-sorted", Action: Warn,
	Summary:  "A ROWNUM filter over a subquery that sorts and tests a status",
	Effect:   "NetSuite has been seen to drop that test under such a wrapper.",
	Advice:   "Put FETCH FIRST n ROWS ONLY inside the subquery.",
	Wrong:    "SELECT * FROM (SELECT tranid FROM transaction WHERE BUILTIN.CF(status) = 'CustInvc:A' ORDER BY trandate DESC) WHERE ROWNUM <= 5",
	Right:    "SELECT * FROM (SELECT tranid FROM transaction WHERE BUILTIN.CF(status) = 'CustInvc:A' ORDER BY trandate DESC FETCH FIRST 5 ROWS ONLY)",
	Evidence: "One report from a live account. Any other sorted subquery is Oracle's usual way to the top rows, and is reported only if a setting names the rule.",

	check: func(p *pass) {
		for r := range rownumFilters(p) {
			if under := p.under(r.block); under.sorted && !under.aggregated && (p.Actions[p.rule.Name] != "" || p.testsStatus()) {
				p.report(r.term, p.quote(r.term)+" stands over a sorted subquery.", r.fetchInside(p)...)
			}
		}
	},
}

func (p *pass) testsStatus() bool {
	return p.Spend(len(p.compared())) && slices.ContainsFunc(p.compared(), func(c comparison) bool {
		return contains(c.subject, func(column *suiteql.Column) bool { return column.Name.Name == "status" })
	})
}
