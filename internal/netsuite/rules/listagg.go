package rules

var listagg = Rule{
	Name: "listagg", Action: Off,
	Summary:  "LISTAGG",
	Effect:   "NetSuite may reject it.",
	Advice:   "Fetch the rows and combine them afterwards.",
	Wrong:    "SELECT entity, LISTAGG(tranid, ', ') FROM transaction GROUP BY entity",
	Right:    "SELECT entity, tranid FROM transaction ORDER BY entity",
	Evidence: "Oracle lists LISTAGG as unsupported, yet public code uses it.",

	mootOnceRun: true,
	hintsAfter:  Rejected,
	scan: func(p *pass) {
		for i := range p.keywords("listagg") {
			if p.src.At(i + 1).Is("(") {
				p.report(p.src.At(i), "The query uses LISTAGG.")
			}
		}
	},
}
