package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var headerAmountFanout = Rule{
	Name: "header-amount-fanout", Action: Deny,
	Summary:  "A transaction's amount summed or averaged with its lines or links joined",
	Effect:   "Each transaction counts once for each joined row, so the figure is inflated.",
	Advice:   "Test the joined table with EXISTS, or total it in a subquery first. To join one line of each transaction, add linesequencenumber = 0.",
	Wrong:    "SELECT SUM(t.foreigntotal) AS total FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.subsidiary = 1",
	Right:    "SELECT SUM(t.foreigntotal) AS total FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.subsidiary = 1",
	Evidence: dataModel,

	hazard: table.Repeated,
	check: func(p *pass) {
		for _, s := range p.sumsOfJoinedRows() {
			if s.Call.Name == "count" || !s.IsAmount() || s.Ops.Has(lineage.Counted) || s.Model().Kind == model.Budget {
				continue
			}
			joined := s.RepeatedBy()
			if sure := slices.IndexFunc(joined, func(r lineage.Repeater) bool { return r.Sure }); sure >= 0 && s.Call.Over == nil {
				p.report(s.Call, p.quote(s.Call)+" reads a header amount on every row of "+p.quote(joined[sure].Node)+".")
			} else if len(joined) > 0 {
				p.suspect(s.Call, p.quote(s.Call)+" reads the same amount on every row of "+p.quote(joined[0].Node)+", which can have several for it.")
			}
		}
		for _, f := range p.figures() {
			if !f.isTotal && f.Table() == model.Transactions && !p.hasReported() {
				checkListedOnce(p, f)
			}
		}
	},
}

// checkListedOnce reports a list of documents in which nothing shows why each comes several times.
func checkListedOnce(p *pass, f figure) {
	b := f.block
	if b.Distinct || b.Stars != nil || f.Relation.Block != b || f.Ops.Has(lineage.Windowed) {
		return
	}
	showsOthers := slices.ContainsFunc(b.Items, func(item *suiteql.Item) bool {
		return contains(item.X, func(c *suiteql.Column) bool {
			rel := p.Field(c).Relation
			return rel == nil || rel != f.Relation && model.Find(rel.Table).Kind != model.Entity
		})
	})
	if joined := f.rows.Repeaters(b, f.Origin); !showsOthers && len(joined) > 0 {
		p.suspect(f.at, p.quote(f.at)+" is repeated for every row of "+p.quote(joined[0].Node)+", of which the list shows nothing.")
	}
}
