package rules

var leftJoinOnFilter = Rule{
	Name: "left-join-on-filter", Action: Warn,
	Summary:  "A date, period or posting test of the left side in a LEFT JOIN's ON",
	Effect:   "It drops no row, so the result covers all time.",
	Advice:   "Move the test to WHERE.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction t LEFT JOIN customer c ON c.id = t.entity AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Right:    "SELECT COUNT(*) AS n FROM transaction t LEFT JOIN customer c ON c.id = t.entity WHERE t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD')",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, test := range periodTests(p) {
			if test.leftOnly {
				p.report(test.term, p.quote(test.term)+" tests only the left side of a LEFT JOIN.")
			}
		}
	},
}
