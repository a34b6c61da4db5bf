package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
)

var headerAmountFanout = Rule{
	Name: "header-amount-fanout", Action: Deny,
	Summary:  "A transaction's amount summed or averaged with its lines or links joined",
	Effect:   "Each transaction counts once for each joined row, so the figure is inflated.",
	Advice:   "Test the joined table with EXISTS, or total it in a subquery first. To join one line of each transaction, add linesequencenumber = 0.",
	Wrong:    "SELECT SUM(t.foreigntotal) AS total FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.subsidiary = 1",
	Right:    "SELECT SUM(t.foreigntotal) AS total FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.subsidiary = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			if s.Call.Name == "count" || !s.IsAmount() || s.Ops.Has(lineage.Counted) || s.Model().Kind == model.Budget {
				continue
			}
			joined := s.RepeatedBy()
			if sure := slices.IndexFunc(joined, func(r lineage.Repeater) bool { return r.Sure }); sure >= 0 {
				p.report(s.Call, p.quote(s.Call)+" reads a header amount on every row of "+p.quote(joined[sure].Node)+".")
			} else if len(joined) > 0 {
				p.suspect(s.Call, p.quote(s.Call)+" reads the same amount on every row of "+p.quote(joined[0].Node)+", which can have several for it.")
			}
		}
	},
}
