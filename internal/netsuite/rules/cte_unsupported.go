package rules

var cteUnsupported = Rule{
	Name: "cte-unsupported", Action: Off,
	Summary:  "A WITH clause",
	Effect:   "Some ways into NetSuite reject it.",
	Advice:   "Move each part into a subquery.",
	Wrong:    "WITH active AS (SELECT id FROM customer WHERE isinactive = 'F') SELECT id FROM active",
	Right:    "SELECT id FROM (SELECT id FROM customer WHERE isinactive = 'F') active",
	Evidence: "Oracle lists WITH as unsupported, yet uses it in its own examples, and third parties report that it works.",

	mootOnceRun: true,
	hintsAfter:  Rejected,
	check: func(p *pass) {
		for _, q := range p.Queries {
			if q.With != nil {
				p.report(p.src.At(p.src.Index(q.Start)), "The query uses WITH.")
			}
		}
	},
	scan: func(p *pass) {
		if t := p.src.At(p.firstWord()); t.Is("with") {
			p.report(t, "The query uses WITH.")
		}
	},
}
