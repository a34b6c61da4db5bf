package rules

import (
	"strings"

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
			switch code := accountTypeFor(text); code {
			case text:
			case "":
				p.report(at, p.quote(at)+" is not a code of accttype.")
			default:
				p.report(at, p.quote(at)+" is not a code of accttype; it is '"+code+"'.", replace(at, suiteql.Quote(code)))
			}
		}
	},
}

// accountTypes pairs each code with its name spelt out.
var accountTypes = [...][2]string{
	{"Bank", "bank"}, {"AcctRec", "accountsreceivable"}, {"OthCurrAsset", "othercurrentasset"}, {"FixedAsset", "fixedasset"},
	{"OthAsset", "otherasset"}, {"DeferExpense", "deferredexpense"}, {"UnbilledRec", "unbilledreceivable"},
	{"AcctPay", "accountspayable"}, {"CredCard", "creditcard"}, {"OthCurrLiab", "othercurrentliability"},
	{"LongTermLiab", "longtermliability"}, {"DeferRevenue", "deferredrevenue"}, {"Equity", "equity"}, {"Income", "income"},
	{"COGS", "costofgoodssold"}, {"Expense", "expense"}, {"OthIncome", "otherincome"}, {"OthExpense", "otherexpense"},
	{"NonPosting", "nonposting"}, {"Stat", "statistical"},
}

func accountTypeFor(text string) string {
	text = strings.ReplaceAll(text, " ", "")
	for _, pair := range &accountTypes {
		if strings.EqualFold(text, pair[0]) || strings.EqualFold(text, pair[1]) {
			return pair[0]
		}
	}
	return ""
}
