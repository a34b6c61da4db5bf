package suiteql

import "slices"

// Dimension is something that amounts must share before they can be added.
type Dimension uint8

// The dimensions of an amount.
const (
	Currency Dimension = iota
	Subsidiary
	Book
	MainLine
	Document
	dimensions
)

// carriers returns the fields that tell a dimension of the amounts in rel.
func (r *Rows) carriers(rel *Relation, d Dimension) []Field {
	switch d {
	case Document:
		return []Field{rel.Document()}
	case MainLine:
		return []Field{{rel, "mainline"}}
	case Book:
		return r.withNames([]Field{{rel, "accountingbook"}}, "accountingbook")
	}
	var fields []Field
	for _, other := range r.Tables {
		sameBudget := IsBudget(rel.Table) && IsBudget(other.Table) && other.Table != rel.Table
		if other != rel && !sameBudget && (!IsLedger(other.Table) || !r.Same(other.Document(), rel.Document())) {
			continue
		}
		switch {
		case d == Subsidiary:
			fields = append(fields, Field{other, "subsidiary"})
		case other.Table == Transactions || other == rel:
			fields = append(fields, Field{other, "currency"})
		}
	}
	if d == Subsidiary {
		return r.withNames(fields, "subsidiary")
	}
	return r.withNames(fields, "currency")
}

// withNames adds the columns that name an id's row in the table joined on it.
// A subsidiary's currency is the base currency of its ledger, so that serves as well.
func (r *Rows) withNames(ids []Field, table string) []Field {
	fields := ids
	for _, rel := range r.Tables {
		if rel.Table != table || !slices.ContainsFunc(ids, func(id Field) bool { return r.Matched(id, Field{rel, "id"}) }) {
			continue
		}
		fields = append(fields, Field{rel, "name"}, Field{rel, "fullname"}, Field{rel, "legalname"}, Field{rel, "symbol"})
		switch table {
		case "subsidiary":
			fields = append(fields, r.withNames([]Field{{rel, "currency"}}, "currency")...)
		case "accountingbook":
			if primary, _ := r.Pinned(Field{rel, "isprimary"}); primary == "T" {
				fields = append(fields, Field{rel, "isprimary"})
			}
		}
	}
	return fields
}

// GroupKeys returns the expressions that b groups by, with those inside ROLLUP,
// CUBE and GROUPING SETS, and with an alias or position replaced by its item.
func (b *Block) GroupKeys() []Expr {
	var keys []Expr
	var add func(xs []Expr)
	add = func(xs []Expr) {
		for _, x := range xs {
			if inner := subtotalled(x); inner != nil {
				add(inner)
				continue
			}
			keys = append(keys, x)
			if n, ok := NumberOf(x); ok && n >= 1 && n <= float64(len(b.Items)) {
				keys = append(keys, b.Items[int(n)-1].X)
			} else if c, ok := Unparen(x).(*Column); ok && c.Path == nil {
				if i, ok := b.keys()[c.Name.Name]; ok {
					keys = append(keys, b.Items[i].X)
				}
			}
		}
	}
	add(b.GroupBy)
	return keys
}

func subtotalled(x Expr) []Expr {
	switch x := Unparen(x).(type) {
	case *Tuple:
		return x.Items
	case *Call:
		if x.Name == "rollup" || x.Name == "cube" || x.Name == "grouping sets" {
			return x.Args
		}
	}
	return nil
}

// HasSubtotals reports whether the block adds rows that total its other rows.
func (b *Block) HasSubtotals() bool {
	return slices.ContainsFunc(b.GroupBy, func(x Expr) bool {
		_, call := Unparen(x).(*Call)
		return call && subtotalled(x) != nil
	})
}

// groups reports whether b groups by f.
func (r *Rows) groups(b *Block, f Field) bool {
	keys, ok := r.grouping[b]
	if !ok {
		keys = map[Field]bool{}
		for _, x := range b.GroupKeys() {
			if key, ok := r.a.keyField(x); ok {
				keys[r.root(key)] = true
			}
		}
		if r.grouping == nil {
			r.grouping = map[*Block]map[Field]bool{}
		}
		r.grouping[b] = keys
	}
	return keys[r.root(f)] || keys[Field{Name: f.Name}]
}

// given returns the values that an origin's CASE conditions pin, by root.
func (r *Rows) given(o Origin) map[Field]string {
	if o.guards == nil {
		return nil
	}
	pins := map[Field]string{}
	pin := func(x, y Expr) {
		f, isField := r.a.keyField(x)
		if value, ok := r.constant(y); ok && isField {
			pins[r.root(f)] = value
		}
	}
	both := func(x, y Expr) { pin(x, y); pin(y, x) }
	for g := o.guards; g != nil && r.a.spend(1+(g.cond.Pos().End-g.cond.Pos().Start)/16); g = g.up {
		if g.operand != nil {
			r.a.relate(g.operand, g.cond, !g.failed, both)
		} else {
			r.a.equalities(g.cond, g.failed, both)
		}
	}
	return pins
}

func (r *Rows) pinnedGiven(f Field, given map[Field]string) (string, bool) {
	if value, ok := given[r.root(f)]; ok {
		return value, true
	}
	return r.Pinned(f)
}

// holds reports whether every total that b makes of an origin has one value of a dimension.
func (r *Rows) holds(b *Block, o Origin, d Dimension) bool {
	given := r.given(o)
	return slices.ContainsFunc(r.carriers(o.Relation, d), func(f Field) bool {
		_, pinned := r.pinnedGiven(f, given)
		return pinned || r.groups(b, f)
	})
}

// OneLine reports whether a table of lines gives at most one row for each transaction.
func (r *Rows) OneLine(rel *Relation) bool { return r.oneLine(rel, nil) }

func (r *Rows) oneLine(rel *Relation, given map[Field]string) bool {
	pinned := func(name string) bool {
		_, ok := r.pinnedGiven(Field{rel, name}, given)
		return ok
	}
	switch {
	case r.absent[rel]:
		return true
	case rel.Table == Lines:
		main, _ := r.pinnedGiven(Field{rel, "mainline"}, given)
		return main == "T" || main == unknownValue || pinned("id") || pinned("linesequencenumber") || pinned("uniquekey")
	case rel.Table == AccountingLines:
		return pinned("transactionline") || slices.ContainsFunc(r.Tables, func(line *Relation) bool {
			return line.Table == Lines && r.BothKeys(line, rel) && r.oneLine(line, given)
		})
	}
	return false
}

// BothKeys reports whether a line and an accounting line are matched on the transaction and on the line.
func (r *Rows) BothKeys(line, accounting *Relation) bool {
	return r.Same(line.Document(), accounting.Document()) && r.Same(Field{line, "id"}, Field{accounting, "transactionline"})
}

// plain reports whether a subquery passes on every row that its joins make.
// One with a window function may be there to keep one row of each group.
func (r *Rows) plain(rel *Relation) bool {
	b := r.branch[rel]
	if b == nil || b.Aggregated() || b.Distinct || b.Windowed || rel.Sub.deduplicates || !r.a.spend(len(b.Exprs)/8) {
		return false
	}
	rows, capped := b.Cap()
	return !capped || rows > 1
}

// Joined lists the base tables whose rows reach b's aggregates one by one:
// its own, and those of subqueries that neither group nor pick rows.
func (r *Rows) Joined(b *Block) []*Relation {
	var tables []*Relation
	for _, rel := range b.Relations {
		if rel.Table != "" {
			tables = append(tables, rel)
		} else if r.a.spend(1) && r.plain(rel) {
			tables = append(tables, r.Joined(r.branch[rel])...)
		}
	}
	return tables
}

// repeaters returns those of tables that repeat the rows of a transaction.
func (r *Rows) repeaters(tables []*Relation, o Origin) []*Relation {
	if o.Table() != Transactions || o.Ops.Has(Allocated) {
		return nil
	}
	document, given := o.Relation.Document(), r.given(o)
	var found []*Relation
	for _, rel := range tables {
		var its bool
		switch {
		case rel.Table == Lines || rel.Table == AccountingLines:
			its = r.Same(document, rel.Document())
		case IsLink(rel.Table):
			its = r.Same(document, Field{rel, "previousdoc"}) || r.Same(document, Field{rel, "nextdoc"})
		}
		if its && !r.a.Exhausted() && !r.oneLine(rel, given) {
			found = append(found, rel)
		}
	}
	if r.a.Exhausted() {
		return nil
	}
	return found
}

// testedFields lists the columns in the filters and GROUP BY of the rows' blocks.
func (r *Rows) testedFields() []Field {
	if r.tested != nil {
		return r.tested
	}
	r.tested = make([]Field, 0, 32)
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

func (r *Rows) appendFields(fields []Field, x Expr) []Field {
	Walk(x, func(n Node) bool {
		if c, ok := n.(*Column); ok {
			fields = append(fields, r.source(r.a.Field(c)))
		}
		return r.a.spend(1)
	})
	return fields
}
