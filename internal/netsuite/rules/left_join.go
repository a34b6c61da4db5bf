package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// periodTest is a test of a date, a period or posting against fixed values, in a LEFT JOIN's ON.
type periodTest struct {
	block  *suiteql.Block
	filter *suiteql.Filter
	term   suiteql.Expr
	// leftOnly is set if it tests no column of the table that the join brings in.
	leftOnly bool
}

func periodTests(p *pass) []periodTest {
	var tests []periodTest
	for _, b := range p.Blocks {
		for _, f := range b.Filters {
			if f.Step == nil || f.Step.Kind != suiteql.LeftJoin {
				continue
			}
			for _, term := range f.Terms {
				if p.testsPeriod(b, term) {
					right := contains(term, func(c *suiteql.Column) bool {
						r := p.Field(c).Relation
						return r == nil || r.Block == b && f.Joins(r)
					})
					tests = append(tests, periodTest{b, f, term, !right})
				}
			}
		}
	}
	return tests
}

func (p *pass) testsPeriod(b *suiteql.Block, term suiteql.Expr) bool {
	if chain := as[*suiteql.Logical](term); chain != nil {
		return slices.ContainsFunc(chain.Terms, func(x suiteql.Expr) bool { return p.testsPeriod(b, x) })
	}
	sides := operands(term)
	if in := as[*suiteql.In](term); in != nil {
		sides = append(sides, in.List...)
		if in.Query != nil {
			sides = append(sides, &suiteql.Subquery{Query: in.Query})
		}
	}
	varying := slices.DeleteFunc(sides, func(x suiteql.Expr) bool { return !p.variesIn(b, x) })
	return len(varying) == 1 && contains(varying[0], func(c *suiteql.Column) bool {
		f := p.Base(c)
		return model.IsDate(f.Name) || strings.Contains(f.Name, "period") || f.Name == "posting" || f.Name == "id" && f.Table() == model.Periods
	})
}

// variesIn reports whether x reads a column of b's rows, even from a subquery.
func (p *pass) variesIn(b *suiteql.Block, x suiteql.Expr) bool {
	varies := contains(x, func(*suiteql.Column) bool { return true })
	suiteql.Walk(x, func(n suiteql.Node) bool {
		if c, ok := n.(*suiteql.Column); ok {
			r := p.Field(c).Relation
			varies = varies || r != nil && r.Block == b
		}
		return !varies
	})
	return varies
}
