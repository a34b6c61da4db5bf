package rules

import (
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var datetimeDayBound = Rule{
	Name: "datetime-day-bound", Action: Warn,
	Summary:  "A timestamp column bounded by a day without a time",
	Effect:   "The bound is midnight at the start of that day, so the rest of the day is left out.",
	Advice:   "Test for < the next day, or compare TRUNC of the column.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE createddate <= TO_DATE('2026-03-31', 'YYYY-MM-DD')",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE createddate < TO_DATE('2026-04-01', 'YYYY-MM-DD')",
	Evidence: unconfirmed,

	check: func(p *pass) {
		for _, c := range p.compared() {
			f := c.field
			timed := model.Timestamps.Has(f.Name) && (f.Relation == nil || f.Table() != "")
			if timed && (c.op == "=" || c.op == "<=") && isWholeDay(c.value) {
				p.report(c.value, p.quote(c.subject)+" has a time of day, and "+p.quote(c.value)+" has none.")
			}
		}
	},
}

func isWholeDay(x suiteql.Expr) bool {
	call := as[*suiteql.Call](x)
	if call == nil || call.Name != "to_date" || len(call.Args) == 0 {
		return false
	}
	// The format tells, or else the value.
	text, ok := textOf(call.Args[min(1, len(call.Args)-1)])
	return ok && !strings.Contains(text, ":") && !strings.Contains(strings.ToUpper(text), "HH")
}
