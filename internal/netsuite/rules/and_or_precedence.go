package rules

import "nsx/internal/suiteql"

var andOrPrecedence = Rule{
	Name: "and-or-precedence", Action: Warn,
	Summary:  "AND and OR mixed in a filter without brackets",
	Effect:   "AND binds first, so one side of the OR escapes the other tests and adds rows.",
	Advice:   "Bracket the part that belongs together.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'CustInvc' OR type = 'CustCred' AND currency = 1",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE (type = 'CustInvc' OR type = 'CustCred') AND currency = 1",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, b := range p.Blocks {
			for _, f := range b.Filters {
				suiteql.WalkBlock(f.X, func(n suiteql.Node) bool {
					if chain, ok := n.(*suiteql.Logical); ok && mixesOperators(chain) {
						p.report(chain, p.quote(chain)+" mixes AND with OR.")
					}
					return true
				})
			}
		}
	},
}

func mixesOperators(chain *suiteql.Logical) bool {
	var bareAnd, single bool
	for _, term := range chain.Terms {
		_, bare := term.(*suiteql.Logical)
		inner := as[*suiteql.Logical](term)
		bareAnd, single = bareAnd || bare, single || inner == nil || inner.Op == "or"
	}
	return chain.Op == "or" && bareAnd && single
}
