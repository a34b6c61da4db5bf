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
		return documentsOf(rel)
	case model.MainLine:
		return []suiteql.Field{rel.Field("mainline")}
	case model.Book:
		return r.withLabels("accountingbook", rel.Field("accountingbook"))
	}
	var ids, currencies []suiteql.Field
	for _, other := range r.Tables {
		switch {
		case kindOf(other) == model.Entity && d != model.Category && r.isPartyOf(other, rel):
			// Grouping by the party's currency is a known slip, but a query that keeps to one has dealt with the doubt.
			if _, pinned := r.Pinned(other.Field("currency")); pinned && d == model.Currency {
				currencies = append(currencies, other.Field("currency"))
			} else if d == model.Subsidiary {
				ids = append(ids, other.Field("subsidiary"))
			}
		case !r.describes(other, rel):
		case d == model.Category:
			ids = append(ids, other.Field("category"))
		case d == model.Subsidiary:
			ids = append(ids, other.Field("subsidiary"))
			currencies = append(currencies, other.Field("subsidiarybookcurrency"))
			if other.Table == model.Budgets {
				currencies = append(currencies, other.Field("currency"))
			}
		case other.Table == model.Transactions || other == rel:
			currencies = append(currencies, other.Field("currency"))
		}
	}
	if d == model.Category {
		return r.withLabels("budgetcategory", ids...)
	}
	return append(r.withLabels("subsidiary", ids...), r.withLabels("currency", currencies...)...)
}

// isPartyOf reports whether a customer or vendor is that of rel's transaction, which as a rule is in its currency and subsidiary.
func (r *Rows) isPartyOf(party, rel *suiteql.Relation) bool {
	return slices.ContainsFunc(r.Tables, func(header *suiteql.Relation) bool {
		return header.Table == model.Transactions && r.Matched(header.Field("entity"), party.Field("id")) && r.describes(header, rel)
	})
}

// isOfDocument is describes for what the two ends of a link do not share, such as type and date. It goes by the earlier one.
func (r *Rows) isOfDocument(other, rel *suiteql.Relation) bool {
	return r.describes(other, rel) && (kindOf(rel) != model.Link || r.Same(DocumentOf(other), DocumentOf(rel)))
}

// describes reports whether other is rel, or is about the same transaction or budget.
func (r *Rows) describes(other, rel *suiteql.Relation) bool {
	if other == rel || kindOf(rel) == model.Budget {
		return other == rel || kindOf(other) == model.Budget && other.Table != rel.Table
	}
	return kindOf(other) == model.Ledger &&
		slices.ContainsFunc(documentsOf(rel), func(id suiteql.Field) bool { return r.Same(DocumentOf(other), id) })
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

// pinnedFor returns a test of whether a field has one value wherever an origin is read.
func (r *Rows) pinnedFor(o Origin) func(suiteql.Field) bool {
	given := r.given(o)
	return func(f suiteql.Field) bool {
		_, pinned := r.pinnedGiven(f, given)
		return pinned
	}
}

// fixedIn returns a test of whether a field has one value in each total that b makes of an origin.
func (r *Rows) fixedIn(b *suiteql.Block, o Origin) func(suiteql.Field) bool {
	isPinned := r.pinnedFor(o)
	return func(f suiteql.Field) bool { return isPinned(f) || r.groups(b, f) }
}

// holds reports whether every total that b makes of an origin has one value of a dimension.
func (r *Rows) holds(b *suiteql.Block, o Origin, d model.Dimension) bool {
	return slices.ContainsFunc(r.carriers(o.Relation, d), r.fixedIn(b, o)) || r.soleValue(o, d) != ""
}

// testedFields lists the columns in the filters and GROUP BY of the rows' blocks.
func (r *Rows) testedFields() []suiteql.Field {
	if r.tested != nil {
		return r.tested
	}
	r.tested = make([]suiteql.Field, 0, 32)
	for _, b := range r.order {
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
