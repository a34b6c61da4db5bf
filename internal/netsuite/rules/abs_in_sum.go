package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var absInSum = Rule{
	Name: "abs-in-sum", Action: Warn,
	Summary:  "ABS on each amount or quantity inside a sum, where the rows can have both signs",
	Effect:   "Credit memos, returns and reversals lose their sign, so they are added instead of netted.",
	Advice:   "Sum the amounts with their signs, then negate the total or take ABS of it.",
	Wrong:    "SELECT SUM(ABS(tal.amount)) AS income FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Income'",
	Right:    "SELECT -SUM(tal.amount) AS income FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Income'",
	Evidence: dataModel,

	check: func(p *pass) { p.reportSums(losesSigns, "takes the absolute value of each row.") },
}

func losesSigns(s lineage.Sum) bool {
	if !s.Ops.Has(lineage.Unsigned) || s.Ops.Has(lineage.Summed) {
		return false
	}
	if s.AddsQuantity() {
		return addsReturns(s)
	}
	if !s.AddsAmount(s.Table()) {
		return false
	}
	isTotal := s.Table() == model.Transactions && model.Totals.Has(s.Name)
	if !isTotal && !s.Model().IsLedgerAmount(s.Name) || s.KeepsSignsApart() || s.LinesCancel() {
		return false
	}
	isByType := s.Rows.IsGrouped(s.Block, func(f suiteql.Field) bool { return model.TypeColumns.Has(f.Name) })
	types := s.Rows.PickedTypes(s.Origin)
	if types == nil {
		return !isByType && !isTotal // a total of every type has a rule of its own
	}
	return slices.ContainsFunc(types, func(t *model.TransactionType) bool {
		return t.Code == model.Journal || !isByType && t.Total != types[0].Total
	})
}

// addsReturns reports whether one total holds a type and the credits that take it back, with nothing to tell them apart.
func addsReturns(s lineage.Sum) bool {
	if s.KeepsSignsApart() || s.Ops.Has(lineage.Multiplied) || s.Rows.IsGrouped(s.Block, tellsType) || s.Holds(model.Document) {
		return false
	}
	codes := model.Names(s.Rows.Pick(s.Origin, model.Types).Values("type"))
	return slices.ContainsFunc(s.Rows.PickedTypes(s.Origin), func(t *model.TransactionType) bool { return codes.Has(t.ReducedBy) })
}
