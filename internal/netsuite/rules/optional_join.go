package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var optionalJoin = Rule{
	Name: "optional-join", Action: Warn,
	Summary:  "An inner join on an optional reference, which the query uses neither to filter nor to list",
	Effect:   "An inner join drops the rows with no match, so the total is short.",
	Advice:   "Write LEFT JOIN, or test the reference with IS NOT NULL if you mean to drop them.",
	Wrong:    "SELECT SUM(tal.amount) AS expense FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN department d ON d.id = tl.department WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 3 AND a.accttype = 'Expense'",
	Right:    "SELECT SUM(tal.amount) AS expense FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account LEFT JOIN department d ON d.id = tl.department WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 3 AND a.accttype = 'Expense'",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			if s.Relation.Block != s.Block || s.Model().Kind != model.Ledger {
				continue
			}
			for _, rel := range s.Block.Relations {
				if rel.LeftJoin != nil || p.full() || !mayLoseRows(s, rel) {
					continue
				}
				lookup := s.Rows.LookupOf(rel)
				if lookup.Optional && !s.Rows.IsFiltered(s.Origin, lookup.By.Name) && !p.isUsed(rel) {
					p.report(rel.Node, "The join of "+p.quote(rel.Node)+" leaves out the lines with no "+choose(rel.Table == "customer" || rel.Table == "vendor", rel.Table+", such as those of journals", lookup.By.Name)+".")
				}
			}
		}
	},
}

// mayLoseRows reports whether a table is one that many of a sum's rows lack. A join to customer or item
// is the usual way to keep to sales or to item lines, unless accounts already say which postings are meant.
func mayLoseRows(s lineage.Sum, rel *suiteql.Relation) bool {
	switch rel.Table {
	case model.Departments, model.Classes, model.Locations:
		return true
	case "customer", "vendor", "item":
		return s.IsPosting() && s.Rows.Categories(s.Origin) != nil
	}
	return false
}

// isUsed reports whether a block reads a table beyond joining it. A default for a NULL that cannot come is no such use.
func (p *pass) isUsed(rel *suiteql.Relation) bool {
	b := rel.Block
	isOwn := func(c *suiteql.Column) bool { return c != nil && p.Field(c).Relation == rel }
	return p.isRead(rel, nil) && !slices.ContainsFunc(b.Items, func(item *suiteql.Item) bool {
		call := as[*suiteql.Call](item.X)
		return call != nil && (call.Name == "nvl" || call.Name == "coalesce") && len(call.Args) > 0 && isOwn(as[*suiteql.Column](call.Args[0]))
	})
}
