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

// Windows is [Analysis.Sums] for SUM with OVER, whose totals are those of its partitions.
func (a *Analysis) Windows() []Sum {
	var sums []Sum
	for _, b := range a.Blocks {
		if !b.Windowed {
			continue
		}
		for _, x := range b.Exprs {
			if call, ok := x.(*suiteql.Call); ok && call.Over != nil && call.Name == "sum" && len(call.Args) == 1 {
				sums = a.appendSums(sums, b, call)
			}
		}
	}
	return sums
}

// Sums lists what every SUM, AVG and COUNT of the query folds.
func (a *Analysis) Sums() []Sum {
	if a.sums != nil {
		return a.sums
	}
	calls := 0
	for _, b := range a.Blocks {
		calls += len(b.Aggregates)
	}
	a.sums = make([]Sum, 0, calls)
	for _, b := range a.Blocks {
		for _, call := range b.Aggregates {
			if len(call.Args) == 1 && (call.Name == "sum" || call.Name == "avg" || call.Name == "count") {
				a.sums = a.appendSums(a.sums, b, call)
			}
		}
	}
	return a.sums
}

func (a *Analysis) appendSums(sums []Sum, b *suiteql.Block, call *suiteql.Call) []Sum {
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
			sums = append(sums, Sum{Origin: o, Call: call, Block: b, Rows: rows})
		}
	}
	return sums
}

// AddsAmount reports whether the call adds up money from the given table.
func (s Sum) AddsAmount(table string) bool {
	return s.Call.Name == "sum" && s.Table() == table && s.IsAmount() && !s.Ops.Has(Counted|Displayed)
}

// AddsQuantity reports whether the call adds up the quantities of lines.
func (s Sum) AddsQuantity() bool {
	return s.Call.Name == "sum" && s.Table() == model.Lines && s.Name == "quantity" && !s.Ops.Has(Counted|Displayed)
}

// Holds reports whether each total has one value of a dimension, pinned or grouped.
func (s Sum) Holds(d model.Dimension) bool {
	if s.Rows.a.Exhausted() {
		return true
	}
	if s.Call.Over != nil {
		return s.partitionHolds(d)
	}
	return s.Rows.holds(s.Block, s.Origin, d) || s.Rows.a.Exhausted()
}

func (s Sum) partitionHolds(d model.Dimension) bool {
	r, isPinned := s.Rows, s.Rows.pinnedFor(s.Origin)
	return r.soleValue(s.Origin, d) != "" || slices.ContainsFunc(r.carriers(s.Relation, d), func(f suiteql.Field) bool {
		return isPinned(f) || slices.ContainsFunc(s.Call.Over.PartitionBy, func(x suiteql.Expr) bool {
			key, ok := r.a.keyField(x)
			return ok && r.Matched(key, f)
		})
	})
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

// Mixes reports whether the call adds amounts that must share a dimension, and may not.
func (s Sum) Mixes(d model.Dimension) bool {
	if !s.AddsAmount(s.Table()) || !s.Needs(d) || s.Holds(d) {
		return false
	}
	return !s.DocumentFixes(d) || !s.Holds(model.Document)
}

// LinesCancel reports whether the call adds main lines to the lines that they offset.
func (s Sum) LinesCancel() bool {
	return s.AddsAmount(model.Lines) && s.Needs(model.MainLine) && !s.Ops.Has(Summed|Extreme) && !s.takesOneSide() && !s.Rows.OneLine(s.Relation)
}

// PostingsCancel reports whether the call adds both sides of whole transactions, in a query that shows no sign of checking that they balance.
func (s Sum) PostingsCancel() bool {
	if !s.AddsAmount(model.AccountingLines) || s.Meaning().Sign != model.CreditsNegative || s.Ops.Has(Summed|Extreme|Unsigned|Converted) || s.Block.Having != nil {
		return false
	}
	splitsDocuments := func(f suiteql.Field) bool {
		switch f.Table() {
		case model.Transactions, model.Periods, model.Subsidiaries, model.Books:
			return false
		}
		if value, _ := s.Rows.Pinned(f); value == "F" && (f.Name == "taxline" || f.Name == "iscogs") {
			return false // both the main line and the item lines pass
		}
		return f.Name != "posting" && f.Name != "accountingbook" && f.Name != "subsidiary" && f.Name != "transaction" && f.Name != "transactionline" && (f.Name != "id" || f.Table() != model.Lines)
	}
	r := s.Rows
	return r.testsOf(s.Origin, splitsDocuments) == nil && r.IsFiltered(s.Origin, "type", "recordtype", "entity") && !r.IsGrouped(s.Block, splitsDocuments) && !s.Holds(model.Document)
}

// takesOneSide reports whether the sum keeps the two sides of a transaction from cancelling or doubling.
func (s Sum) takesOneSide() bool {
	return s.Tests(s.Rows.picksLines(s.Origin)) || s.Ops.Has(Unsigned) && s.isHalved() || s.Rows.testsSign(s.Block, s.Origin)
}

// testsSign reports whether WHERE or a CASE compares an amount with a number, and so picks debits or credits.
func (r *Rows) testsSign(b *suiteql.Block, o Origin) bool {
	var tests []suiteql.Expr
	for c := o.conditions; c != nil && r.a.Spend(1); c = c.up {
		tests = append(tests, suiteql.Conjuncts(c.cond)...)
	}
	for _, block := range []*suiteql.Block{b, o.Relation.Block} {
		for _, f := range block.Filters {
			tests = append(tests, f.Terms...)
		}
	}
	isAmount := func(x suiteql.Expr) bool {
		f, _ := r.a.keyField(x)
		return r.source(f) == o.Field
	}
	return r.a.Spend(len(tests)) && slices.ContainsFunc(tests, func(test suiteql.Expr) bool {
		c, ok := test.(*suiteql.Compare)
		if !ok {
			return false
		}
		_, op, other, faces := c.Facing(isAmount)
		_, isNumber := suiteql.NumberOf(other)
		return faces && isNumber && op != "<>"
	})
}

// KeepsSignsApart reports whether ABS in the sum cannot turn an amount round: it reads one side only, or halves both.
func (s Sum) KeepsSignsApart() bool { return s.isHalved() || s.Rows.testsSign(s.Block, s.Origin) }

// isHalved recognises SUM(ABS(x)) / 2, with the 2 inside the sum or outside.
func (s Sum) isHalved() bool {
	return s.Rows.a.Spend(len(s.Block.Exprs)/8) && slices.ContainsFunc(s.Block.Exprs, func(x suiteql.Expr) bool {
		product, ok := x.(*suiteql.Arith)
		return ok && (product.Contains(s.Call.Span) || s.Call.Contains(product.Span)) && slices.ContainsFunc(product.Terms, func(term suiteql.Expr) bool {
			n, _ := suiteql.NumberOf(term)
			return n == 2 && slices.Contains(product.Ops, "/") || n == 0.5
		})
	})
}

// picksLines returns a test of whether a field can tell the origin's main line from its other lines.
func (r *Rows) picksLines(o Origin) func(suiteql.Field) bool {
	return func(f suiteql.Field) bool {
		switch {
		case f.Table() == model.Transactions, f.Table() == model.Lines && f.Relation != o.Relation:
			return false
		case f.Name == "taxline" || f.Name == "iscogs":
			value, _ := r.Pinned(f)
			return value != "F" // which the main line is too
		case f.Name == "mainline":
			return !slices.Equal(r.Types(o), []string{model.Journal})
		}
		return model.LineKinds.Has(f.Name) || f.Name == "type" && f.Relation == o.Relation
	}
}

// RepeatedBy returns the joined tables that make the call read a value once for each of their rows.
func (s Sum) RepeatedBy() []Repeater {
	r := s.Rows
	found := r.Repeaters(s.Block, s.Origin)
	if len(found) == 0 {
		return nil
	}
	oneDocument := s.Holds(model.Document)
	if oneDocument && (s.Call.Name == "avg" || s.Call.Distinct) {
		return nil
	}
	inEachGroup := r.repeaters(s.Block, s.Origin, r.fixedIn(s.Block, s.Origin))
	return slices.DeleteFunc(found, func(joined Repeater) bool {
		// A group of one line number is no group that anyone means, but one of a linked document or a month is.
		return (oneDocument || !isLine(joined.Relation)) && !slices.Contains(inEachGroup, joined)
	})
}

// PinsDocument reports whether the sum covers a single transaction.
func (s Sum) PinsDocument() bool {
	return slices.ContainsFunc(documentsOf(s.Relation), s.Rows.pinnedFor(Origin{}))
}

// RepeatsYear reports whether the call adds a budget's total for the year once for each of its months.
func (s Sum) RepeatsYear() bool {
	return s.AddsAmount(model.Budgets) && !s.Call.Distinct && len(s.RepeatedBy()) > 0
}

// GroupsByDocument reports whether each of a call's groups is of one transaction.
func (a *Analysis) GroupsByDocument(b *suiteql.Block, call *suiteql.Call) bool {
	return slices.ContainsFunc(a.Origins(call), func(o Origin) bool {
		rows := a.RowsOf(b, o)
		return rows != nil && o.Relation != nil && (rows.holds(b, o, model.Document) || rows.groups(b, o.Relation.Field("tranid")))
	})
}
