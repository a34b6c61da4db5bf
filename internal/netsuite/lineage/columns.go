package lineage

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Column says where one column of a result came from.
type Column struct {
	Key string
	// Sources is empty for a constant, and for a column that the query does not explain.
	Sources []Source
}

// Source is one origin of a result's column, with what decides whether its rows can be added up.
type Source struct {
	Origin
	// Rows is nil if the query joins too much to reason about.
	Rows *Rows
	// Evidence is indexed by Dimension, and is set for the columns of the ledger, links and budgets.
	Evidence [model.Dimensions]Evidence
	// LinesPicked is set if a filter or grouping tells main lines from other lines.
	LinesPicked bool
	// Repeated is set if a join may show the value on several rows.
	Repeated bool
	// Inflated is set if the query itself added up values that a join had repeated.
	Inflated bool
	// Overlaps is set if the query made totals that may each include the same value.
	Overlaps bool
	// Journals is set if filters ask for journals, and NegativeOn has the types asked for on which the value is negative.
	Journals   bool
	NegativeOn []string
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

// ExpandedKeys is Keys with the columns that a star passes on from subqueries, as far as the text tells.
func (a *Analysis) ExpandedKeys() []string {
	var keys []string
	for blocks := a.Root.Branches[:1:1]; len(blocks) > 0 && a.Spend(len(blocks[0].Items)); blocks = blocks[1:] {
		keys = append(keys, slices.DeleteFunc(blocks[0].Keys(), func(key string) bool { return key == "*" })...)
		for _, rel := range blocks[0].Relations {
			if rel.Sub != nil && blocks[0].Stars != nil {
				blocks = append(blocks, rel.Sub.Branches[0])
			}
		}
	}
	return keys
}

// Columns traces the columns of the query's result. It takes their keys,
// because only the result can tell what a star stood for.
func (a *Analysis) Columns(keys []string) []Column {
	a.Allow(200_000 + 2_000*len(keys))
	l := resultTracer{Analysis: a, keys: keys, shown: map[*Rows]map[suiteql.Field][]string{}}
	l.reader = &suiteql.Block{Select: &suiteql.Select{}}
	l.result = &suiteql.Relation{Block: l.reader, Sub: a.Root}
	l.reader.Relations = []*suiteql.Relation{l.result}

	columns := make([]Column, len(keys))
	for i, key := range keys {
		t := tracer{Analysis: a}
		t.traceField(l.result.Field(strings.ToLower(key)), Origin{})
		columns[i].Key = key
		for _, o := range t.found {
			columns[i].Sources = append(columns[i].Sources, l.source(o))
		}
	}
	return columns
}

// resultTracer reads the result as if it were a subquery of one more block.
type resultTracer struct {
	*Analysis
	keys   []string
	reader *suiteql.Block
	result *suiteql.Relation
	shown  map[*Rows]map[suiteql.Field][]string
}

func (l *resultTracer) source(o Origin) Source {
	p := Source{Origin: o}
	rows := l.rowsVia(l.reader, o.via)
	if rows == nil {
		return p
	}
	p.Rows = rows
	if o.Model().Kind == 0 {
		return p
	}
	p.Repeated = l.repeated(rows, o)
	if o.Model().Kind == model.Entity { // its balance, say, is repeated on each of its transactions
		p.Inflated = o.sum != nil && !o.call.Distinct && len(rows.Repeaters(o.sum.block, o)) > 0
		return p
	}
	for d := range model.Dimensions {
		p.Evidence[d] = l.evidence(rows, o, d)
	}
	p.Journals = rows.HasJournals(o)
	if o.IsSignedTotal() {
		p.NegativeOn = rows.NegativeTypes(o)
	}
	p.LinesPicked = slices.ContainsFunc(rows.testedFields(), rows.picksLines(o)) || rows.OneLine(o.Relation) || rows.testsSign(l.reader, o)
	if o.sum != nil {
		sum := Sum{Origin: o, Call: o.call, Block: o.sum.block, Rows: rows}
		p.LinesPicked = p.LinesPicked || sum.takesOneSide()
		p.Inflated = len(sum.RepeatedBy()) > 0 || rows.JoinsBudgetToLedger(sum.Block)
		p.Overlaps = slices.ContainsFunc(rows.Repeaters(sum.Block, o), func(joined Repeater) bool { return !isLine(joined.Relation) })
	}
	return p
}

func (l *resultTracer) evidence(rows *Rows, o Origin, d model.Dimension) Evidence {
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
	if e.Pinned == "" {
		e.Pinned = rows.soleValue(o, d)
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

func (l *resultTracer) holdsAlone(b *suiteql.Block, o Origin, d model.Dimension) bool {
	rows := l.Rows(b)
	return rows != nil && rows.holds(b, o, d)
}

func (l *resultTracer) keysByField(rows *Rows) map[suiteql.Field][]string {
	if l.shown[rows] == nil {
		l.shown[rows] = map[suiteql.Field][]string{}
		for _, key := range l.keys {
			root := rows.root(l.result.Field(strings.ToLower(key)))
			l.shown[rows][root] = append(l.shown[rows][root], key)
		}
	}
	return l.shown[rows]
}

// repeated looks for a join that repeats the value, in the blocks that it
// passes after it was last folded.
func (l *resultTracer) repeated(rows *Rows, o Origin) bool {
	var repeated bool
	for h := o.via; h != nil; h = h.up {
		b := h.block
		if h == o.sum {
			repeated = false
			continue
		}
		joined := len(rows.Repeaters(b, o)) > 0 || o.IsAmount() && rows.JoinsBudgetToLedger(b) || l.ledgerRepeats(rows, b, o)
		if b.Distinct || b.Aggregated() {
			repeated = (repeated || joined) && l.keepsOtherTables(rows, b, o)
		} else {
			repeated = repeated || joined
		}
	}
	return repeated
}

// ledgerRepeats reports whether lines and accounting lines are joined on the transaction alone.
func (l *resultTracer) ledgerRepeats(rows *Rows, b *suiteql.Block, o Origin) bool {
	if !isLine(o.Relation) {
		return false
	}
	return slices.ContainsFunc(rows.Joined(b), func(other *suiteql.Relation) bool {
		line, accounting := o.Relation, other
		if line.Table != model.Lines {
			line, accounting = accounting, line
		}
		return line.Table == model.Lines && accounting.Table == model.AccountingLines &&
			rows.Same(DocumentOf(line), DocumentOf(accounting)) && !rows.BothKeys(line, accounting) && !rows.OneLine(other)
	})
}

// keepsOtherTables reports whether a block that folds rows still tells apart those of a table that repeats the origin.
func (l *resultTracer) keepsOtherTables(rows *Rows, b *suiteql.Block, o Origin) bool {
	keys := b.GroupKeys()
	if !b.Aggregated() {
		for _, item := range b.Items {
			keys = append(keys, item.X)
		}
	}
	var fields []suiteql.Field
	for _, key := range keys {
		fields = rows.appendFields(fields, key)
	}
	return b.Stars != nil || slices.ContainsFunc(fields, func(f suiteql.Field) bool {
		return f.Relation != o.Relation && !rows.Same(f, DocumentOf(o.Relation)) && (o.Model().Kind != model.Entity || !rows.Same(f, o.Relation.Field("id")))
	})
}
