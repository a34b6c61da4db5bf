package rules

import (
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
		for at, text := range p.literals("account", "accttype") {
			switch code := string(model.FindAccountType(text)); code {
			case text:
			case "":
				p.report(at, p.quote(at)+" is not a code of accttype.")
			default:
				p.report(at, p.quote(at)+" is not a code of accttype; it is '"+code+"'.", replace(at, suiteql.Quote(code)))
			}
		}
	},
}
