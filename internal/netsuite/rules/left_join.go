package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// onTest is a test against fixed values, in a LEFT JOIN's ON.
type onTest struct {
	block  *suiteql.Block
	filter *suiteql.Filter
	term   suiteql.Expr
	// leftOnly is set if it tests no column of the table that the join brings in.
	leftOnly bool
	// ofTime is set if it tests a date, a period or posting.
	ofTime bool
}

func onTests(p *pass) []onTest {
	var tests []onTest
	for _, b := range p.Blocks {
		for _, f := range b.Filters {
			if f.Step == nil || f.Step.Kind != suiteql.LeftJoin {
				continue
			}
			for _, term := range f.Terms {
				if p.testsFixed(b, term, func(*suiteql.Column) bool { return true }) {
					right := contains(term, func(c *suiteql.Column) bool {
						r := p.Field(c).Relation
						return r == nil || r.Block == b && f.Joins(r)
					})
					tests = append(tests, onTest{b, f, term, !right, p.testsFixed(b, term, p.tellsTime)})
				}
			}
		}
	}
	return tests
}

// testsFixed reports whether a term compares a column that match accepts with fixed values.
func (p *pass) testsFixed(b *suiteql.Block, term suiteql.Expr, match func(*suiteql.Column) bool) bool {
	if chain := as[*suiteql.Logical](term); chain != nil {
		return slices.ContainsFunc(chain.Terms, func(x suiteql.Expr) bool { return p.testsFixed(b, x, match) })
	}
	sides := lineage.Operands(term)
	if in := as[*suiteql.In](term); in != nil {
		sides = append(sides, in.List...)
		if in.Query != nil {
			sides = append(sides, &suiteql.Subquery{Query: in.Query})
		}
	}
	varying := slices.DeleteFunc(sides, func(x suiteql.Expr) bool { return !p.variesIn(b, x) })
	return len(varying) == 1 && contains(varying[0], match)
}

func (p *pass) tellsTime(c *suiteql.Column) bool {
	f := p.Base(c)
	return isTimeColumn(f.Name) || f.Name == "posting" || f.Name == "id" && f.Table() == model.Periods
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
