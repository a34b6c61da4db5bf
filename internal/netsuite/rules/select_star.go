package rules

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// fewRows is a sample, which is how to see a table's columns.
const fewRows = 10

var selectStar = Rule{
	Name: "select-star", Action: Warn,
	Summary:  "Every column of many rows in the result",
	Effect:   "NetSuite's tables are wide, so the result is slow and large.",
	Advice:   "Name the columns that you need.",
	Wrong:    "SELECT * FROM customer",
	Right:    "SELECT id, companyname FROM customer",
	Evidence: publicCode,

	mootOnceRun: true,
	check: func(p *pass) {
		if rows, capped := p.Root.Cap(); capped && rows <= fewRows {
			return
		}
		for _, b := range p.Root.Branches {
			if rows, capped := b.Cap(); capped && rows <= fewRows {
				continue
			}
			isLarge := func(r *suiteql.Relation) bool { return p.hasManyRows(b, r) }
			anyTable := slices.ContainsFunc(b.Relations, isLarge)
			for _, item := range b.Items {
				star, ok := item.X.(*suiteql.Star)
				if ok && (star.Path == nil && anyTable || star.Path != nil && isLarge(b.Lookup(star.Qualifier()))) {
					p.report(star, p.quote(star)+" selects every column.")
				}
			}
		}
	},
}

// hasManyRows rules out the short lists of an account's setup, and a record that is picked by its id.
func (p *pass) hasManyRows(b *suiteql.Block, r *suiteql.Relation) bool {
	if r == nil || slices.Contains([]string{"", "dual", model.Subsidiaries, model.Currencies, model.Books, model.Categories}, r.Table) {
		return false
	}
	rows := p.Rows(b)
	if rows == nil || r.Table == model.Lines {
		return true
	}
	_, isOne := rows.Pinned(r.Field("id"))
	return !isOne
}
