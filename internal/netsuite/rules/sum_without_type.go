package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var sumWithoutType = Rule{
	Name: "sum-without-type", Action: Warn,
	Summary:  "Totals or lines summed with no test of their type, or an order summed with its invoice",
	Effect:   "An order, its invoice and the payment all count, so one sale is in the total several times.",
	Advice:   "Filter to the types of one stage, or group by type.",
	Wrong:    "SELECT SUM(foreigntotal) AS total FROM transaction WHERE currency = 1",
	Right:    "SELECT SUM(foreigntotal) AS total FROM transaction WHERE currency = 1 AND type = 'CustInvc'",
	Evidence: publicCode,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			isTotal := s.AddsAmount(model.Transactions) && model.Totals.Has(s.Name)
			isQuantity := s.AddsQuantity() && (slices.ContainsFunc(s.Rows.Types(s.Origin), isOrder) || picksOnlyItems(s))
			if !isTotal && !isQuantity && !s.AddsAmount(model.Lines) || s.Ops.Has(lineage.Summed|lineage.Divisor) || s.Holds(model.Document) {
				continue
			}
			if !s.Tests(tellsType) && (isTotal || !s.Tests(keepsOrdersOut) && !s.LinesCancel()) {
				p.report(s.Call, p.quote(s.Call)+" adds transactions of every type, non-posting orders too.")
			} else if earlier, later := stages(s, isTotal); earlier != "" && !s.Rows.IsGrouped(s.Block, tellsType) {
				p.report(s.Call, p.quote(s.Call)+" adds "+earlier+" and the "+later+" made from it, so the same deal counts twice.")
			}
		}
	},
}

// picksOnlyItems reports whether a sum is of some items, and nothing but a type or posting could choose among their documents.
func picksOnlyItems(s lineage.Sum) bool {
	isItem := func(f suiteql.Field) bool { return f.Name == "item" || f.Table() == "item" }
	isLink := func(rel *suiteql.Relation) bool { return model.Find(rel.Table).Kind == model.Link }
	return !s.Tests(tellsType) && s.Rows.Filters(s.Origin, isItem) != nil && !slices.ContainsFunc(s.Rows.Tables, isLink) &&
		!s.Rows.IsFiltered(s.Origin, "transaction", "tranid", "isinventoryaffecting")
}

func tellsType(f suiteql.Field) bool {
	return model.TypeColumns.Has(f.Name) && (f.Table() == model.Transactions || f.Table() == "")
}

func isOrder(code string) bool {
	t, _ := model.FindType(code)
	return t.NeverPosts
}

func keepsOrdersOut(f suiteql.Field) bool {
	return slices.Contains([]string{"posting", "account", "expenseaccount", "accttype", "acctnumber", "createdfrom"}, f.Name)
}

// stages returns two of a sum's types of which one becomes the other. Among lines, only an order doubles another type.
func stages(s lineage.Sum, isTotal bool) (earlier, later string) {
	pick := s.Rows.Pick(s.Origin, model.Types)
	// An order that is picked by its status, as unbilled, has not become an invoice yet.
	if !pick.Tested || !pick.Sure || s.Rows.IsFiltered(s.Origin, "status") || !isTotal && s.Rows.Pick(s.Origin, model.Accounts).Tested {
		return "", ""
	}
	codes := pick.Values("type")
	for _, code := range codes {
		t, _ := model.FindType(code)
		if at := slices.IndexFunc(t.Becomes, model.Names(codes).Has); at >= 0 && (isTotal || t.NeverPosts) {
			return code, t.Becomes[at]
		}
	}
	return "", ""
}
