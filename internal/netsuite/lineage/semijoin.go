package lineage

import (
	"nsx/internal/suiteql"
)

// semiJoined returns the block of an EXISTS or IN that every row must pass. Its
// filters say as much of the rows as those of a join would, and it repeats none.
func (a *Analysis) semiJoined(f *suiteql.Filter, term suiteql.Expr) *suiteql.Block {
	var query *suiteql.Query
	switch term := term.(type) {
	case *suiteql.Exists:
		query = term.Query
	case *suiteql.In:
		if !term.Not {
			query = term.Query
		}
	}
	if query == nil || f.Step != nil && f.Step.Kind != suiteql.InnerJoin || len(a.Result(query).Branches) != 1 {
		return nil
	}
	return a.Result(query).Branches[0]
}

func (r *Rows) learnMembership(x suiteql.Expr, inner *suiteql.Block) {
	members := []suiteql.Expr{x}
	if row, ok := suiteql.Unparen(x).(*suiteql.Tuple); ok {
		members = row.Items
	}
	for i, member := range members[:min(len(members), len(inner.Items))] {
		left, leftOK := r.a.keyField(member)
		right, rightOK := r.a.keyField(inner.Items[i].X)
		if leftOK && rightOK {
			r.unite(left, right)
		}
	}
}
