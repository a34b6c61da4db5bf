package rules

var rownumBeforeAggregate = Rule{
	Name: "rownum-before-aggregate", Action: Deny,
	Summary:  "An aggregate over a subquery that is capped but not sorted",
	Effect:   "The totals cover an arbitrary part of the rows, and come out too small.",
	Advice:   "Take the cap out of the subquery and put it last, or sort the subquery if you mean its top rows.",
	Wrong:    "SELECT COUNT(*) AS n FROM (SELECT id FROM transaction WHERE type = 'CustInvc' FETCH FIRST 1000 ROWS ONLY)",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'CustInvc'",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, b := range p.Blocks {
			if !b.Aggregated() {
				continue
			}
			if sample := p.under(b).sample; sample != nil {
				p.report(sample, p.quote(sample)+" cuts the rows that an outer block aggregates.")
			}
		}
	},
}
