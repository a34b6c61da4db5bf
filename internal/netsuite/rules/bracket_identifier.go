package rules

import (
	"strings"

	"nsx/internal/suiteql"
)

var bracketIdentifier = Rule{
	Name: "bracket-identifier", Action: Deny,
	Summary:  "A name in square brackets",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Write the name plain, or in double quotes.",
	Wrong:    "SELECT companyname AS [Customer name] FROM [customer]",
	Right:    `SELECT companyname AS "Customer name" FROM customer`,
	Evidence: oracleDocs,

	scan: func(p *pass) {
		for _, t := range p.src.Tokens {
			switch {
			case t.Kind == suiteql.BracketName:
				p.report(t, p.quote(t)+" is in square brackets.", replace(t, unbracketed(t.Text)))
			case t.Kind == suiteql.Illegal && p.src.Text[t.Start] == '[':
				p.report(t, "SuiteQL has no square brackets.")
			}
		}
	},
}

func unbracketed(name string) string {
	switch strings.ToLower(name) {
	case "select", "from", "where", "order", "group", "by", "having", "union", "join", "on", "and", "or", "not", "in", "is", "as",
		"case", "when", "then", "else", "end", "null", "date", "number", "level", "rownum", "user", "size", "desc", "check", "comment":
	default:
		if isPlainName(name) {
			return name
		}
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
