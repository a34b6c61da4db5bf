package rules

import (
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var recordtypeLiteral = Rule{
	Name: "recordtype-literal", Action: Deny,
	Summary:  "A type code where transaction.recordtype holds a record id",
	Effect:   "It matches no transaction, so those rows are missing and their total is empty.",
	Advice:   "Use the record id.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE recordtype = 'CustInvc'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE recordtype = 'invoice'",
	Evidence: publicCode,

	check: func(p *pass) {
		for at, text := range p.literals(model.Transactions, "recordtype") {
			if id := recordIDFor(text); id != "" {
				p.report(at, p.quote(at)+" is not a record id; in recordtype it is '"+id+"'.", replace(at, suiteql.Quote(id)))
			}
		}
	},
}

// recordIDFor returns the record id that text was meant to be, if it is a code or a common slip.
func recordIDFor(text string) string {
	switch t, _ := model.FindType(text); {
	case strings.EqualFold(text, "credmemo"):
		return "creditmemo"
	case strings.EqualFold(text, "expreport"):
		return "expensereport"
	case text != t.Record && strings.EqualFold(text, t.Code):
		return t.Record
	}
	return ""
}
