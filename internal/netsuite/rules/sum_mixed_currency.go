package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
)

var sumMixedCurrency = Rule{
	Name: "sum-mixed-currency", Action: Warn,
	Summary:  "Amounts in transaction currency summed across currencies",
	Effect:   "With more than one currency in the rows, the total is in no currency at all.",
	Advice:   "Group by the transaction's currency, filter on one, or convert with BUILTIN.CURRENCY_CONVERT.",
	Wrong:    "SELECT SUM(foreigntotal) AS total FROM transaction WHERE type = 'CustInvc'",
	Right:    "SELECT currency, SUM(foreigntotal) AS total FROM transaction WHERE type = 'CustInvc' GROUP BY currency",
	Evidence: dataModel,

	check: func(p *pass) {
		p.reportTotals(func(s lineage.Sum) bool {
			return s.Mixes(model.Currency) && s.Meaning().Unit == model.Foreign && !s.Ops.Has(lineage.Divisor)
		}, "adds amounts that are each in their transaction's currency.")
	},
}
