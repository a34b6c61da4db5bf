package lineage

import (
	"slices"
	"strconv"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Rows is what a block's joins and filters prove about the rows that it reads,
// seen through its subqueries: which fields are equal, pinned or tested.
type Rows struct {
	a *Analysis
	// Tables lists the base tables that the rows come from.
	Tables []*suiteql.Relation

	blocks   map[*suiteql.Block]bool
	order    []*suiteql.Block // the same blocks, outermost first
	tests    []test
	spans    map[pickKey]Span
	picks    map[pickKey]Pick
	branch   map[*suiteql.Relation]*suiteql.Block // the block read for each subquery
	equal    map[suiteql.Field]suiteql.Field      // a union-find forest
	pins     map[suiteql.Field]string             // by root
	absent   []*suiteql.Relation                  // anti-joined
	tested   []suiteql.Field
	types    map[*suiteql.Relation][]string
	grouping map[*suiteql.Block]map[suiteql.Field]bool
}

// unknownValue is the pin of a field that equals a placeholder or a computed constant.
const unknownValue = "?"

// Rows returns what is known of a block's rows, or nil if it joins too much to reason about.
func (a *Analysis) Rows(b *suiteql.Block) *Rows {
	if a.rows[b] == nil {
		a.rows[b] = a.newRows(b, nil)
	}
	return a.rows[b]
}

// RowsOf is Rows for an origin of one of b's expressions.
func (a *Analysis) RowsOf(b *suiteql.Block, o Origin) *Rows { return a.rowsVia(b, o.via) }

// rowsVia is Rows for a value that came through the given subqueries, which
// settles the branch to read of each union on its way.
func (a *Analysis) rowsVia(b *suiteql.Block, via *step) *Rows {
	rows := a.Rows(b)
	for h := via; h != nil && rows != nil && a.Spend(1); h = h.up {
		if h.relation == nil || rows.branch[h.relation] != h.block {
			return a.newRows(b, via)
		}
	}
	return rows
}

func (a *Analysis) newRows(top *suiteql.Block, via *step) *Rows {
	if !a.Spend(20) {
		return nil
	}
	r := &Rows{a: a, blocks: map[*suiteql.Block]bool{top: true}, branch: map[*suiteql.Relation]*suiteql.Block{},
		equal: map[suiteql.Field]suiteql.Field{}, pins: map[suiteql.Field]string{}}
	blocks := []*suiteql.Block{top}
	for h := via; h != nil; h = h.up {
		if !r.blocks[h.block] {
			r.blocks[h.block] = true
			blocks = append(blocks, h.block)
		}
		if h.relation != nil {
			r.branch[h.relation] = h.block
		}
	}
	for i := 0; i < len(blocks); i++ {
		if !a.Spend(1+len(blocks[i].Relations)+len(blocks[i].Exprs)/4) || len(r.Tables)+len(blocks[i].Relations) > suiteql.MaxRelations {
			return nil
		}
		blocks = append(blocks, r.include(blocks[i])...)
	}
	r.order = blocks
	for _, b := range blocks {
		for _, f := range b.Filters {
			r.learn(b, f)
		}
	}
	return r
}

// include adds a block's tables and returns its subqueries. A CTE that is read
// twice is entered once, or its two readings would share their pins.
func (r *Rows) include(b *suiteql.Block) (entered []*suiteql.Block) {
	for _, rel := range b.Relations {
		switch {
		case rel.Table != "":
			r.Tables = append(r.Tables, rel)
		case rel.Sub != nil && r.branch[rel] == nil && len(rel.Sub.Branches) == 1 && !r.blocks[rel.Sub.Branches[0]]:
			inner := rel.Sub.Branches[0]
			r.branch[rel], r.blocks[inner] = inner, true
			entered = append(entered, inner)
		}
	}
	for _, f := range b.Filters {
		for _, term := range f.Terms {
			if inner := r.a.semiJoined(f, term); inner != nil && !r.blocks[inner] {
				r.blocks[inner] = true
				entered = append(entered, inner)
			}
		}
	}
	return entered
}

func (r *Rows) learn(b *suiteql.Block, f *suiteql.Filter) {
	if f.Step != nil {
		r.learnUsing(b, f)
	}
	for _, term := range f.Terms {
		if is, ok := term.(*suiteql.Is); ok && f.Step == nil {
			r.learnAbsence(is)
		}
		if in, ok := term.(*suiteql.In); ok && r.a.semiJoined(f, in) != nil {
			r.learnMembership(in.X, r.a.semiJoined(f, in))
		}
		r.a.equalities(term, false, func(x, y suiteql.Expr) { r.learnEquality(f, x, y) })
	}
}

func (r *Rows) learnUsing(b *suiteql.Block, f *suiteql.Filter) {
	names := f.Step.Using
	if f.Step.Natural {
		names = []suiteql.Ident{{Name: "transaction"}}
	}
	for _, name := range names {
		for _, left := range b.Relations[:f.From] {
			if r.a.Spend(1) && (left.Index == f.From-1 || r.a.Exists(left.Field(name.Name))) {
				r.unite(left.Field(name.Name), b.Relations[f.From].Field(name.Name))
			}
		}
	}
}

// learnAbsence notes an anti-join: a LEFT JOIN whose key must be NULL.
func (r *Rows) learnAbsence(is *suiteql.Is) {
	c, ok := suiteql.Unparen(is.X).(*suiteql.Column)
	if !ok || is.Not || is.What != "null" {
		return
	}
	f := r.a.Field(c)
	if f.Relation == nil || f.Relation.LeftJoin == nil && !r.a.outerByPlus(f.Relation) {
		return
	}
	if key := r.source(f); model.Keys.Has(key.Name) && !slices.Contains(r.absent, key.Relation) {
		r.absent = append(r.absent, key.Relation)
	}
}

func (a *Analysis) outerByPlus(rel *suiteql.Relation) bool {
	return a.Spend(len(rel.Block.Exprs)/8) && slices.ContainsFunc(rel.Block.Exprs, func(x suiteql.Expr) bool {
		c, ok := x.(*suiteql.Column)
		return ok && c.Outer && a.Field(c).Relation == rel
	})
}

func (r *Rows) learnEquality(f *suiteql.Filter, x, y suiteql.Expr) {
	left, leftOK := r.a.keyField(x)
	right, rightOK := r.a.keyField(y)
	if leftOK && rightOK {
		r.unite(left, right)
	}
	if leftOK && restricts(f, left) {
		r.pin(left, y)
	}
	if rightOK && restricts(f, right) {
		r.pin(right, x)
	}
}

// restricts reports whether the filter can drop a field's rows. The ON of an outer join keeps those of one side.
func restricts(f *suiteql.Filter, field suiteql.Field) bool {
	switch {
	case f.Step == nil || field.Relation == nil:
		return true
	case f.Step.Kind == suiteql.LeftJoin:
		return f.Joins(field.Relation)
	case f.Step.Kind == suiteql.RightJoin:
		return !f.Joins(field.Relation)
	}
	return true
}

func (r *Rows) pin(f suiteql.Field, x suiteql.Expr) {
	if value, ok := r.constant(x); ok {
		if root := r.root(f); r.pins[root] == "" || value != unknownValue {
			r.pins[root] = value
		}
	}
}

// constant returns the value of x if that is the same on every row. A column
// of an enclosing block is.
func (r *Rows) constant(x suiteql.Expr) (string, bool) {
	if lit, ok := suiteql.Unparen(x).(*suiteql.Literal); ok {
		return lit.Value, lit.Kind != suiteql.Null && lit.Value != ""
	}
	if n, ok := suiteql.NumberOf(x); ok {
		return strconv.FormatFloat(n, 'f', -1, 64), true
	}
	fixed := true
	suiteql.WalkBlock(x, func(n suiteql.Node) bool {
		switch n := n.(type) {
		case *suiteql.Column:
			f := r.a.Field(n)
			fixed = fixed && f.Relation != nil && !r.blocks[f.Relation.Block]
		case *suiteql.Call:
			fixed = fixed && n.Name != "any" && n.Name != "some"
		}
		return fixed
	})
	return unknownValue, fixed
}

// source follows a subquery's column to the field that it stands for.
func (r *Rows) source(f suiteql.Field) suiteql.Field {
	for range suiteql.MaxNesting {
		if !r.a.Spend(1) || f.Relation == nil || f.Relation.Sub == nil || r.branch[f.Relation] == nil {
			break
		}
		x, next := r.a.Cell(f.Relation.Sub, r.branch[f.Relation], f.Name)
		if x != nil {
			next, _ = r.a.keyField(x)
		}
		if next.Name == "" {
			break
		}
		f = next
	}
	return f
}

func (r *Rows) root(f suiteql.Field) suiteql.Field {
	f = r.source(f)
	for {
		parent, ok := r.equal[f]
		if !ok {
			return f
		}
		if grandparent, ok := r.equal[parent]; ok {
			r.equal[f] = grandparent
		}
		f = parent
	}
}

func (r *Rows) unite(f, g suiteql.Field) {
	f, g = r.root(f), r.root(g)
	if f == g {
		return
	}
	r.equal[f] = g
	if value, ok := r.pins[f]; ok {
		r.pins[g] = value
	}
}

// Pinned returns the one value that f has on every row, or "?" where that is not a literal.
func (r *Rows) Pinned(f suiteql.Field) (value string, ok bool) {
	if value, ok = r.pins[r.root(f)]; !ok {
		value, ok = r.pins[r.root(suiteql.Field{Name: f.Name})]
	}
	return value, ok
}

// Same reports whether two fields are joined, or pinned to the same value.
func (r *Rows) Same(f, g suiteql.Field) bool {
	f, g = r.root(f), r.root(g)
	return f == g || r.pins[f] != "" && r.pins[f] == r.pins[g]
}

// Matched reports whether joins make two fields equal.
func (r *Rows) Matched(f, g suiteql.Field) bool { return r.root(f) == r.root(g) }

// IsAbsent reports whether a table is joined only to find the rows that have no match in it.
func (r *Rows) IsAbsent(rel *suiteql.Relation) bool { return slices.Contains(r.absent, rel) }

// Reads reports whether the rows come from rel, and not from a block round them.
func (r *Rows) Reads(rel *suiteql.Relation) bool { return rel != nil && r.blocks[rel.Block] }
