package rules

import (
	"slices"

	"nsx/internal/suiteql"
)

var selectStar = Rule{
	Name: "select-star", Action: Warn,
	Summary:  "Every column of a table in the result",
	Effect:   "NetSuite's tables are wide, so the result is slow and large.",
	Advice:   "Name the columns that you need.",
	Wrong:    "SELECT * FROM customer",
	Right:    "SELECT id, companyname FROM customer",
	Evidence: publicCode,

	mootOnceRun: true,
	check: func(p *pass) {
		if rows, capped := p.Root.Cap(); capped && rows <= 1 {
			return
		}
		for _, b := range p.Root.Branches {
			if rows, capped := b.Cap(); capped && rows <= 1 {
				continue
			}
			anyTable := slices.ContainsFunc(b.Relations, isWideTable)
			for _, item := range b.Items {
				star, ok := item.X.(*suiteql.Star)
				if ok && (star.Path == nil && anyTable || star.Path != nil && isWideTable(b.Lookup(star.Qualifier()))) {
					p.report(star, p.quote(star)+" selects every column.")
				}
			}
		}
	},
}

func isWideTable(r *suiteql.Relation) bool { return r != nil && r.Table != "" && r.Table != "dual" }
