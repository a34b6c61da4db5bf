package rules

import (
	"maps"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
)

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
					} else if ok && p.excludesNothing(chain) {
						p.report(chain, p.quote(chain)+" is always true, since no value equals both; write AND, or NOT IN.")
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
	return chain.Op == "or" && bareAnd && (single || sidesDiffer(chain))
}

// sidesDiffer reports whether the outer sides of an OR, both without brackets, test different columns, as when only one kept the dates.
func sidesDiffer(chain *suiteql.Logical) bool {
	columns := func(x suiteql.Expr) map[string]bool {
		names := map[string]bool{}
		contains(x, func(c *suiteql.Column) bool {
			names[c.Name.Name] = true
			return false
		})
		return names
	}
	first, last := columns(chain.Terms[0]), columns(chain.Terms[len(chain.Terms)-1])
	_, firstIsBare := chain.Terms[0].(*suiteql.Logical)
	_, lastIsBare := chain.Terms[len(chain.Terms)-1].(*suiteql.Logical)
	return firstIsBare && lastIsBare && !maps.Equal(first, last)
}

// excludesNothing recognises x <> 1 OR x <> 2.
func (p *pass) excludesNothing(chain *suiteql.Logical) bool {
	first, second := as[*suiteql.Column](lineage.Excluded(chain.Terms[0])), as[*suiteql.Column](lineage.Excluded(chain.Terms[1]))
	return chain.Op == "or" && first != nil && second != nil && p.Field(first) == p.Field(second)
}
