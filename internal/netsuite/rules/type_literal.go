package rules

import (
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var typeLiteral = Rule{
	Name: "type-literal", Action: Deny,
	Summary:  "A record id where transaction.type holds a code",
	Effect:   "It matches no transaction, so those rows are missing and their total is empty.",
	Advice:   "Use the code.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'invoice'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'CustInvc'",
	Evidence: publicCode,

	check: func(p *pass) {
		for at, text := range p.literals(model.Transactions, "type") {
			if t, _ := model.FindType(text); text != t.Code && strings.EqualFold(text, t.Record) {
				code := suiteql.Quote(t.Code)
				p.report(at, p.quote(at)+" is a record id; in type it is "+code+".", replace(at, code))
			}
		}
	},
}
