package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var joinKey = Rule{
	Name: "join-key", Action: Warn,
	Summary:  "A join, or IN with a subquery, between columns that identify different things",
	Effect:   "The numbers match only by chance, so rows are lost or paired with unrelated ones.",
	Advice:   "Join a reference to the id of the table that it refers to, such as tal.account = a.id or tal.transactionline = tl.id.",
	Wrong:    "SELECT COUNT(*) AS n FROM transactionaccountingline tal JOIN account a ON a.acctnumber = tal.account",
	Right:    "SELECT COUNT(*) AS n FROM transactionaccountingline tal JOIN account a ON a.id = tal.account",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, x := range each[*suiteql.Compare](p) {
			if left, right, joins := lineage.JoinedColumns(x); joins {
				p.checkKeys(x, left, right)
			}
		}
		for _, x := range each[*suiteql.In](p) {
			if x.Query == nil {
				continue
			}
			for _, b := range p.Result(x.Query).Branches {
				if len(b.Items) == 1 {
					p.checkKeys(x, x.X, b.Items[0].X)
				}
			}
		}
		for _, x := range each[*suiteql.Exists](p) {
			if !p.full() && p.Spend((x.End-x.Start)/8) && !p.readsOutside(x) {
				p.report(x, p.quote(x)+" is not joined to the outer row, so it is true of every row or of none.")
			}
		}
	},
}

// checkKeys reports a test that matches the identifiers of two different things.
func (p *pass) checkKeys(test, left, right suiteql.Expr) {
	one, other := identifies(p.Base(left)), identifies(p.Base(right))
	if one != other && one.Table != "" && other.Table != "" && !p.isReported(test, &talLineKey) {
		p.report(test, p.quote(test)+" joins on the wrong key: one side refers to "+one.String()+", and the other to "+other.String()+".")
	}
}

// readsOutside reports whether a subquery may read a column of a block round it.
func (p *pass) readsOutside(x *suiteql.Exists) (found bool) {
	suiteql.Walk(x, func(n suiteql.Node) bool {
		if c, ok := n.(*suiteql.Column); ok {
			f := p.Field(c)
			found = found || f.Relation == nil || !x.Contains(f.Relation.Block.Span) || c.Path == nil && !p.Exists(f)
		}
		return !found
	})
	return found
}

// identifier is a column that tells the records of a table apart.
type identifier struct{ Table, Column string }

func (i identifier) String() string { return "the " + i.Column + " of " + i.Table }

// identifies returns the identifier whose values a column holds, which is zero if that is not known.
func identifies(f suiteql.Field) identifier {
	own := identifier{f.Table(), f.Name}
	switch own {
	case identifier{model.Accounts, "acctnumber"}, identifier{model.Lines, "uniquekey"}, identifier{model.Transactions, "tranid"}:
		return own
	}
	return identifier{model.Find(f.Table()).Reference(f.Name).To, "id"}
}
