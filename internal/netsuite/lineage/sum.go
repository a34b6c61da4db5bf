package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Sum is one table column whose values a SUM, AVG or COUNT folds. The rules
// judge each as the query is sent; Columns judges those behind a result's columns.
type Sum struct {
	Origin // its Ops are those done before the call
	Call   *suiteql.Call
	Block  *suiteql.Block
	Rows   *Rows
}

// Sums lists what every SUM, AVG and COUNT of the query folds.
func (a *Analysis) Sums() []Sum {
	if a.sums != nil {
		return a.sums
	}
	a.sums = []Sum{}
	for _, b := range a.Blocks {
		for _, call := range b.Aggregates {
			if len(call.Args) == 1 && (call.Name == "sum" || call.Name == "avg" || call.Name == "count") {
				a.addSums(b, call)
			}
		}
	}
	return a.sums
}

func (a *Analysis) addSums(b *suiteql.Block, call *suiteql.Call) {
	t, start := tracer{Analysis: a}, Origin{}
	if call.Filter != nil {
		start.conditions = &condition{cond: call.Filter}
	}
	t.trace(call.Args[0], start)
	for _, o := range t.found {
		if o.Relation == nil || o.Ops.Has(Computed) {
			continue
		}
		if rows := a.rowsVia(b, o.via); rows != nil && rows.Reads(o.Relation) {
			a.sums = append(a.sums, Sum{o, call, b, rows})
		}
	}
}

// AddsAmount reports whether the call adds up money from the given table.
func (s Sum) AddsAmount(table string) bool {
	return s.Call.Name == "sum" && s.Table() == table && s.IsAmount() && !s.Ops.Has(Counted|Displayed)
}

// Holds reports whether each total has one value of a dimension, pinned or grouped.
func (s Sum) Holds(d model.Dimension) bool {
	return s.Rows.holds(s.Block, s.Origin, d) || s.Rows.a.Exhausted()
}

// Tests reports whether a field that match accepts stands in a filter, in GROUP BY or in the sum itself.
func (s Sum) Tests(match func(suiteql.Field) bool) bool {
	r := s.Rows
	if tested := r.testedFields(); !r.a.Spend(len(tested)/4) || slices.ContainsFunc(tested, match) {
		return true
	}
	fields := r.appendFields(nil, s.Call)
	for g := s.conditions; g != nil && r.a.Spend(1); g = g.up {
		fields = r.appendFields(r.appendFields(fields, g.operand), g.cond)
	}
	return slices.ContainsFunc(fields, match) || r.a.Exhausted()
}

// MixesCurrencies reports whether the call adds amounts that may be in several transaction currencies.
func (s Sum) MixesCurrencies() bool {
	return s.AddsAmount(s.Table()) && s.Unit() == model.Foreign && !s.Ops.Has(Converted|Divisor) && !s.Holds(model.Currency) && !s.Holds(model.Document)
}

// LinesCancel reports whether the call adds main lines to the lines that they offset.
func (s Sum) LinesCancel() bool {
	return s.AddsAmount(model.Lines) && !s.Ops.Has(Summed|Extreme) && !s.Tests(s.picksLines) && !s.Rows.OneLine(s.Relation)
}

// picksLines reports whether a test of f can tell the origin's main line from its other lines.
func (o Origin) picksLines(f suiteql.Field) bool {
	if f.Table() == model.Transactions || f.Table() == model.Lines && f.Relation != o.Relation {
		return false
	}
	return model.LineKinds.Has(f.Name) || f.Name == "type" && f.Relation == o.Relation
}

// RepeatedBy returns the joined tables of lines or links that make the call
// read a transaction's value once for each of their rows.
func (s Sum) RepeatedBy() []*suiteql.Relation {
	r := s.Rows
	lines := r.repeaters(s.Block, s.Origin)
	if len(lines) == 0 || !r.groups(s.Block, DocumentOf(s.Relation)) && !s.PinsDocument() {
		return lines
	}
	if s.Call.Name == "avg" || s.Call.Distinct {
		return nil
	}
	return slices.DeleteFunc(lines, func(line *suiteql.Relation) bool {
		return picksOne(line, model.Transactions, r.fixedIn(s.Block, s.Origin))
	})
}

// PinsDocument reports whether the sum covers a single transaction.
func (s Sum) PinsDocument() bool {
	_, pinned := s.Rows.Pinned(DocumentOf(s.Relation))
	return pinned
}

// JoinsBudgetToLedger reports whether b joins budget rows to transactions or lines, so that each repeats the other.
func (r *Rows) JoinsBudgetToLedger(b *suiteql.Block) bool {
	var budget, ledger bool
	for _, rel := range r.Joined(b) {
		budget, ledger = budget || kindOf(rel) == model.Budget, ledger || kindOf(rel) == model.Ledger
	}
	return budget && ledger
}

// RepeatsYear reports whether the call adds a budget's total for the year once for each of its months.
func (s Sum) RepeatsYear() bool {
	return s.Call.Name == "sum" && !s.Call.Distinct && !s.Ops.Has(Counted) && s.Rows.joinsMonths(s.Block, s.Origin, s.Rows.fixedIn(s.Block, s.Origin))
}

// joinsMonths reports whether o is a budget's total, and b joins more than one
// of its months. isFixed tells the fields that have one value.
func (r *Rows) joinsMonths(b *suiteql.Block, o Origin, isFixed func(suiteql.Field) bool) bool {
	isOnePeriod := func(f suiteql.Field) bool { return slices.ContainsFunc(r.withLabels(model.Periods, f), isFixed) }
	return o.Model().Kind == model.Budget && o.IsAmount() &&
		slices.ContainsFunc(r.children(b, o), func(months *suiteql.Relation) bool { return !picksOne(months, o.Table(), isOnePeriod) })
}
