package rules

import (
	"cmp"
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var nullArithmetic = Rule{
	Name: "null-arithmetic", Action: Warn,
	Summary:  "A sum or difference with a side that can be NULL",
	Effect:   "NULL plus or minus anything is NULL, so that row or group drops out of the total.",
	Advice:   "Wrap the side in NVL(…, 0).",
	Wrong:    "SELECT SUM(net) AS net FROM (SELECT SUM(tal.debit) - SUM(tal.credit) AS net FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Expense' GROUP BY a.id)",
	Right:    "SELECT SUM(net) AS net FROM (SELECT NVL(SUM(tal.debit), 0) - NVL(SUM(tal.credit), 0) AS net FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Expense' GROUP BY a.id)",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for b, x := range each[*suiteql.Arith](p) {
			if x.Ops[0] != "+" && x.Ops[0] != "-" || p.full() || p.isReported(x, &debitCreditNull) {
				continue
			}
			var edits []edit
			var detail string
			for _, term := range x.Terms {
				if why := p.whyNull(b, term); why != "" && len(p.values(b, term)) > 0 && !p.isGuarded(b, x) {
					detail = cmp.Or(detail, p.quote(term)+" is NULL "+why+".")
					// A missing row may be meant to give no figure, but an empty side of the ledger is zero.
					if call := as[*suiteql.Call](term); call != nil && call.Name == "sum" && as[*suiteql.Column](call.Args[0]) != nil && p.Base(call.Args[0]).Table() == model.AccountingLines {
						edits = append(edits, wrap(term, "NVL(", ", 0)")...)
					}
				}
			}
			if detail != "" {
				p.report(x, detail, edits...)
			}
		}
	},
}

// whyNull says where a figure of b is NULL, or gives "".
func (p *pass) whyNull(b *suiteql.Block, x suiteql.Expr) string {
	if !p.Spend(1) {
		return ""
	}
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Unary:
		return p.whyNull(b, x.X)
	case *suiteql.Column:
		return p.whyColumnIsNull(b, x)
	case *suiteql.Subquery:
		if inner := p.Result(x.Query).Branches[0]; p.variesIn(b, x) && as[*suiteql.Call](inner.Items[0].X) != nil && as[*suiteql.Call](inner.Items[0].X).Name == "sum" {
			return "where its subquery finds no row"
		}
	case *suiteql.Call:
		if len(x.Args) == 0 {
			break
		}
		if x.Name == "abs" || x.Name == "round" {
			return p.whyNull(b, x.Args[0])
		}
		if x.Name == "sum" && x.Over == nil && b.GroupBy != nil && p.isOftenNull(b, x.Args[0]) {
			return "in a group that has no such row"
		}
	}
	return ""
}

func (p *pass) isOftenNull(b *suiteql.Block, x suiteql.Expr) bool {
	if negated := as[*suiteql.Unary](x); negated != nil {
		x = negated.X
	}
	c := as[*suiteql.Case](x)
	return c != nil && c.Else == nil || p.whyNull(b, x) != ""
}

func (p *pass) whyColumnIsNull(b *suiteql.Block, c *suiteql.Column) string {
	f, rows := p.Field(c), p.Rows(b)
	if f.Relation == nil || f.Relation.Block != b || rows == nil || p.filtersNulls(b, f) {
		return ""
	}
	if isOuterJoined(f.Relation) && !rows.AlwaysMatches(f.Relation) && !p.isRequired(f.Relation) {
		return "where the outer join finds no row"
	}
	if sub := f.Relation.Sub; sub != nil {
		cell, _ := p.Cell(sub, sub.Branches[0], f.Name)
		return p.whyNull(sub.Branches[0], cell)
	}
	if sign := model.Find(f.Table()).Meaning(f.Name).Sign; sign == model.DebitsOnly || sign == model.CreditsOnly {
		return "on a line of the other side"
	}
	return ""
}

// isOuterJoined reports whether a relation's columns are NULL on the rows that an outer join keeps without it.
func isOuterJoined(rel *suiteql.Relation) bool {
	return rel.LeftJoin != nil || slices.ContainsFunc(rel.Block.Filters, func(f *suiteql.Filter) bool {
		return f.Step != nil && (f.Step.Kind == suiteql.FullJoin && rel.Index < f.To || f.Step.Kind == suiteql.RightJoin && rel.Index < f.From)
	})
}

// isRequired reports whether WHERE drops the rows that lack an outer-joined relation.
func (p *pass) isRequired(rel *suiteql.Relation) bool {
	for f, term := range terms(rel.Block) {
		if f.Step == nil && slices.Contains(p.needsMatch(term), rel) {
			return true
		}
	}
	return false
}

// isGuarded reports whether x has another value to fall back on, in a CASE that tests for NULL or in COALESCE.
func (p *pass) isGuarded(b *suiteql.Block, x *suiteql.Arith) bool {
	return !p.Spend(len(b.Exprs)/8) || slices.ContainsFunc(b.Exprs, func(outer suiteql.Expr) bool {
		switch outer := outer.(type) {
		case *suiteql.Case:
			return outer.Contains(x.Span) && contains(outer, func(*suiteql.Is) bool { return true })
		case *suiteql.Call:
			return (outer.Name == "nvl" || outer.Name == "coalesce") && len(outer.Args) > 1 && suiteql.Unparen(outer.Args[0]) == x && as[*suiteql.Literal](outer.Args[1]) == nil
		}
		return false
	})
}
