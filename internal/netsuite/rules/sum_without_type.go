package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var sumWithoutType = Rule{
	Name: "sum-without-type", Action: Warn,
	Summary:  "Transaction totals summed with no test of their type",
	Effect:   "An order, its invoice and the payment all count, so one sale is in the total several times.",
	Advice:   "Filter on or group by type.",
	Wrong:    "SELECT SUM(foreigntotal) AS total FROM transaction WHERE currency = 1",
	Right:    "SELECT SUM(foreigntotal) AS total FROM transaction WHERE currency = 1 AND type = 'CustInvc'",
	Evidence: publicCode,

	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool {
			total := s.AddsAmount(model.Transactions) && model.Totals.Has(s.Name)
			return total && !s.Ops.Has(lineage.Summed|lineage.Divisor) && !s.Holds(model.Document) && !s.Tests(func(f suiteql.Field) bool {
				return (f.Name == "type" || f.Name == "recordtype" || f.Name == "abbrevtype") && (f.Table() == model.Transactions || f.Table() == "")
			})
		}, "adds transactions of every type.")
	},
}
