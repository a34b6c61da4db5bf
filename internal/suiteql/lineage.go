package suiteql

import (
	"cmp"
	"slices"
	"strings"
)

// Lineage says where one column of a result came from.
type Lineage struct {
	Key string
	// Sources is empty for a constant, and for a column that the query does not explain.
	Sources []Provenance
}

// Provenance is one origin of a result's column, with what decides whether its rows can be added up.
type Provenance struct {
	Origin
	// Evidence is indexed by Dimension, and is set for the columns of transactions, lines and budgets.
	Evidence [dimensions]Evidence
	// LinesPicked is set if a filter or grouping tells main lines from other lines.
	LinesPicked bool
	// Repeated is set if a join may show the value on several rows.
	Repeated bool
	// Inflated is set if the query itself added up values that a join had repeated.
	Inflated bool
	// Subtotals is set if some rows total others, through ROLLUP, CUBE or GROUPING SETS.
	Subtotals bool
}

// Evidence is what a query shows of one dimension of a value.
type Evidence struct {
	// Pinned is the value on every row, "?" if that is not a literal, or "" if it can vary.
	Pinned string
	// Keys are the result's columns that show the dimension.
	Keys []string
	// Mixed is set if the query added up or averaged values without pinning or grouping by the dimension.
	// A sum that is not Mixed in Document has one currency, whatever Currency says.
	Mixed bool
}

// Keys returns the result key of each item of the outermost select list.
func (a *Analysis) Keys() []string { return a.Root.Branches[0].Keys() }

// Lineage traces the columns of the query's result. It takes their keys,
// because only the result can tell what a star stood for.
func (a *Analysis) Lineage(keys []string) []Lineage {
	a.fuel = max(a.fuel, 0) + 200_000 + 2_000*len(keys)
	l := lineager{Analysis: a, keys: keys, shown: map[*Rows]map[Field][]string{}}
	l.reader = &Block{Select: &Select{}}
	l.result = l.reader.addRelation(nil, Ident{})
	l.result.Sub = a.Root

	columns := make([]Lineage, len(keys))
	for i, key := range keys {
		t := tracer{Analysis: a}
		t.traceField(Field{l.result, strings.ToLower(key)}, Origin{})
		columns[i].Key = key
		for _, o := range t.found {
			columns[i].Sources = append(columns[i].Sources, l.provenance(o))
		}
	}
	return columns
}

// lineager reads the result as if it were a subquery of one more block.
type lineager struct {
	*Analysis
	keys   []string
	reader *Block
	result *Relation
	shown  map[*Rows]map[Field][]string
}

func (l *lineager) provenance(o Origin) Provenance {
	p := Provenance{Origin: o}
	for h := o.via; h != nil; h = h.up {
		p.Subtotals = p.Subtotals || h.block.HasSubtotals()
	}
	rows := l.rowsVia(l.reader, o.via)
	if rows == nil {
		return p
	}
	if isEntity(o.Table()) {
		p.Inflated = o.sum != nil && o.call.Name == "sum" && !o.call.Distinct && rows.joinsDocuments(o.sum.block, o)
		p.Repeated = l.repeated(rows, o)
	}
	if !IsLedger(o.Table()) && !IsBudget(o.Table()) {
		return p
	}
	for d := range dimensions {
		p.Evidence[d] = l.evidence(rows, o, d)
	}
	p.LinesPicked = slices.ContainsFunc(rows.testedFields(), o.picksLines) || rows.OneLine(o.Relation)
	if o.sum != nil {
		sum := Sum{o, o.call, o.sum.block, rows}
		p.LinesPicked = p.LinesPicked || sum.Tests(o.picksLines)
		p.Inflated = len(sum.RepeatedBy()) > 0 || rows.JoinsBudgetToLedger(sum.Block) || sum.RepeatsYear()
	}
	p.Repeated = l.repeated(rows, o)
	return p
}

func (l *lineager) evidence(rows *Rows, o Origin, d Dimension) Evidence {
	var e Evidence
	given := rows.given(o)
	for _, f := range rows.carriers(o.Relation, d) {
		if value, ok := rows.pinnedGiven(f, given); ok && e.Pinned == "" {
			e.Pinned = value
		}
		for _, key := range l.keysByField(rows)[rows.root(f)] {
			if !slices.Contains(e.Keys, key) {
				e.Keys = append(e.Keys, key)
			}
		}
	}
	folded := cmp.Or(o.sum, o.mean)
	for h := folded; h != nil; h = h.up {
		if h.relation == nil { // in a scalar subquery, the columns of the block round it are fixed
			e.Mixed = e.Mixed || !l.holdsAlone(h.block, o, d)
		} else if h == folded || h.block.Aggregated() {
			e.Mixed = e.Mixed || !rows.holds(h.block, o, d)
		}
	}
	return e
}

func (l *lineager) holdsAlone(b *Block, o Origin, d Dimension) bool {
	rows := l.Rows(b)
	return rows != nil && rows.holds(b, o, d)
}

func (l *lineager) keysByField(rows *Rows) map[Field][]string {
	if l.shown[rows] == nil {
		l.shown[rows] = map[Field][]string{}
		for _, key := range l.keys {
			root := rows.root(Field{l.result, strings.ToLower(key)})
			l.shown[rows][root] = append(l.shown[rows][root], key)
		}
	}
	return l.shown[rows]
}

// repeated looks for a join that repeats the value, in the blocks that it
// passes after it was last folded.
func (l *lineager) repeated(rows *Rows, o Origin) bool {
	var repeated bool
	for h := o.via; h != nil; h = h.up {
		b := h.block
		if h == o.sum {
			repeated = false
			continue
		}
		lines := rows.repeaters(rows.Joined(b), o)
		joined := len(lines) > 0 || o.IsAmount() && rows.JoinsBudgetToLedger(b) || l.ledgerRepeats(rows, b, o) || rows.joinsDocuments(b, o) ||
			rows.joinsMonths(b, o, func(f Field) bool { _, pinned := rows.Pinned(f); return pinned })
		if b.Distinct || b.Aggregated() {
			repeated = (repeated || joined) && l.keepsOtherTables(rows, b, o)
		} else {
			repeated = repeated || joined
		}
	}
	return repeated
}

// joinsDocuments reports whether b repeats a figure of a customer or vendor, such as its balance, on each of its transactions.
func (r *Rows) joinsDocuments(b *Block, o Origin) bool {
	return isEntity(o.Table()) && !o.Ops.Has(Allocated) && slices.ContainsFunc(r.Joined(b), func(rel *Relation) bool {
		return rel.Table == Transactions && !r.absent[rel] && r.Same(Field{o.Relation, "id"}, Field{rel, "entity"})
	})
}

// ledgerRepeats reports whether lines and accounting lines are joined on the transaction alone.
func (l *lineager) ledgerRepeats(rows *Rows, b *Block, o Origin) bool {
	if o.Table() != Lines && o.Table() != AccountingLines {
		return false
	}
	return slices.ContainsFunc(rows.Joined(b), func(other *Relation) bool {
		line, accounting := o.Relation, other
		if line.Table != Lines {
			line, accounting = accounting, line
		}
		return line.Table == Lines && accounting.Table == AccountingLines &&
			rows.Same(line.Document(), accounting.Document()) && !rows.BothKeys(line, accounting) && !rows.OneLine(other)
	})
}

// keepsOtherTables reports whether a block that folds rows still tells apart those of a table that repeats the origin.
func (l *lineager) keepsOtherTables(rows *Rows, b *Block, o Origin) bool {
	keys := b.GroupKeys()
	if !b.Aggregated() {
		for _, item := range b.Items {
			keys = append(keys, item.X)
		}
	}
	var fields []Field
	for _, key := range keys {
		fields = rows.appendFields(fields, key)
	}
	return b.stars != nil || slices.ContainsFunc(fields, func(f Field) bool {
		return f.Relation != o.Relation && !rows.Same(f, o.Relation.Document()) && (!isEntity(o.Table()) || !rows.Same(f, Field{o.Relation, "id"}))
	})
}
