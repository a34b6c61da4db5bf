package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var elseZero = Rule{
	Name: "else-zero", Action: Warn,
	Summary:  "COUNT or AVG of a CASE that gives 0 for the rows that it means to skip",
	Effect:   "Only NULL is skipped, so every row counts, the zeros too.",
	Advice:   "Drop the ELSE 0, or count with SUM.",
	Wrong:    "SELECT COUNT(CASE WHEN type = 'CustInvc' THEN 1 ELSE 0 END) AS n FROM transaction",
	Right:    "SELECT COUNT(CASE WHEN type = 'CustInvc' THEN 1 END) AS n FROM transaction",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for b, call := range each[*suiteql.Call](p) {
			if call.Name != "count" && call.Name != "avg" || len(call.Args) != 1 {
				continue
			}
			var otherwise suiteql.Expr
			switch x := p.Defined(call.Args[0]).(type) {
			case *suiteql.Case:
				if !slices.ContainsFunc(x.Whens, func(when *suiteql.When) bool { return isNull(when.Result) }) {
					otherwise = x.Else
				}
			case *suiteql.Call:
				if x.Name == "decode" && len(x.Args) == 4 && !isNull(x.Args[2]) {
					otherwise = x.Args[3]
				}
			}
			// The average of 1 and 0 is a share, and is meant.
			if n, fixed := suiteql.NumberOf(otherwise); fixed && n == 0 && (call.Name == "count" || len(p.values(b, call)) > 0) {
				p.report(call, p.quote(call)+" has ELSE 0.")
			}
		}
	},
}
