package rules

import (
	"strings"

	"nsx/internal/suiteql"
)

var rownumGreaterThan = Rule{
	Name: "rownum-greater-than", Action: Deny, Hard: true,
	Summary:  "A ROWNUM filter that the first row fails",
	Effect:   "ROWNUM only advances when a row passes, so the result is always empty.",
	Advice:   "Page with pageIndex, or with id > the last id seen.",
	Wrong:    "SELECT id FROM customer WHERE ROWNUM > 10",
	Right:    "SELECT id FROM customer WHERE id > 1010 ORDER BY id",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for r := range rownumFilters(p) {
			for _, term := range terms(r.block) {
				if rejectsFirstRow(term) {
					p.report(term, "Row 1 fails "+p.quote(term)+".")
				}
			}
		}
	},
}

func rejectsFirstRow(term suiteql.Expr) bool {
	switch term := term.(type) {
	case *suiteql.Compare:
		_, op, other, faces := term.Facing(suiteql.IsRownum)
		n, fixed := suiteql.NumberOf(other)
		passes := n == 1 && strings.Contains(op, "=") || 1 < n && strings.Contains(op, "<") || 1 > n && strings.Contains(op, ">")
		return faces && fixed && !passes && !strings.HasPrefix(op, "is ")
	case *suiteql.Between:
		low, lowFixed := suiteql.NumberOf(term.Low)
		high, highFixed := suiteql.NumberOf(term.High)
		outside := lowFixed && low > 1 || highFixed && high < 1
		return suiteql.IsRownum(term.X) && (!term.Not && outside || term.Not && lowFixed && highFixed && !outside)
	case *suiteql.In:
		if !suiteql.IsRownum(term.X) || term.Query != nil {
			return false
		}
		listed, unknown := false, false
		for _, item := range term.List {
			n, fixed := suiteql.NumberOf(item)
			listed, unknown = listed || fixed && n == 1, unknown || !fixed
		}
		return term.Not && listed || !term.Not && !listed && !unknown
	}
	return false
}
