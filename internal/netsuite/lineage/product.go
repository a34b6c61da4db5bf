package lineage

import (
	"math"
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// maxRates bounds the rates that are noted for one value.
const maxRates = 8

// factor is one term of a product, with the origins that were found in it.
type factor struct {
	term     suiteql.Expr
	from, to int
	divides  bool
}

// traceProduct lets each factor leave its mark on the others.
func (t *tracer) traceProduct(x *suiteql.Arith, o Origin) {
	for _, term := range x.Terms {
		if c, ok := suiteql.Unparen(term).(*suiteql.Case); ok && isSwitch(c) {
			o.conditions = &condition{up: o.conditions, operand: c.Operand, cond: c.Whens[0].Cond}
		}
		n, _ := suiteql.NumberOf(term)
		o = o.negated(n < 0)
	}
	first := len(t.found)
	factors := make([]factor, len(x.Terms))
	for i, term := range x.Terms {
		factors[i] = factor{term: term, from: len(t.found), divides: i > 0 && x.Ops[i-1] == "/"}
		t.trace(term, o)
		factors[i].to = len(t.found)
		for j := factors[i].from; j < len(t.found) && factors[i].divides; j++ {
			t.found[j].Ops |= Divisor
		}
	}
	for _, f := range factors {
		if !t.Spend(len(t.found) - first) {
			return
		}
		t.mark(t.found[first:f.from], f)
		t.mark(t.found[f.to:], f)
	}
}

// mark notes on some origins what a factor does to them.
func (t *tracer) mark(origins []Origin, f factor) {
	var marks Ops
	var rates []Origin
	for _, by := range t.found[f.from:f.to] {
		switch {
		case model.IsExchangeRate(by.Table(), by.Name):
			rates = append(rates, by)
		case by.IsAmount() && by.Table() != model.Transactions, f.divides && by.Ops.Has(Counted):
			marks |= Allocated
		}
	}
	switch n, fixed := suiteql.NumberOf(f.term); {
	case fixed && (n == 2 && f.divides || n == 0.5 && !f.divides):
		marks |= Halved
	case fixed && isScale(n):
	case fixed:
		marks |= Resized
	case rates == nil && f.divides:
		marks |= Divided
	case rates == nil:
		marks |= Multiplied
	case !f.divides && rates[0].IsOwnRate():
		marks |= Converted
	case !f.divides:
		marks |= Converted | Consolidated
	}
	for i := range origins {
		o := &origins[i]
		if marks.Has(Converted) && rates[0].IsOwnRate() && slices.ContainsFunc(o.Rates, Origin.IsOwnRate) {
			o.Ops |= Reconverted
		}
		o.Ops |= marks
		if rates != nil && len(o.Rates)+len(rates) <= maxRates {
			o.Rates = slices.Concat(o.Rates, rates)
		}
	}
}

// isScale reports whether a number only turns a sign, halves or moves the point.
func isScale(n float64) bool {
	return slices.Contains([]float64{1, 2, 0.5, 100, 1000, 1_000_000}, math.Abs(n))
}

// IsOwnRate reports whether an exchange rate leads from a transaction's currency to its subsidiary's.
func (o Origin) IsOwnRate() bool { return o.Table() == "" || o.Model().Kind == model.Ledger }

// isSwitch reports whether the CASE is 0 or NULL unless its one condition holds.
func isSwitch(c *suiteql.Case) bool {
	n, fixed := suiteql.NumberOf(c.Else)
	return len(c.Whens) == 1 && (c.Else == nil || fixed && n == 0)
}
