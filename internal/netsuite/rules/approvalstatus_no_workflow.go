package rules

import (
	"cmp"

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
				for _, side := range operands(term) {
					f := p.Base(side)
					if f.Name == "approvalstatus" && f.Table() == model.Transactions && !seen[f.Relation] && len(seen) < maxFindings {
						seen[f.Relation] = true
						checkApprovals(p, term, p.typesOf(b, f.Relation))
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

// typesOf returns the type codes that b's filters limit a transaction table to.
func (p *pass) typesOf(b *suiteql.Block, r *suiteql.Relation) []string {
	isType := func(x suiteql.Expr) bool {
		f := p.Base(x)
		return f.Relation == r && (f.Name == "type" || f.Name == "recordtype")
	}
	var values []suiteql.Expr
	for _, term := range terms(b) {
		for _, option := range suiteql.Disjuncts(term) {
			if in := as[*suiteql.In](option); in != nil && !in.Not && isType(in.X) {
				values = append(values, in.List...)
			} else if c := as[*suiteql.Compare](option); c != nil && c.Op == "=" {
				if _, _, other, ok := c.Facing(isType); ok {
					values = append(values, other)
				}
			}
		}
	}
	var codes []string
	for _, value := range values {
		if text, ok := textOf(value); ok {
			known, _ := model.FindType(text)
			codes = append(codes, cmp.Or(known.Code, text))
		}
	}
	return codes
}
