package rules

import "nsx/internal/suiteql"

var orderByAliasGroupBy = Rule{
	Name: "order-by-alias-group-by", Action: Off,
	Summary:  "A grouped query sorted by the alias of an expression",
	Effect:   "NetSuite has been seen to reject this.",
	Advice:   "Repeat the expression in ORDER BY.",
	Wrong:    "SELECT type, COUNT(*) AS n FROM transaction GROUP BY type ORDER BY n",
	Right:    "SELECT type, COUNT(*) AS n FROM transaction GROUP BY type ORDER BY COUNT(*)",
	Evidence: "One reported failure, against many public queries that do it.",

	mootOnceRun: true,
	hintsAfter:  Rejected,
	check: func(p *pass) {
		for _, b := range p.Blocks {
			if b.GroupBy == nil {
				continue
			}
			computed := map[string]bool{}
			for _, item := range b.Items {
				computed[item.Alias.Name] = as[*suiteql.Column](item.X) == nil
			}
			for _, q := range b.Tails {
				for _, key := range q.OrderBy {
					if c := as[*suiteql.Column](key.X); c != nil && c.Path == nil && computed[c.Name.Name] {
						p.report(c, "ORDER BY names the alias "+p.quote(c)+".")
					}
				}
			}
		}
	},
}
