package rules

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var periodIDArithmetic = Rule{
	Name: "period-id-arithmetic", Action: Warn,
	Summary:  "Another period found by adding to or subtracting from a period's id",
	Effect:   "Quarters and years have ids too, so those of months are not consecutive and the wrong period is read.",
	Advice:   "Go by accountingperiod.startdate, with ADD_MONTHS or LAG.",
	Wrong:    "SELECT p.periodname, q.periodname AS earlier FROM accountingperiod p JOIN accountingperiod q ON q.id = p.id - 1",
	Right:    "SELECT p.periodname, q.periodname AS earlier FROM accountingperiod p JOIN accountingperiod q ON q.startdate = ADD_MONTHS(p.startdate, -1) AND q.isposting = 'T'",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, x := range each[*suiteql.Arith](p) {
			if n, fixed := suiteql.NumberOf(x.Terms[1]); !fixed || n == 0 || x.Ops[0] != "-" && x.Ops[0] != "+" {
				continue
			}
			origins := p.Origins(x.Terms[0])
			if len(origins) == 1 && origins[0].Model().Reference(origins[0].Name).To == model.Periods && origins[0].KeepsValue() {
				p.report(x, p.quote(x)+" counts in period ids.")
			}
		}
	},
}
