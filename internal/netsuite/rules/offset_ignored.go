package rules

import (
	"strings"

	"nsx/internal/suiteql"
)

var offsetIgnored = Rule{
	Name: "offset-ignored", Action: Deny, Hard: true,
	Summary:  "OFFSET above 0",
	Effect:   "NetSuite ignores OFFSET and returns the first page again, so rows are counted twice and others never.",
	Advice:   "Page with pageIndex, or with id > the last id seen.",
	Wrong:    "SELECT id FROM customer ORDER BY id OFFSET 10 ROWS FETCH NEXT 10 ROWS ONLY",
	Right:    "SELECT id FROM customer WHERE id > 1010 ORDER BY id FETCH FIRST 10 ROWS ONLY",
	Evidence: liveReports,

	check: func(p *pass) {
		for _, q := range p.Queries {
			if q.Offset == nil {
				continue
			}
			if n, fixed := suiteql.NumberOf(q.Offset.Count); !fixed {
				p.suspect(q.Offset, "The offset "+p.quote(q.Offset.Count)+" may be above 0.")
			} else if n > 0 {
				p.report(q.Offset, "The query asks to skip "+p.quote(q.Offset.Count)+choose(n == 1, " row.", " rows."))
			}
		}
	},
	scan: func(p *pass) {
		for i := range p.keywords("offset") {
			if count := p.src.At(i + 1); count.Kind == suiteql.NumberToken && strings.Trim(count.Text, "0.") != "" {
				p.report(p.src.At(i), "The query asks to skip "+p.quote(count)+choose(count.Text == "1", " row.", " rows."))
			}
		}
	},
}
