package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
)

var countFanout = Rule{
	Name: "count-fanout", Action: Warn,
	Summary:  "Transactions counted with their lines or links joined",
	Effect:   "The figure is a count of lines, not of transactions.",
	Advice:   "Write COUNT(DISTINCT t.id), or COUNT(*) if you mean lines.",
	Wrong:    "SELECT COUNT(t.id) AS invoices FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND tl.subsidiary = 1",
	Right:    "SELECT COUNT(DISTINCT t.id) AS invoices FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND tl.subsidiary = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool {
			return s.Call.Name == "count" && !s.Call.Distinct && s.Table() == model.Transactions && (s.Name == "id" || s.Name == "tranid") && len(s.RepeatedBy()) > 0
		}, "counts a transaction once for each joined row.")
	},
}
