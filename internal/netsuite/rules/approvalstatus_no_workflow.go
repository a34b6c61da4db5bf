package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var approvalstatusNoWorkflow = Rule{
	Name: "approvalstatus-no-workflow", Action: Deny, NeedsCatalog: true,
	Summary:  "approvalstatus compared for a type of transaction that has no approvals",
	Effect:   "The status is NULL there, so all those transactions vanish from the result.",
	Advice:   "Drop the test; posting = 'T' picks what is in the ledger.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'CustInvc' AND approvalstatus = 2",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'CustInvc' AND posting = 'T'",
	Evidence: accountFacts,

	check: func(p *pass) {
		for _, b := range p.Blocks {
			seen := map[*suiteql.Relation]bool{}
			for _, term := range terms(b) {
				for _, side := range lineage.Operands(term) {
					f := p.Base(side)
					if f.Name == "approvalstatus" && f.Table() == model.Transactions && !seen[f.Relation] && len(seen) < maxFindings && p.Rows(b) != nil {
						seen[f.Relation] = true
						checkApprovals(p, term, p.Rows(b).Types(lineage.Origin{Field: f}))
					}
				}
			}
		}
	},
}

func checkApprovals(p *pass, term suiteql.Expr, codes []string) {
	for _, code := range codes {
		detail := p.quote(term) + " tests " + table.Line(code, quoteWidth) + ", which has no approvals in this account"
		if answer := p.Catalog.UsesApprovals(code); answer == No {
			p.report(term, detail+".")
			return
		} else if answer == StaleNo {
			p.suspect(term, detail+", as last seen.")
			return
		}
	}
}
