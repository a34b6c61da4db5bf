package rules

import (
	"cmp"
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var unlikeCurrencies = Rule{
	Name: "unlike-currencies", Action: Warn,
	Summary:  "Amounts in different currencies added, subtracted, divided, compared or ranked",
	Effect:   "The figure mixes currencies, so it is in none.",
	Advice:   "Bring both sides into one currency: foreign columns with each other, base columns with each other, and one subsidiary on both sides.",
	Wrong:    "SELECT SUM(total - foreignamountpaid) AS unpaid FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'CustInvc' AND t.currency = 3 AND tl.subsidiary = 2",
	Right:    "SELECT SUM(foreigntotal - foreignamountpaid) AS unpaid FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'CustInvc' AND t.currency = 3 AND tl.subsidiary = 2",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, m := range p.meetings() {
			if left, right, clash := p.clash(m); clash {
				p.report(m.at, p.quote(m.at)+" brings together "+left+" and "+right+", which are different currencies.")
			}
		}
		if p.Catalog != nil {
			p.checkRanksOfCurrencies()
		}
	},
}

// checkRanksOfCurrencies reports the largest of amounts that are not in one currency. Their sums have rules of their own.
func (p *pass) checkRanksOfCurrencies() {
	check := func(b *suiteql.Block, at suiteql.Node, x suiteql.Expr) {
		for _, v := range p.values(b, x) {
			if v.Model().Kind == model.Ledger && !v.Ops.Has(lineage.Summed|lineage.Divided|lineage.Divisor) && v.rows.MixesCurrencies(b, v.Origin) {
				p.report(at, p.quote(at)+" ranks amounts across different currencies.")
			}
		}
	}
	for _, b := range p.Root.Branches {
		for _, q := range b.Tails {
			if _, capped := b.Cap(); capped && len(q.OrderBy) > 0 {
				check(b, q.OrderBy[0], b.ItemOr(q.OrderBy[0].X))
			}
		}
		for _, call := range b.Aggregates {
			if call.Name == "max" || call.Name == "min" {
				check(b, call, call)
			}
		}
	}
}

// clash words the two sides' currencies if no amount on one side can be in the currency of one on the other.
func (p *pass) clash(m meeting) (left, right string, clash bool) {
	for _, a := range m.left {
		for _, b := range m.right {
			unitA, unitB := a.rows.Unit(a.Origin), b.rows.Unit(b.Origin)
			switch {
			case unitA.Currency() != "" && unitB.Currency() != "":
				if unitA.Currency() == unitB.Currency() {
					return "", "", false
				}
			case unitA.Kind == 0 || unitB.Kind == 0 || unitA.Kind == unitB.Kind || m.op == "/" || m.summed || isInBaseCurrency(a) || isInBaseCurrency(b):
				return "", "", false
			case len(unitA.Currencies) == 0 && a.rows.IsFiltered(a.Origin, "currency"):
				return "", "", false
			}
			left, right = wordUnit(a, unitA), wordUnit(b, unitB)
		}
	}
	// One document's two totals give its exchange rate.
	return left, right, m.op != "/" || m.left[0].Relation != m.right[0].Relation || m.left[0].Name == m.right[0].Name
}

// isInBaseCurrency reports whether filters keep to transactions in their subsidiary's own currency.
func isInBaseCurrency(v value) bool {
	header := v.rows.Header(v.Origin)
	return v.rows.IsFiltered(v.Origin, "exchangerate") || header != nil && slices.ContainsFunc(v.rows.Tables, func(rel *suiteql.Relation) bool {
		return rel.Table == model.Subsidiaries && v.rows.Matched(rel.Field("currency"), header.Field("currency"))
	})
}

func wordUnit(v value, unit lineage.Unit) string {
	whose := choose(unit.Kind == model.Base, "the subsidiary's base currency", "the transaction's currency")
	return v.Table() + "." + table.Line(v.Name, quoteWidth) + " in " + table.Line(cmp.Or(unit.Currency(), whose), quoteWidth)
}
