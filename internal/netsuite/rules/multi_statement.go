package rules

import "nsx/internal/suiteql"

var multiStatement = Rule{
	Name: "multi-statement", Action: Deny, Hard: true,
	Summary:  "More than one statement",
	Effect:   "A call runs only one.",
	Advice:   "Send each in a call of its own.",
	Wrong:    "SELECT id FROM customer; SELECT id FROM vendor",
	Right:    "SELECT id FROM customer;",
	Evidence: connector,

	explainsSyntax: true,
	scan: func(p *pass) {
		if p.Analysis != nil {
			return
		}
		for i := p.firstWord(); i < len(p.src.Tokens); i++ {
			if next := p.src.At(i + 1); p.src.Tokens[i].Is(";") && (next.Kind == suiteql.Word || next.Is("(")) {
				p.report(next, "Another statement follows the semicolon.")
			}
		}
	},
}
