package rules

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var exchangeRate = Rule{
	Name: "exchange-rate", Action: Warn,
	Summary:  "An exchange rate applied twice, the wrong way round, or of the wrong kind or period",
	Effect:   "The figure is off by a rate.",
	Advice:   "A foreign amount times its transaction's rate is in base currency. Consolidate base amounts once: profit and loss at each period's average rate, a balance sheet at the current rate of the period reported.",
	Wrong:    "SELECT SUM(tal.amount * t.exchangerate) AS receivable FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'AcctRec'",
	Right:    "SELECT SUM(tal.amount) AS receivable FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'AcctRec'",
	Evidence: dataModel,

	check: func(p *pass) {
		if !p.readsRates() {
			return
		}
		for b, item := range p.items() {
			if !contains(item.X, convertsOrMultiplies) {
				continue
			}
			for _, v := range p.values(b, item.X) {
				if fault := cmp.Or(rateFault(v), p.translationFault(v), p.lookupFault(v)); fault != "" && (v.Relation.Block == b || !p.hasReported()) {
					p.report(item.X, p.quote(item.X)+" "+fault+".")
				}
			}
		}
	},
}

func (p *pass) readsRates() bool {
	for _, x := range each[suiteql.Expr](p) {
		if c, ok := x.(*suiteql.Column); ok && strings.HasSuffix(c.Name.Name, "rate") && c.Name.Name != "rate" {
			return true
		}
		if call, ok := x.(*suiteql.Call); ok && convertsOrMultiplies(call) {
			return true
		}
	}
	return false
}

func convertsOrMultiplies(x suiteql.Expr) bool {
	switch x := x.(type) {
	case *suiteql.Arith:
		return x.Ops[0] == "*" || x.Ops[0] == "/"
	case *suiteql.Call:
		return x.Name == "builtin.consolidate" || x.Name == "builtin.currency_convert"
	}
	return false
}

// rateFault follows an amount's currency through the rates that it meets.
func rateFault(v value) string {
	var times, over, toGroup, today bool
	for _, rate := range v.Rates {
		divides := rate.Ops.Has(lineage.Divisor)
		times, over = times || rate.IsOwnRate() && !divides, over || divides
		toGroup, today = toGroup || rate.Table() == model.Rates, today || rate.Table() == model.Currencies
	}
	switch unit := v.Meaning().Unit; {
	case over && unit == model.Foreign && !times && !toGroup && !today && v.Rates[0].IsOwnRate():
		return "divides by a rate that converts to base currency by multiplying"
	case over:
	case times && unit == model.Base:
		return "multiplies an amount that is already in base currency by its transaction's rate, so it is converted twice"
	case v.Ops.Has(lineage.Reconverted), v.Conversion != nil && (times || toGroup || today):
		return "applies a rate to an amount that is already converted, so it is converted twice"
	case toGroup && unit == model.Foreign && !times && !isInBaseCurrency(v):
		return "applies a rate between subsidiaries' base currencies to an amount in its transaction's currency"
	}
	return ""
}

// translationFault compares the consolidated rates of an amount with those that its accounts take.
func (p *pass) translationFault(v value) string {
	if call := v.Conversion; call != nil && call.Name == "builtin.consolidate" && len(call.Args) > 5 {
		kind, _ := textOf(call.Args[3])
		return wrongTranslation(v, v.Origin, strings.ToLower(kind), p.Base(call.Args[5]))
	}
	for _, rate := range v.Rates {
		if rate.Table() != model.Rates {
			continue
		}
		if fault := wrongTranslation(v, v.Under(rate), strings.TrimSuffix(rate.Name, "rate"), rate.Relation.Field("postingperiod")); fault != "" {
			return fault
		}
	}
	return ""
}

func wrongTranslation(v value, o lineage.Origin, kind string, period suiteql.Field) string {
	categories := v.rows.Categories(o)
	if !v.IsPosting() || categories == nil || v.rows.IsFiltered(o, "generalrate") {
		return ""
	}
	_, isFixed := v.rows.Pinned(period)
	isOwnPeriod := !isFixed && slices.ContainsFunc(v.rows.References(o.Relation, model.Periods), func(f suiteql.Field) bool { return v.rows.Matched(f, period) })
	isBalance := !v.rows.Span(o).Starts && (slices.Contains(categories, model.Asset) || slices.Contains(categories, model.Liability))
	switch {
	case isBalance && kind == "average":
		return "translates a balance at the average rate, where a balance sheet takes the current (closing) rate"
	case isBalance && isOwnPeriod && kind != "historical":
		return "translates a balance at the rate of each line's own period, where a balance sheet takes the closing rate of the period reported"
	case !slices.ContainsFunc(categories, model.AccountCategory.HasBalance) && (kind == "current" || kind == "historical"):
		return "translates profit and loss at the " + kind + " rate, where it takes the average rate of each period"
	}
	return ""
}

// lookupFault checks that the row which gives a rate is the one for the amount's subsidiary and day.
func (p *pass) lookupFault(v value) string {
	for _, rate := range v.Rates {
		if rate.Table() == model.Currencies && v.IsPosting() {
			if to := v.rows.Span(v.Origin).To; !to.IsZero() && (p.Today.IsZero() || to.AddDate(0, 0, 1).Before(p.Today)) {
				return "translates past postings at today's rate from the currency list, not at their period's in consolidatedexchangerate"
			}
		}
		if rate.Table() != model.Rates {
			continue
		}
		isOwn := func(column string) bool {
			return slices.ContainsFunc(v.rows.References(v.Relation, model.Subsidiaries), func(f suiteql.Field) bool { return v.rows.Matched(f, rate.Relation.Field(column)) })
		}
		switch divides := rate.Ops.Has(lineage.Divisor); {
		case rate.Ops.Has(lineage.Extreme|lineage.Averaged) && foldsAllPeriods(rate.Relation.Block):
			return "takes the highest, lowest or mean of the rates of all periods, not the rate of the period reported"
		case len(v.Rates) > 1:
		case divides && isOwn("fromsubsidiary"):
			return "divides by a rate that converts to the parent's currency by multiplying"
		case !divides && isOwn("tosubsidiary") && !isOwn("fromsubsidiary"):
			return "takes the rate into the line's subsidiary, where it needs the rate from it"
		case isOwn("fromsubsidiary") && rate.Ops.Has(lineage.Defaulted) && dropsParent(v, rate):
			return "has a default for a missing rate, but the inner join to the rates drops those rows first, such as the parent's own; write LEFT JOIN"
		}
	}
	return ""
}

// foldsAllPeriods reports whether a block aggregates one table, and never looks at a row's period.
func foldsAllPeriods(b *suiteql.Block) bool {
	return b.Aggregated() && len(b.Relations) == 1 && !contains(b.Select, func(c *suiteql.Column) bool {
		return strings.Contains(c.Name.Name, "period") || c.Name.Name == "id"
	})
}

// dropsParent reports whether rates are joined so that lines without one are lost, while the parent's lines are asked for.
func dropsParent(v value, rate lineage.Origin) bool {
	joined := rate.Relation
	if joined.Block != v.Relation.Block || joined.LeftJoin != nil || v.rows.Pick(v.Origin, model.Subsidiaries).Tested {
		return false
	}
	return contains(joined.Block.Select, func(c *suiteql.Call) bool {
		if c.Name != "nvl" && c.Name != "coalesce" || len(c.Args) == 0 {
			return false
		}
		column := as[*suiteql.Column](c.Args[0])
		return column != nil && column.Name.Name == rate.Name
	})
}
