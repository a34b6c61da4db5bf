package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

var sumAcrossSubsidiaries = Rule{
	Name: "sum-across-subsidiaries", Action: Warn, NeedsCatalog: true,
	Summary:  "Amounts in base currency summed across subsidiaries whose base currencies differ",
	Effect:   "The total adds different currencies, and leaves out eliminations.",
	Advice:   "Group or partition by the subsidiary, filter on one, or use BUILTIN.CONSOLIDATE.",
	Wrong:    "SELECT SUM(tal.debit) AS debits FROM transactionaccountingline tal WHERE tal.posting = 'T' AND tal.accountingbook = 1",
	Right:    "SELECT tl.subsidiary, SUM(tal.debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tal.posting = 'T' AND tal.accountingbook = 1 GROUP BY tl.subsidiary",
	Evidence: dataModel,

	hazard: table.Subsidiaries,
	check: func(p *pass) {
		for _, s := range slices.Concat(p.Sums(), p.Windows()) {
			if s.Call.Over != nil && p.hasReported() || s.Ops.Has(lineage.Divisor|lineage.Resized) {
				continue
			}
			if s.Mixes(model.Subsidiary) && !s.PinsDocument() && p.Catalog.BaseCurrencies() > 1 {
				p.report(s.Call, p.quote(s.Call)+" adds amounts that are each in the base currency of "+s.SubsidiaryAt()+".")
			}
		}
	},
}
