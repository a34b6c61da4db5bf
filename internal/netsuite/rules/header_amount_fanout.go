package rules

import "nsx/internal/netsuite/lineage"

var headerAmountFanout = Rule{
	Name: "header-amount-fanout", Action: Deny,
	Summary:  "A transaction's amount summed or averaged with its lines joined",
	Effect:   "Each transaction counts once for each of its lines, so the figure is inflated.",
	Advice:   "Sum the lines' own amounts, test the lines with EXISTS, or join only the main line (mainline = 'T').",
	Wrong:    "SELECT SUM(t.foreigntotal) AS total FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.subsidiary = 1",
	Right:    "SELECT SUM(t.foreigntotal) AS total FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.subsidiary = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			if s.Call.Name == "count" || !s.IsAmount() || s.Ops.Has(lineage.Counted) {
				continue
			}
			if lines := s.RepeatedBy(); len(lines) > 0 {
				p.report(s.Call, p.quote(s.Call)+" reads a header amount on every row of "+p.quote(lines[0].Node)+".")
			}
		}
	},
}
