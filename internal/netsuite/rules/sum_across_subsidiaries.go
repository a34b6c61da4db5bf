package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
)

var sumAcrossSubsidiaries = Rule{
	Name: "sum-across-subsidiaries", Action: Warn, NeedsCatalog: true,
	Summary:  "Ledger amounts summed across subsidiaries whose base currencies differ",
	Effect:   "The total adds different currencies, and leaves out eliminations.",
	Advice:   "Group by or filter on transactionline.subsidiary, or use BUILTIN.CONSOLIDATE.",
	Wrong:    "SELECT SUM(tal.debit) AS debits FROM transactionaccountingline tal WHERE tal.posting = 'T' AND tal.accountingbook = 1",
	Right:    "SELECT tl.subsidiary, SUM(tal.debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tal.posting = 'T' AND tal.accountingbook = 1 GROUP BY tl.subsidiary",
	Evidence: dataModel,

	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool {
			return s.AddsAmount(model.AccountingLines) && !s.Ops.Has(lineage.Consolidated) &&
				!s.Holds(model.Subsidiary) && !s.PinsDocument() && p.Catalog.BaseCurrencies() > 1
		}, "adds amounts that are each in their subsidiary's base currency.")
	},
}
