package rules

import (
	"nsx/internal/suiteql"
)

var alwaysTrue = Rule{
	Name: "always-true", Action: Warn,
	Summary:  "Two exclusions of one column joined by OR",
	Effect:   "Every value differs from one of the two, so nothing is left out.",
	Advice:   "Join them by AND, or write NOT IN.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type <> 'SalesOrd' OR type <> 'PurchOrd'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type <> 'SalesOrd' AND type <> 'PurchOrd'",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, either := range each[*suiteql.Logical](p) {
			for i := 1; either.Op == "or" && i < len(either.Terms); i++ {
				one, other := as[*suiteql.Compare](either.Terms[i-1]), as[*suiteql.Compare](either.Terms[i])
				if excludesValue(one) && excludesValue(other) && literalText(one.Right) != literalText(other.Right) && p.isAlike(one.Left, other.Left) {
					p.report(either, p.quote(either)+" is always true.")
				}
			}
		}
	},
}

func excludesValue(c *suiteql.Compare) bool {
	return c != nil && c.Op == "<>" && literalText(c.Right) != ""
}
