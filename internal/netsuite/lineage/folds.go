package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Finest returns the table of which each of b's rows is one row, as far as the model tells, or nil.
func (r *Rows) Finest(b *suiteql.Block) *suiteql.Relation {
	var finest *suiteql.Relation
	rank := func(rel *suiteql.Relation) int {
		switch {
		case rel == nil || slices.Contains(r.absent, rel) || isLine(rel) && r.OneLine(rel) && r.Header(Origin{Field: DocumentOf(rel)}) != nil:
			return 0
		case kindOf(rel) == 0 || kindOf(rel) == model.Entity:
			return 1
		case rel.Table == model.Transactions:
			return 2
		}
		return 3
	}
	for _, rel := range r.Joined(b) {
		if rank(rel) > rank(finest) {
			finest = rel
		}
	}
	return finest
}

// FoldedIn returns the block whose aggregate first read the value, or nil. It is for the origins of [Analysis.Columns].
func (o Origin) FoldedIn() *suiteql.Block {
	for h := o.via; h != nil; h = h.up {
		if h.block.Aggregated() {
			return h.block
		}
	}
	return nil
}

// HasSubtotals reports whether the value comes through ROLLUP, CUBE or GROUPING SETS.
func (o Origin) HasSubtotals() bool {
	for h := o.via; h != nil; h = h.up {
		if h.block.HasSubtotals() {
			return true
		}
	}
	return false
}

// CappedAt returns the cap of a subquery that the value passes before it is summed.
func (o Origin) CappedAt() (rows int, capped bool) {
	for h := o.via; h != nil && h != o.sum && h.up != nil; h = h.up {
		if rows, capped = h.block.Cap(); capped {
			return rows, true
		}
	}
	return 0, false
}

// MergedBy returns DISTINCT or UNION if the value passes one that cannot tell two of its rows with equal amounts apart.
func (r *Rows) MergedBy(o Origin) string {
	for h := o.via; h != nil && h != o.sum && !h.block.Aggregated(); h = h.up {
		word := ""
		if h.block.Distinct {
			word = "DISTINCT"
		} else if h.relation != nil && h.relation.Sub.Deduplicates && h.relation.Sub.Subtracted == nil {
			word = "UNION"
		}
		if word != "" && h.block.Stars == nil && !r.showsRow(h.block, o.Relation) {
			return word
		}
	}
	return ""
}

// showsRow reports whether a block selects what tells one row of a table from another.
func (r *Rows) showsRow(b *suiteql.Block, rel *suiteql.Relation) bool {
	var shown []suiteql.Field
	for _, item := range b.Items {
		shown = r.appendFields(shown, item.X)
	}
	t := model.Find(rel.Table)
	shows := func(column string) bool {
		_, pinned := r.Pinned(rel.Field(column))
		return pinned || slices.ContainsFunc(shown, func(f suiteql.Field) bool { return r.Matched(f, rel.Field(column)) })
	}
	isNamed := slices.ContainsFunc(shown, func(f suiteql.Field) bool {
		return f.Name == "uniquekey" || f.Name == "tranid" && (!isLine(rel) || r.OneLine(rel))
	})
	return isNamed || slices.ContainsFunc(t.Labels, shows) || !slices.ContainsFunc(t.Key, func(column string) bool {
		return column != "accountingbook" && !shows(column) && (column == "transaction" || !r.OneLine(rel))
	})
}

// CanShareGroups reports whether a value that a subquery counts can be in several of its groups.
func (r *Rows) CanShareGroups(o Origin) bool {
	b := o.FoldedIn()
	if b == nil || o.Relation == nil || r.groups(b, o.Field) {
		return false
	}
	// A record's own columns split the records without overlap.
	return r.IsGrouped(b, func(f suiteql.Field) bool {
		return f.Relation == nil || !r.Matched(o.Field, f.Relation.Field("id")) && !r.Matched(o.Field, DocumentOf(f.Relation))
	})
}
