package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var notInNullable = Rule{
	Name: "not-in-nullable", Action: Warn,
	Summary:  "NOT IN over a subquery whose column can be NULL",
	Effect:   "One NULL in the subquery empties the result.",
	Advice:   "Use NOT EXISTS, or add IS NOT NULL to the subquery.",
	Wrong:    "SELECT COUNT(*) AS n FROM account WHERE id NOT IN (SELECT parent FROM account)",
	Right:    "SELECT COUNT(*) AS n FROM account WHERE id NOT IN (SELECT parent FROM account WHERE parent IS NOT NULL)",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, x := range each[suiteql.Expr](p) {
			in, _ := x.(*suiteql.In)
			negated := in != nil && in.Not
			if not, ok := x.(*suiteql.Unary); ok && not.Op == "not" {
				in = as[*suiteql.In](not.X)
				negated = in != nil && !in.Not
			}
			if !negated || in.Query == nil {
				continue
			}
			for _, b := range p.Result(in.Query).Branches {
				if c := as[*suiteql.Column](b.Items[0].X); c != nil && p.mayBeNull(b, c) {
					p.report(c, "NOT IN reads "+p.quote(c)+", which can be NULL.")
				}
			}
		}
	},
}

func (p *pass) mayBeNull(b *suiteql.Block, c *suiteql.Column) bool {
	base := p.Base(c)
	if model.Keys.Has(base.Name) || base.Relation != nil && base.Table() == "" || p.full() {
		return false
	}
	if rows := p.Rows(b); rows != nil && model.Find(base.Table()).Reference(base.Name).To != "" && !rows.IsOptional(base) {
		return false
	}
	return !p.filtersNulls(b, p.Field(c)) && (base.Relation == nil || !p.filtersNulls(base.Relation.Block, base))
}

func (p *pass) filtersNulls(b *suiteql.Block, field suiteql.Field) bool {
	for f, term := range terms(b) {
		if (f.Step == nil || f.Step.Kind == suiteql.InnerJoin) && p.rejectsNull(term, field) {
			return true
		}
	}
	return false
}

func (p *pass) rejectsNull(term suiteql.Expr, field suiteql.Field) bool {
	sides := lineage.Operands(term)
	switch term := suiteql.Unparen(term).(type) {
	case *suiteql.Logical:
		if term.Op == "and" {
			return slices.ContainsFunc(term.Terms, func(x suiteql.Expr) bool { return p.rejectsNull(x, field) })
		}
		return !slices.ContainsFunc(term.Terms, func(x suiteql.Expr) bool { return !p.rejectsNull(x, field) })
	case *suiteql.Is:
		if term.Not {
			sides = append(sides, term.X)
		}
	case *suiteql.Unary:
		if is := as[*suiteql.Is](term.X); is != nil && !is.Not {
			sides = append(sides, is.X)
		}
	}
	return slices.ContainsFunc(sides, func(x suiteql.Expr) bool {
		c := as[*suiteql.Column](x)
		return c != nil && c.Name.Name == field.Name && (c.Path == nil || field.Relation == nil || p.Field(c) == field)
	})
}
