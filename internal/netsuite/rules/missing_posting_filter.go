package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var missingPostingFilter = Rule{
	Name: "missing-posting-filter", Action: Warn,
	Summary:  "Ledger amounts summed with no test of posting",
	Effect:   "Orders and other non-posting transactions are in the total, so it does not tie to the ledger.",
	Advice:   "Add posting = 'T'.",
	Wrong:    "SELECT SUM(debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.accountingbook = 1",
	Right:    "SELECT SUM(debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.accountingbook = 1 AND tal.posting = 'T'",
	Evidence: dataModel,

	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool {
			return s.Table() == model.AccountingLines && sumIgnores(s, "posting") && !s.PinsDocument() && !picksByState(s)
		}, "adds posting and non-posting lines.")
	},
}

// picksByState reports whether a query chooses its documents by status, or takes only orders.
// It may then mean those that do not post, and the advice would make its total zero.
func picksByState(s lineage.Sum) bool {
	types := s.Rows.PickedTypes(s.Origin)
	onlyOrders := len(types) > 0 && !slices.ContainsFunc(types, func(t *model.TransactionType) bool { return !t.NeverPosts })
	return onlyOrders || s.Rows.IsFiltered(s.Origin, "status", "approvalstatus")
}

// sumIgnores reports whether amounts are first summed here, with no test of a column.
func sumIgnores(s lineage.Sum, column string) bool {
	if _, pinned := s.Rows.Pinned(s.Relation.Field(column)); pinned {
		return false // as in nearly every query, so it must be quick
	}
	return s.AddsAmount(s.Table()) && !s.Ops.Has(lineage.Summed) && !s.Tests(func(f suiteql.Field) bool { return f.Name == column })
}
