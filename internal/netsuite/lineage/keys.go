package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Loose is a joined table or subquery that can have several rows for one row of a sum.
type Loose struct {
	*suiteql.Relation
	// Missing names the part of its key that the join leaves open.
	Missing string
}

// keyClosure works out which joined rows one row of a sum settles, as their keys become known.
type keyClosure struct {
	Sum
	known  map[suiteql.Field]bool // by root
	joined []suiteql.Field        // the fields that equal others
}

// LooseJoin returns a relation whose key is neither joined on, pinned nor grouped by. Its Relation is nil if there is none.
// Joins between a transaction and its own lines and links are left to [Sum.RepeatedBy].
func (s Sum) LooseJoin() Loose {
	r := s.Rows
	open := r.units(s.Block)
	at := slices.IndexFunc(open, func(rel *suiteql.Relation) bool { return r.isWithin(s.Relation, rel) })
	if at < 0 || len(open) < 2 || !r.a.Spend(len(open)*len(open)+len(r.equal)) {
		return Loose{}
	}
	own := open[at]
	c := keyClosure{Sum: s, known: make(map[suiteql.Field]bool, len(r.equal)), joined: make([]suiteql.Field, 0, 2*len(r.equal))}
	for f, g := range r.equal {
		c.joined = append(c.joined, f, g)
	}
	for progress := true; progress; {
		before := len(open)
		// Most tables are joined on their whole key, which is quick to see.
		open = c.settleAll(open, func(rel *suiteql.Relation) bool { return rel == own || c.isKeyKnown(rel) })
		if len(open) == before {
			open = c.settleAll(open, func(rel *suiteql.Relation) bool { return c.missing(rel) == "" })
		}
		progress = len(open) < before
	}
	// A table that waits only for another loose one is not the cause.
	for _, rel := range open {
		missing := c.missing(rel)
		if r.LookupOf(rel).By.Name == "" && (missing == "accountingbook" || own.Sub != nil || !areOfDocuments(own, rel) || c.sharesOnlyParty(rel)) {
			return Loose{rel, missing}
		}
	}
	return Loose{}
}

// sharesOnlyParty reports whether another transaction is joined by its customer or vendor, who can have any number.
func (c keyClosure) sharesOnlyParty(rel *suiteql.Relation) bool {
	return rel.Table == model.Transactions && c.known[c.Rows.root(rel.Field("entity"))]
}

func areOfDocuments(own, other *suiteql.Relation) bool {
	return kindOf(own) != 0 && kindOf(own) != model.Entity && kindOf(other) != 0 && kindOf(other) != model.Entity
}

// units is [Rows.Joined] with the subqueries that fold or pick rows.
func (r *Rows) units(b *suiteql.Block) []*suiteql.Relation {
	var units []*suiteql.Relation
	for _, rel := range b.Relations {
		if rel.Table == "" && r.a.Spend(1) && r.passesEveryRow(rel) && len(rel.Sub.Branches) == 1 {
			units = append(units, r.units(r.branch[rel])...)
		} else {
			units = append(units, rel)
		}
	}
	return units
}

// settleAll returns the relations that are still open.
func (c keyClosure) settleAll(open []*suiteql.Relation, isSettled func(*suiteql.Relation) bool) []*suiteql.Relation {
	return slices.DeleteFunc(open, func(rel *suiteql.Relation) bool {
		if !isSettled(rel) {
			return false
		}
		c.settle(rel)
		return true
	})
}

func (c keyClosure) isKeyKnown(rel *suiteql.Relation) bool {
	return rel.Table != "" && !slices.ContainsFunc(model.Find(rel.Table).Key, func(column string) bool { return !c.known[c.Rows.root(rel.Field(column))] })
}

func (c keyClosure) settle(rel *suiteql.Relation) {
	for _, f := range c.joined {
		if f.Relation == rel || f.Relation == nil || rel.Table == "" && c.Rows.isWithin(f.Relation, rel) {
			c.known[c.Rows.root(f)] = true
		}
	}
}

func (c keyClosure) isFixed(f suiteql.Field) bool {
	r := c.Rows
	if c.known[r.root(f)] {
		return true
	}
	if _, pinned := r.Pinned(f); pinned || r.groups(c.Block, f) {
		return true
	}
	source := r.source(f)
	list := model.Find(source.Table()).Reference(source.Name).To
	if list == "" || source.Name == "id" {
		return false
	}
	if slices.ContainsFunc(r.withLabels(list, f)[1:], r.fixedIn(c.Block, c.Origin)) {
		return true
	}
	// Few accounts have several books or budget categories, so those count only where the lists show them.
	pick := r.PickAt(Origin{Field: source, conditions: c.conditions}, f, list)
	isRare := list == model.Books || list == model.Categories || list == model.Subsidiaries
	return pick.Tested && !pick.Sure || len(pick.Records) == 1 || isRare && len(pick.All) == 0
}

// missing returns a part of a relation's key that is still open, or "".
func (c keyClosure) missing(rel *suiteql.Relation) string {
	r, t := c.Rows, model.Find(rel.Table)
	if rel.Table == "" {
		return c.missingGroupKey(rel)
	}
	firstOpen := func(columns model.Names) string {
		if at := slices.IndexFunc(columns, func(column string) bool { return !c.isFixed(rel.Field(column)) }); at >= 0 {
			return columns[at]
		}
		return ""
	}
	missing := firstOpen(t.Key)
	if missing != "" && t.Grain != nil {
		missing = firstOpen(t.Grain)
	}
	isLabelled := func(column string) bool { return c.isFixed(rel.Field(column)) }
	switch {
	case missing == "", slices.Contains(r.absent, rel), slices.ContainsFunc(t.Labels, isLabelled):
		return ""
	case isLine(rel) && (missing == "id" || missing == "transactionline") && r.OneLine(rel):
		return ""
	case rel.Table == model.Periods:
		return c.overlappingPeriods(rel)
	case t.Kind == 0 && t.Name != model.Rates && r.IsFiltered(Origin{Field: rel.Field("id")}, "isprimary"), c.isJoinedOtherwise(rel):
		return ""
	}
	return missing
}

// overlappingPeriods speaks of a join by date, which meets a day's month, its quarter and its year.
func (c keyClosure) overlappingPeriods(rel *suiteql.Relation) string {
	r, o := c.Rows, Origin{Field: rel.Field("id")}
	pick := r.Pick(o, model.Periods)
	isPicked := r.IsFiltered(o, "isyear", "isquarter", "isposting", "parent", "periodname", "id")
	if isPicked && len(pick.Values("isyear"))+len(pick.Values("isquarter")) <= 2 || r.IsGrouped(c.Block, func(f suiteql.Field) bool { return f.Relation == rel }) {
		return ""
	}
	return "the kind of period (a day is in a month, a quarter and a year)"
}

// isJoinedOtherwise reports whether a condition that is no plain equality ties a relation to another, and may pick one row.
func (c keyClosure) isJoinedOtherwise(rel *suiteql.Relation) bool {
	r := c.Rows
	inside := func(f suiteql.Field) bool { return r.isWithin(f.Relation, rel) }
	return slices.ContainsFunc(r.filterTests(), func(t test) bool {
		return slices.ContainsFunc(t.fields, inside) && slices.ContainsFunc(t.fields, func(f suiteql.Field) bool { return !inside(f) })
	})
}

func (c keyClosure) missingGroupKey(rel *suiteql.Relation) string {
	r := c.Rows
	b := r.branch[rel]
	if b == nil || b.Windowed || len(rel.Sub.Branches) > 1 {
		return ""
	}
	if rows, capped := b.Cap(); capped && rows <= 1 {
		return ""
	}
	var keys []suiteql.Field
	for _, x := range b.GroupKeys() {
		if key, ok := r.a.keyField(x); ok {
			keys = append(keys, r.source(key))
		}
	}
	for _, key := range keys {
		// A name beside its record's id splits no group.
		followsID := func(other suiteql.Field) bool {
			return other != key && key.Relation != nil && c.isFixed(other) &&
				(r.Matched(other, key.Relation.Field("id")) || other.Relation == key.Relation && model.Find(other.Table()).Labels.Has(other.Name))
		}
		if !c.isFixed(key) && key.Name != "currency" && !slices.ContainsFunc(keys, followsID) && !c.isJoinedOtherwise(rel) {
			return key.Name
		}
	}
	return ""
}
