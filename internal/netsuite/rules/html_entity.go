package rules

import (
	"html"
	"strings"

	"nsx/internal/suiteql"
)

var htmlEntity = Rule{
	Name: "html-entity", Action: Deny, Hard: true,
	Summary:  "An HTML entity outside a string",
	Effect:   "NetSuite does not decode it, so the query fails.",
	Advice:   "Write the character itself.",
	Wrong:    "SELECT id FROM customer WHERE creditlimit &gt; 5000",
	Right:    "SELECT id FROM customer WHERE creditlimit > 5000",
	Evidence: oracleSQL,

	explainsSyntax: true,
	scan: func(p *pass) {
		for _, t := range p.src.Tokens {
			if t.Kind != suiteql.Entity {
				continue
			}
			name := t.Text[1:]
			for len(name) > len("amp;") && strings.EqualFold(name[:len("amp;")], "amp;") {
				name = name[len("amp;"):]
			}
			// Anything else, such as &id; is a placeholder before a semicolon.
			if plain := html.UnescapeString("&" + name); !strings.HasSuffix(plain, ";") || plain == ";" {
				p.report(t, p.quote(t)+" is an HTML entity.", replace(t, plain))
			}
		}
	},
}
