package rules

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var accttypeLiteral = Rule{
	Name: "accttype-literal", Action: Warn,
	Summary:  "A value for account.accttype that is not one of its codes",
	Effect:   "It matches no account, so that part of the statement is missing from the total.",
	Advice:   "Use a code, such as Income, COGS, Expense, AcctRec or AcctPay.",
	Wrong:    "SELECT COUNT(*) AS n FROM account WHERE accttype = 'CostOfGoodsSold'",
	Right:    "SELECT COUNT(*) AS n FROM account WHERE accttype = 'COGS'",
	Evidence: publicCode,

	check: func(p *pass) {
		for at, text := range p.literals(model.Accounts, "accttype") {
			switch code := string(model.FindAccountType(text)); {
			case code == text, code != "" && p.isListedWith(at, code):
			case code == "":
				p.report(at, p.quote(at)+" is not a code of accttype.")
			default:
				p.report(at, p.quote(at)+" is not a code of accttype; it is '"+code+"'.", replace(at, suiteql.Quote(code)))
			}
		}
	},
}

// isListedWith reports whether the test that a value stands in also has another text, so that the value is only spare.
func (p *pass) isListedWith(value suiteql.Expr, text string) bool {
	all := p.compared()
	if !p.Spend(len(all)) {
		return false
	}
	own := all[slices.IndexFunc(all, func(c comparison) bool { return c.value == value })]
	return slices.ContainsFunc(all, func(c comparison) bool {
		other, _ := textOf(c.value)
		return c.subject == own.subject && other == text
	})
}
