package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Lookup is a join to the one record that a column refers to.
type Lookup struct {
	// By is the column. Its Name is "" if the table is not joined that way.
	By suiteql.Field
	// Optional is set if some rows have no such record.
	Optional bool
}

// LookupOf tells how a table of the rows is looked up from another.
func (r *Rows) LookupOf(rel *suiteql.Relation) Lookup {
	list := model.Find(rel.Table).Reference("id").To
	if rel.Table == model.Lines || list == "" || !r.a.Spend(len(r.Tables)) {
		return Lookup{}
	}
	for _, other := range r.Tables {
		from := model.Find(other.Table)
		for _, column := range from.References {
			f := other.Field(column)
			isLater := other.Block == rel.Block && other.Index > rel.Index && other.LeftJoin != nil
			if other != rel && !isLater && from.Reference(column).To == list && r.Matched(f, rel.Field("id")) {
				return Lookup{By: f, Optional: r.IsOptional(f)}
			}
		}
	}
	return Lookup{}
}

// IsOptional reports whether the model says that a table's column is NULL on some of the rows.
func (r *Rows) IsOptional(f suiteql.Field) bool {
	if !model.Find(f.Table()).IsOptional(f.Name) {
		return false
	}
	o := Origin{Field: f}
	switch f.Name {
	case "entity":
		types := r.PickedTypes(o)
		return types == nil || slices.ContainsFunc(types, func(t *model.TransactionType) bool { return !t.HasParty })
	case "approvalstatus", "duedate":
		return r.PickedTypes(o) == nil
	}
	return true
}

// AlwaysMatches reports whether an outer join finds a row for each on its left, but for tests of that row.
func (r *Rows) AlwaysMatches(rel *suiteql.Relation) bool {
	if isLine(rel) {
		return slices.ContainsFunc(r.Tables, func(other *suiteql.Relation) bool {
			return other != rel && other.Block == rel.Block && other.Index < rel.Index && r.describes(other, rel)
		})
	}
	lookup := r.LookupOf(rel)
	return lookup.By.Name != "" && !lookup.Optional
}

// Operands returns the sides of a test that is never true where one of them is NULL.
func Operands(term suiteql.Expr) []suiteql.Expr {
	switch term := suiteql.Unparen(term).(type) {
	case *suiteql.Compare:
		if term.Op != "is distinct from" && term.Op != "is not distinct from" {
			return []suiteql.Expr{term.Left, term.Right}
		}
	case *suiteql.In:
		return []suiteql.Expr{term.X}
	case *suiteql.Between:
		return []suiteql.Expr{term.X, term.Low, term.High}
	case *suiteql.Like:
		return []suiteql.Expr{term.X, term.Pattern}
	case *suiteql.Unary:
		if term.Op == "not" {
			return Operands(term.X)
		}
	}
	return nil
}

// Excluded returns the subject of a test that rules values out, by <>, NOT IN or NOT LIKE, or nil.
func Excluded(term suiteql.Expr) suiteql.Expr { return subjectOf(term, true) }

func subjectOf(term suiteql.Expr, negative bool) suiteql.Expr {
	var subject suiteql.Expr
	var isNegative bool
	switch term := suiteql.Unparen(term).(type) {
	case *suiteql.Compare:
		if term.Op == "<>" || term.Op == "=" {
			subject, _, _, _ = term.Facing(func(side suiteql.Expr) bool {
				_, isLiteral := suiteql.Unparen(side).(*suiteql.Literal)
				return !isLiteral
			})
		}
		isNegative = term.Op == "<>"
	case *suiteql.In:
		subject, isNegative = term.X, term.Not
	case *suiteql.Like:
		subject, isNegative = term.X, term.Not
	case *suiteql.Unary:
		if term.Op == "not" {
			return subjectOf(term.X, !negative)
		}
	}
	if isNegative != negative {
		return nil
	}
	return subject
}

// KeepsNull returns the column that x is, bare or in a call that gives NULL for NULL, or nil.
func KeepsNull(x suiteql.Expr) *suiteql.Column {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Column:
		return x
	case *suiteql.Call:
		if len(x.Args) == 1 && slices.Contains([]string{"builtin.df", "upper", "lower", "trim"}, x.Name) {
			return KeepsNull(x.Args[0])
		}
	}
	return nil
}

// Unmatched returns the subqueries and budgets without a row in which a join drops an origin's rows.
func (r *Rows) Unmatched(o Origin) []*suiteql.Relation {
	var others []*suiteql.Relation
	for own, depth := o.Relation, 0; own != nil && depth < suiteql.MaxNesting; own, depth = r.entry(own.Block), depth+1 {
		for _, other := range own.Block.Relations {
			isPartial := other.Sub != nil && len(other.Sub.Branches[0].GroupBy) > 0 || other.Table == model.Budgets && o.Model().Kind != model.Budget ||
				kindOf(other) == model.Link && o.Model().Kind != model.Link
			isKept := slices.ContainsFunc(own.Block.Filters, func(f *suiteql.Filter) bool { return f.Step != nil && f.Step.Kind == suiteql.FullJoin })
			if other != own && isPartial && other.LeftJoin == nil && !isKept {
				others = append(others, other)
			}
		}
	}
	return others
}
