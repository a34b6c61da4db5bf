package rules

import (
	"cmp"
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var monthWithoutYear = Rule{
	Name: "month-without-year", Action: Warn,
	Summary:  "A total for a month or a quarter that names no year",
	Effect:   "It adds up that month of every year.",
	Advice:   "Test the year as well, or a range of dates.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE EXTRACT(MONTH FROM trandate) = 11",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE TO_CHAR(trandate, 'YYYY-MM') = '2026-11'",
	Evidence: oracleSQL,

	check: func(p *pass) {
		if !p.namesMonth() {
			return
		}
		for _, v := range p.figures() {
			if !v.isTotal || p.hasReported() {
				continue
			}
			span, month, byYear := v.rows.Span(v.Origin), suiteql.Expr(nil), false
			for _, key := range v.block.GroupKeys() {
				text := p.DateTextOf(key)
				if text.LacksYear() {
					month = key
				} else {
					byYear = byYear || text.Name != "" || contains(key, func(c *suiteql.Column) bool { return isTimeColumn(p.Base(c).Name) })
				}
			}
			month = cmp.Or(span.Month, month)
			if month != nil && !span.Starts && !byYear {
				p.report(month, p.quote(month)+" tells the month, without a year.")
			}
		}
	},
}

// namesMonth spares most queries the work of finding each total's dates.
func (p *pass) namesMonth() bool {
	for _, x := range each[suiteql.Expr](p) {
		switch x := x.(type) {
		case *suiteql.Like:
			if p.DateTextOf(x.X).Name != "" {
				return true
			}
		case *suiteql.Call, *suiteql.Extract:
			if p.DateTextOf(x).LacksYear() {
				return true
			}
		}
	}
	return false
}

func isTimeColumn(name string) bool { return model.IsDate(name) || strings.Contains(name, "period") }
