package lineage

import (
	"slices"

	"nsx/internal/suiteql"
)

// test is one condition on rows: a term of a filter, or of a CASE on the way to a value.
type test struct {
	cond   suiteql.Expr
	failed bool
	// fields are the table columns that it reads, outside its subqueries.
	fields []suiteql.Field
	block  *suiteql.Block
	filter *suiteql.Filter
}

func (r *Rows) newTest(cond suiteql.Expr, failed bool) test {
	t := test{cond: cond, failed: failed}
	suiteql.WalkBlock(cond, func(n suiteql.Node) bool {
		if c, ok := n.(*suiteql.Column); ok {
			t.fields = append(t.fields, r.source(r.a.Field(c)))
		}
		return r.a.Spend(1)
	})
	return t
}

// filterTests lists the terms of every WHERE and ON, but for those that only join two columns.
func (r *Rows) filterTests() []test {
	if r.tests != nil {
		return r.tests
	}
	r.tests = make([]test, 0, 12)
	for _, b := range r.order {
		for _, f := range b.Filters {
			for _, term := range f.Terms {
				if _, _, joins := JoinedColumns(term); !joins && !f.Having && r.a.semiJoined(f, term) == nil {
					t := r.newTest(term, false)
					t.block, t.filter = b, f
					r.tests = append(r.tests, t)
				}
			}
		}
	}
	return r.tests
}

// JoinedColumns returns the sides of a condition that makes two bare columns equal.
func JoinedColumns(term suiteql.Expr) (left, right *suiteql.Column, ok bool) {
	c, ok := term.(*suiteql.Compare)
	if !ok || c.Op != "=" {
		return nil, nil, false
	}
	left, _ = suiteql.Unparen(c.Left).(*suiteql.Column)
	right, _ = suiteql.Unparen(c.Right).(*suiteql.Column)
	return left, right, left != nil && right != nil
}

// testsOf returns the conditions that every row of an origin meets, of those that read a field which about accepts.
func (r *Rows) testsOf(o Origin, about func(suiteql.Field) bool) []test {
	var found []test
	all := r.filterTests()
	if !r.a.Spend(len(all) / 2) {
		return nil
	}
	for _, t := range all {
		if slices.ContainsFunc(t.fields, about) && r.limits(t, o) {
			found = append(found, t)
		}
	}
	for c := o.conditions; c != nil && r.a.Spend(1); c = c.up {
		terms := []suiteql.Expr{suiteql.Unparen(c.cond)}
		if c.operand != nil {
			terms[0] = &suiteql.Compare{Op: "=", Left: c.operand, Right: c.cond}
		} else if !c.failed {
			terms = suiteql.Conjuncts(c.cond)
		}
		for _, term := range terms {
			if t := r.newTest(term, c.failed); slices.ContainsFunc(t.fields, about) {
				found = append(found, t)
			}
		}
	}
	return found
}

// limits reports whether a filter can drop rows of an origin. One on the far side
// of an outer join cannot, nor can one that comes after a window has read them.
func (r *Rows) limits(t test, o Origin) bool {
	if step := t.filter.Step; step != nil && step.Kind != suiteql.InnerJoin {
		joined := slices.ContainsFunc(t.block.Relations[t.filter.From:t.filter.To], func(rel *suiteql.Relation) bool { return r.isWithin(o.Relation, rel) })
		if step.Kind == suiteql.FullJoin || joined == (step.Kind == suiteql.RightJoin) {
			return false
		}
	}
	afterWindow := o.window != nil
	for b, depth := t.block, 0; b != nil && depth < suiteql.MaxNesting; depth++ {
		afterWindow = afterWindow && b != o.window.block
		rel := r.entry(b)
		switch {
		case rel == nil && b.Use == suiteql.InTest && r.blocks[b.Parent]:
			b = b.Parent
		case rel == nil:
			b = nil
		case rel.LeftJoin != nil && !r.isWithin(o.Relation, rel):
			return false
		default:
			b = rel.Block
		}
	}
	return !afterWindow
}

// entry returns the relation through which a subquery's block is read, or nil.
func (r *Rows) entry(b *suiteql.Block) *suiteql.Relation {
	if b.Use == suiteql.InTest || b == r.order[0] || !r.a.Spend(len(r.branch)/8) {
		return nil
	}
	for rel, read := range r.branch {
		if read == b {
			return rel
		}
	}
	return nil
}

// isWithin reports whether inner is outer, or one of the tables that outer's subquery reads.
func (r *Rows) isWithin(inner, outer *suiteql.Relation) bool {
	for depth := 0; inner != nil && inner != outer && depth < suiteql.MaxNesting; depth++ {
		inner = r.entry(inner.Block)
	}
	return inner == outer
}

// Filter is a condition that every row of an origin meets.
type Filter struct {
	X suiteql.Expr
	// Failed is set if X is not true on those rows, as for the later branches of a CASE.
	Failed bool
	Fields []suiteql.Field
}

// Filters returns the conditions on an origin's rows that read a field which about accepts.
func (r *Rows) Filters(o Origin, about func(suiteql.Field) bool) []Filter {
	var filters []Filter
	for _, t := range r.testsOf(o, about) {
		filters = append(filters, Filter{X: t.cond, Failed: t.failed, Fields: t.fields})
	}
	return filters
}

// IsFiltered reports whether a condition on an origin's rows reads a column of one of these names.
func (r *Rows) IsFiltered(o Origin, columns ...string) bool {
	return r.testsOf(o, func(f suiteql.Field) bool { return slices.Contains(columns, f.Name) }) != nil
}

// IsGrouped reports whether a block of the rows groups by a field that match accepts, bare or in an expression.
func (r *Rows) IsGrouped(b *suiteql.Block, match func(suiteql.Field) bool) bool {
	var fields []suiteql.Field
	for _, key := range b.GroupKeys() {
		fields = r.appendFields(fields, key)
	}
	return slices.ContainsFunc(fields, match)
}

// PinnedFor returns the one value that a field has wherever an origin is read.
func (r *Rows) PinnedFor(o Origin, f suiteql.Field) (string, bool) {
	return r.pinnedGiven(f, r.given(o))
}
