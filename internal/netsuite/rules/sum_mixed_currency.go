package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var sumMixedCurrency = Rule{
	Name: "sum-mixed-currency", Action: Warn,
	Summary:  "Amounts in transaction currency summed across currencies",
	Effect:   "With more than one currency in the rows, the total is in no currency at all.",
	Advice:   "Group by the transaction's currency, filter on one, or convert with BUILTIN.CURRENCY_CONVERT.",
	Wrong:    "SELECT SUM(foreigntotal) AS total FROM transaction WHERE type = 'CustInvc'",
	Right:    "SELECT currency, SUM(foreigntotal) AS total FROM transaction WHERE type = 'CustInvc' GROUP BY currency",
	Evidence: dataModel,

	hazard: table.Currencies,
	check: func(p *pass) {
		p.reportTotals(func(s lineage.Sum) bool {
			return s.Mixes(model.Currency) && s.Meaning().Unit == model.Foreign && !s.Ops.Has(lineage.Divisor) && !p.isOfPartiesInOneCurrency(s)
		}, "adds amounts that are each in their transaction's currency.")
	},
}

// isOfPartiesInOneCurrency reports whether a subquery totals by customer or vendor, and the block round it keeps to those of one currency.
func (p *pass) isOfPartiesInOneCurrency(s lineage.Sum) bool {
	outer := s.Block.Parent
	if outer == nil || p.Rows(outer) == nil || !s.Rows.IsGrouped(s.Block, func(f suiteql.Field) bool { return f.Name == "entity" }) {
		return false
	}
	return slices.ContainsFunc(outer.Relations, func(party *suiteql.Relation) bool {
		_, pinned := p.Rows(outer).Pinned(party.Field("currency"))
		return pinned && model.Find(party.Table).Kind == model.Entity
	})
}
