package rules

import (
	"iter"
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// maxValues bounds the amounts of one expression that are compared in pairs.
const maxValues = 12

// value is an amount that an expression reads, with what is known of its rows.
type value struct {
	lineage.Origin
	rows *lineage.Rows
}

// values returns the amounts behind an expression of b.
func (p *pass) values(b *suiteql.Block, x suiteql.Expr) []value {
	var values []value
	for _, o := range p.Origins(x) {
		if len(values) < maxValues && o.IsMoney() {
			if rows := p.RowsOf(b, o); rows != nil {
				values = append(values, value{o, rows})
			}
		}
	}
	return values
}

// isFigure reports whether an origin is money or a quantity, or a count that a subquery made.
func isFigure(o lineage.Origin) bool {
	return o.IsMoney() || o.Ops.Has(lineage.Counted) || o.Name == "quantity" || o.Name == "creditlimit"
}

// figure is something that the query measures: a value that it totals or lists, or the rows that it counts.
type figure struct {
	value
	at      suiteql.Expr
	block   *suiteql.Block
	isTotal bool
}

// figures lists what the query measures, one for each table and set of conditions.
func (p *pass) figures() []figure {
	if p.measured != nil {
		return p.measured
	}
	p.measured = make([]figure, 0, 8)
	add := func(f figure) {
		if f.Model().Kind != 0 && len(p.measured) < maxFindings && !slices.ContainsFunc(p.measured, func(seen figure) bool { return seen.ReadsLike(f.Origin) }) {
			p.measured = append(p.measured, f)
		}
	}
	for _, s := range p.Sums() {
		if s.Call.Name == "count" || isFigure(s.Origin) {
			add(figure{value{s.Origin, s.Rows}, s.Call, s.Block, true})
		}
	}
	for _, b := range p.Blocks {
		if len(b.Aggregates) > 0 && b.Use != suiteql.InTest && countsRows(b) != nil && p.Rows(b) != nil {
			if rel := p.Rows(b).Finest(b); rel != nil {
				add(figure{value{lineage.Origin{Field: lineage.DocumentOf(rel)}, p.Rows(b)}, countsRows(b), b, true})
			}
		}
	}
	for _, b := range p.Root.Branches {
		for i := 0; i < len(b.Items) && !b.Aggregated(); i++ {
			for _, v := range p.values(b, b.Items[i].X) {
				add(figure{v, b.Items[i].X, b, false})
			}
		}
	}
	return p.measured
}

// hasFigures reports whether the query totals anything, or lists amounts.
func (p *pass) hasFigures() bool {
	return len(p.figures()) > 0 || slices.ContainsFunc(p.Blocks, func(b *suiteql.Block) bool { return len(b.Aggregates) > 0 })
}

// countsRows returns a COUNT(*) or COUNT(1) of b, or nil.
func countsRows(b *suiteql.Block) *suiteql.Call {
	for _, c := range b.Aggregates {
		if c.Name == "count" && !c.Distinct && len(c.Args) == 1 && as[*suiteql.Column](c.Args[0]) == nil {
			return c
		}
	}
	return nil
}

// meeting is a place where amounts are brought together, so that they must agree in currency and sign.
type meeting struct {
	at suiteql.Node
	// op is "+", "-", "/" or "<". A comparison reads as "<", and the amounts of one sum as "+".
	op          string
	left, right []value
	// summed is set if they are rows of one sum.
	summed bool
}

// meetings lists where the query's amounts meet.
func (p *pass) meetings() []meeting {
	if p.met != nil {
		return p.met
	}
	p.met = []meeting{}
	for b, x := range each[suiteql.Expr](p) {
		switch x := x.(type) {
		case *suiteql.Arith:
			p.meetTerms(b, x)
		case *suiteql.Compare:
			if x.Op != "=" && as[*suiteql.Literal](x.Left) == nil && as[*suiteql.Literal](x.Right) == nil {
				p.meet(meeting{at: x, op: "<", left: p.values(b, x.Left), right: p.values(b, x.Right)})
			}
		}
	}
	sums := p.Sums()
	for i, s := range sums {
		for _, other := range sums[i+1 : min(len(sums), i+maxValues)] {
			if s.Call == other.Call && s.Call.Name == "sum" && s.IsMoney() && other.IsMoney() && !p.isKeptApart(s, other) {
				p.meet(meeting{at: s.Call, op: "+", left: []value{{s.Origin, s.Rows}}, right: []value{{other.Origin, other.Rows}}, summed: true})
			}
		}
	}
	return p.met
}

func (p *pass) meet(m meeting) {
	if len(m.left) > 0 && len(m.right) > 0 && p.Spend(len(m.left)*len(m.right)*10) {
		p.met = append(p.met, m)
	}
}

// meetTerms sets each term against the first that holds an amount.
func (p *pass) meetTerms(b *suiteql.Block, x *suiteql.Arith) {
	var first []value
	for i, term := range x.Terms {
		switch {
		case x.Ops[max(i-1, 0)] == "||":
		case first == nil:
			first = p.values(b, term)
			for j := 0; j < len(first) && i > 0 && x.Ops[i-1] == "-"; j++ {
				first[j].Ops ^= lineage.Negated
			}
		case x.Ops[i-1] != "*":
			p.meet(meeting{at: x, op: x.Ops[i-1], left: first, right: p.values(b, term)})
		}
	}
}

// isKeptApart reports whether a sum's groups may each hold only one of two amounts: by a label, or by what tells them apart.
func (p *pass) isKeptApart(s, other lineage.Sum) bool {
	if s.Ops.Has(lineage.Divisor) || other.Ops.Has(lineage.Divisor) {
		return true
	}
	telling := model.Names{"account", "accounttype", "type", "recordtype", "subsidiary", "currency"}
	return slices.ContainsFunc(s.Block.GroupKeys(), func(key suiteql.Expr) bool {
		return len(p.Origins(key)) == 0 || slices.ContainsFunc(p.Origins(key), func(o lineage.Origin) bool {
			return telling.Has(o.Name) || o.Table() == model.Accounts || o.Table() == model.Subsidiaries || o.Table() == model.Currencies
		})
	})
}

// items yields every item of every select list.
func (p *pass) items() iter.Seq2[*suiteql.Block, *suiteql.Item] {
	return func(yield func(*suiteql.Block, *suiteql.Item) bool) {
		for _, b := range slices.Backward(p.Blocks) {
			for _, item := range b.Items {
				if !yield(b, item) {
					return
				}
			}
		}
	}
}

// isRead reports whether a block reads a table outside the equalities that join it, and outside one filter.
func (p *pass) isRead(rel *suiteql.Relation, except *suiteql.Filter) bool {
	b := rel.Block
	found := b.Stars != nil || !p.Spend(len(b.Exprs)/2)
	suiteql.Walk(b.Select, func(n suiteql.Node) bool {
		switch n := n.(type) {
		case *suiteql.JoinStep:
			return except == nil || n != except.Step
		case *suiteql.Compare:
			left, right, joins := lineage.JoinedColumns(n)
			return !joins || except != nil && (p.Field(left).Relation == rel || p.Field(right).Relation == rel)
		case *suiteql.Column:
			owner := p.Field(n).Relation
			found = found || owner == rel || owner == nil
		}
		return !found
	})
	return found
}
