package rules

import (
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var typeLiteralUnknown = Rule{
	Name: "type-literal-unknown", Action: Warn,
	Summary:  "A value for transaction.type that is not a known code",
	Effect:   "If NetSuite has no such code, it matches no transaction.",
	Advice:   "Check it with SELECT DISTINCT type FROM transaction; letter case matters.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'custinvc'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'CustInvc'",
	Evidence: "The list of codes comes from public code and is not complete, so the rule only warns.",

	check: func(p *pass) {
		for at, text := range p.literals(model.Transactions, "type") {
			switch t, known := model.FindType(text); {
			case text == model.PeriodEndJournal:
			case !known && !p.full():
				var codes []string
				for _, t := range model.TransactionTypes() {
					codes = append(codes, t.Code)
				}
				p.report(at, p.quote(at)+" is not a type code that nsx knows"+didYouMean(text, codes)+".")
			case known && text != t.Code && !strings.EqualFold(text, t.Record):
				code := suiteql.Quote(t.Code)
				p.report(at, p.quote(at)+" is spelt "+code+".", replace(at, code))
			}
		}
	},
}
