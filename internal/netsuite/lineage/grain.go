package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// carriers returns the fields that tell a dimension of the amounts in rel.
func (r *Rows) carriers(rel *suiteql.Relation, d model.Dimension) []suiteql.Field {
	switch d {
	case model.Document:
		return []suiteql.Field{DocumentOf(rel)}
	case model.MainLine:
		return []suiteql.Field{rel.Field("mainline")}
	case model.Book:
		return r.withLabels("accountingbook", rel.Field("accountingbook"))
	}
	var fields []suiteql.Field
	for _, other := range r.Tables {
		sameBudget := kindOf(rel) == model.Budget && kindOf(other) == model.Budget && other.Table != rel.Table
		if other != rel && !sameBudget && (kindOf(other) != model.Ledger || !r.Same(DocumentOf(other), DocumentOf(rel))) {
			continue
		}
		switch {
		case d == model.Subsidiary:
			fields = append(fields, other.Field("subsidiary"))
		case other.Table == model.Transactions || other == rel:
			fields = append(fields, other.Field("currency"))
		}
	}
	if d == model.Subsidiary {
		return r.withLabels("subsidiary", fields...)
	}
	return r.withLabels("currency", fields...)
}

// withLabels adds the columns that name an id's row in the table joined on it.
// A subsidiary's currency is the base currency of its ledger, so that serves as well.
func (r *Rows) withLabels(table string, ids ...suiteql.Field) []suiteql.Field {
	fields := ids
	for _, rel := range r.Tables {
		if rel.Table != table || !slices.ContainsFunc(ids, func(id suiteql.Field) bool { return r.Matched(id, rel.Field("id")) }) {
			continue
		}
		for _, label := range model.Find(table).Labels {
			fields = append(fields, rel.Field(label))
		}
		if table == "subsidiary" {
			fields = append(fields, r.withLabels("currency", rel.Field("currency"))...)
		} else if primary, _ := r.Pinned(rel.Field("isprimary")); primary == "T" {
			fields = append(fields, rel.Field("isprimary"))
		}
	}
	return fields
}

// groups reports whether b groups by f.
func (r *Rows) groups(b *suiteql.Block, f suiteql.Field) bool {
	keys, ok := r.grouping[b]
	if !ok {
		keys = map[suiteql.Field]bool{}
		for _, x := range b.GroupKeys() {
			if key, ok := r.a.keyField(x); ok {
				keys[r.root(key)] = true
			}
		}
		if r.grouping == nil {
			r.grouping = map[*suiteql.Block]map[suiteql.Field]bool{}
		}
		r.grouping[b] = keys
	}
	return keys[r.root(f)] || keys[suiteql.Field{Name: f.Name}]
}

// given returns the values that an origin's CASE conditions pin, by root.
func (r *Rows) given(o Origin) map[suiteql.Field]string {
	if o.conditions == nil {
		return nil
	}
	pins := map[suiteql.Field]string{}
	pin := func(x, y suiteql.Expr) {
		f, isField := r.a.keyField(x)
		if value, ok := r.constant(y); ok && isField {
			pins[r.root(f)] = value
		}
	}
	both := func(x, y suiteql.Expr) { pin(x, y); pin(y, x) }
	for g := o.conditions; g != nil && r.a.Spend(1+(g.cond.Pos().End-g.cond.Pos().Start)/16); g = g.up {
		if g.operand != nil {
			r.a.relate(g.operand, g.cond, !g.failed, both)
		} else {
			r.a.equalities(g.cond, g.failed, both)
		}
	}
	return pins
}

func (r *Rows) pinnedGiven(f suiteql.Field, given map[suiteql.Field]string) (string, bool) {
	if value, ok := given[r.root(f)]; ok {
		return value, true
	}
	return r.Pinned(f)
}

// fixedIn returns a test of whether a field has one value in each total that b makes of an origin.
func (r *Rows) fixedIn(b *suiteql.Block, o Origin) func(suiteql.Field) bool {
	given := r.given(o)
	return func(f suiteql.Field) bool {
		_, pinned := r.pinnedGiven(f, given)
		return pinned || r.groups(b, f)
	}
}

// holds reports whether every total that b makes of an origin has one value of a dimension.
func (r *Rows) holds(b *suiteql.Block, o Origin, d model.Dimension) bool {
	return slices.ContainsFunc(r.carriers(o.Relation, d), r.fixedIn(b, o))
}

// OneLine reports whether a table of lines gives at most one row for each transaction.
func (r *Rows) OneLine(rel *suiteql.Relation) bool { return r.oneLine(rel, nil) }

func (r *Rows) oneLine(rel *suiteql.Relation, given map[suiteql.Field]string) bool {
	pinned := func(f suiteql.Field) bool {
		_, ok := r.pinnedGiven(f, given)
		return ok
	}
	switch {
	case slices.Contains(r.absent, rel), picksOne(rel, model.Transactions, pinned):
		return true
	case rel.Table == model.Lines:
		main, _ := r.pinnedGiven(rel.Field("mainline"), given)
		return main == "T" || main == unknownValue
	}
	return rel.Table == model.AccountingLines && slices.ContainsFunc(r.Tables, func(line *suiteql.Relation) bool {
		return line.Table == model.Lines && r.BothKeys(line, rel) && r.oneLine(line, given)
	})
}

// picksOne reports whether fixed fields leave one of the rows that rel has for a row of the parent table.
func picksOne(rel *suiteql.Relation, parent string, isFixed func(suiteql.Field) bool) bool {
	return slices.ContainsFunc(model.Find(rel.Table).Joins, func(join model.Join) bool {
		return join.To == parent && slices.ContainsFunc(join.OneBy, func(name string) bool { return isFixed(rel.Field(name)) })
	})
}

// BothKeys reports whether a line and an accounting line are matched on the transaction and on the line.
func (r *Rows) BothKeys(line, accounting *suiteql.Relation) bool {
	return r.Same(DocumentOf(line), DocumentOf(accounting)) && r.Same(line.Field("id"), accounting.Field("transactionline"))
}

// plain reports whether a subquery passes on every row that its joins make.
// One with a window function may be there to keep one row of each group.
func (r *Rows) plain(rel *suiteql.Relation) bool {
	b := r.branch[rel]
	if b == nil || b.Aggregated() || b.Distinct || b.Windowed || rel.Sub.Deduplicates || !r.a.Spend(len(b.Exprs)/8) {
		return false
	}
	rows, capped := b.Cap()
	return !capped || rows > 1
}

// Joined lists the base tables whose rows reach b's aggregates one by one:
// its own, and those of subqueries that neither group nor pick rows.
func (r *Rows) Joined(b *suiteql.Block) []*suiteql.Relation {
	var tables []*suiteql.Relation
	for _, rel := range b.Relations {
		if rel.Table != "" {
			tables = append(tables, rel)
		} else if r.a.Spend(1) && r.plain(rel) {
			tables = append(tables, r.Joined(r.branch[rel])...)
		}
	}
	return tables
}

// children returns the tables of b that are joined to the origin's row, and have many rows for it.
func (r *Rows) children(b *suiteql.Block, o Origin) []*suiteql.Relation {
	if o.Ops.Has(Allocated) {
		return nil
	}
	return slices.DeleteFunc(r.Joined(b), func(rel *suiteql.Relation) bool {
		return slices.Contains(r.absent, rel) || !slices.ContainsFunc(model.Find(rel.Table).Joins, func(join model.Join) bool {
			return join.To == o.Table() && r.Same(o.Relation.Field("id"), rel.Field(join.Column))
		})
	})
}

// repeaters returns the tables of b that repeat the rows of a transaction.
func (r *Rows) repeaters(b *suiteql.Block, o Origin) []*suiteql.Relation {
	if o.Table() != model.Transactions {
		return nil
	}
	given := r.given(o)
	found := slices.DeleteFunc(r.children(b, o), func(rel *suiteql.Relation) bool { return r.a.Exhausted() || r.oneLine(rel, given) })
	if r.a.Exhausted() {
		return nil
	}
	return found
}

// testedFields lists the columns in the filters and GROUP BY of the rows' blocks.
func (r *Rows) testedFields() []suiteql.Field {
	if r.tested != nil {
		return r.tested
	}
	r.tested = make([]suiteql.Field, 0, 32)
	for b := range r.blocks {
		for _, f := range b.Filters {
			r.tested = r.appendFields(r.tested, f.X)
		}
		for _, key := range b.GroupKeys() {
			r.tested = r.appendFields(r.tested, key)
		}
	}
	return r.tested
}

func (r *Rows) appendFields(fields []suiteql.Field, x suiteql.Expr) []suiteql.Field {
	suiteql.Walk(x, func(n suiteql.Node) bool {
		if c, ok := n.(*suiteql.Column); ok {
			fields = append(fields, r.source(r.a.Field(c)))
		}
		return r.a.Spend(1)
	})
	return fields
}
