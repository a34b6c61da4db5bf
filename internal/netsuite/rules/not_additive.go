package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var notAdditive = Rule{
	Name: "not-additive", Action: Warn,
	Summary:  "A sum or average of figures that do not add up: averages, ratios, running totals, distinct counts or subtotals",
	Effect:   "The result is not that figure for the whole.",
	Advice:   "Work it out once from the rows beneath, as SUM(a) / SUM(b), and leave total rows out of a sum.",
	Wrong:    "SELECT AVG(mean) AS mean FROM (SELECT AVG(foreigntotal) AS mean FROM transaction WHERE type = 'CustInvc' AND currency = 1 GROUP BY entity)",
	Right:    "SELECT AVG(foreigntotal) AS mean FROM transaction WHERE type = 'CustInvc' AND currency = 1",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			if fault := p.whyNotAdditive(s); fault != "" {
				p.report(s.Call, p.quote(s.Call)+" "+fault+".")
			}
		}
	},
}

func (p *pass) whyNotAdditive(s lineage.Sum) string {
	isRate := model.IsExchangeRate(s.Table(), s.Name) || s.Table() == model.Lines && s.Name == "rate"
	if isRate && s.Call.Name == "sum" && !s.Ops.Has(lineage.Scaled) {
		return "is a sum of rates or unit prices"
	}
	if s.Call.Name == "count" || !s.Ops.Has(lineage.Grouped|lineage.Windowed) || s.Ops.Has(lineage.Multiplied) {
		return ""
	}
	adds, isFiltered := s.Call.Name == "sum", s.Block.Where != nil || contains(s.Call, func(*suiteql.Case) bool { return true })
	switch {
	case s.HasSubtotals() && !isFiltered:
		return "reads the subtotal rows of a ROLLUP with their details, so they count twice"
	case s.Ops.Has(lineage.Averaged) && !p.isOfDocuments(s):
		return choose(adds, "is a sum of averages", "is an unweighted average of averages")
	case s.Ops.Has(lineage.Divided) && s.Ops.Has(lineage.Summed) && !s.Ops.Has(lineage.Windowed) && p.isRatio(s.Call.Args[0]):
		return choose(adds, "is a sum of ratios", "is an unweighted average of ratios")
	case adds && s.Ops.Has(lineage.Counted) && s.Ops.Has(lineage.Deduplicated) && s.Rows.CanShareGroups(s.Origin):
		return "adds distinct counts, which overlap: one record can count in more than one group"
	case adds && s.Ops.Has(lineage.Windowed) && s.Ops.Has(lineage.Summed) && !isFiltered && s.Block.GroupBy == nil && !s.Ops.Has(lineage.Divisor):
		return "adds running totals, each of which already holds the rows before it"
	}
	return ""
}

// isOfDocuments reports whether an average is of one transaction's own amount, which is that amount.
func (p *pass) isOfDocuments(s lineage.Sum) bool {
	inner := s.FoldedIn()
	return inner != nil && s.Rows.IsGrouped(inner, func(f suiteql.Field) bool { return s.Rows.Matched(f, s.Relation.Field("id")) })
}

// isRatio reports whether x divides amounts by amounts, and is not an amount shared out by such a ratio.
func (p *pass) isRatio(x suiteql.Expr) bool {
	return !slices.ContainsFunc(p.Origins(x), func(o lineage.Origin) bool { return o.Ops.Has(lineage.Multiplied) && !o.Ops.Has(lineage.Divisor) })
}
