package rules

import (
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var statusWithoutCF = Rule{
	Name: "status-without-cf", Action: Warn,
	Summary:  "transaction.status compared with a value that it does not hold, or with a letter and no type",
	Effect:   "The bare column holds a letter, whose meaning depends on the type, so the test matches nothing or the wrong documents.",
	Advice:   "Test BUILTIN.CF of it against Type:letter, as in BUILTIN.CF(t.status) = 'CustInvc:A'.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE status = 'CustInvc:A'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE BUILTIN.CF(status) = 'CustInvc:A'",
	Evidence: liveReports + " Public queries use both forms, so the rule only warns.",

	check: func(p *pass) {
		for _, c := range p.compared() {
			text, isText := textOf(c.value)
			if !isText || c.op == "like" {
				continue
			}
			isBare, f := c.field.Name != "", c.field
			if call := as[*suiteql.Call](c.subject); call != nil && call.Name == "builtin.cf" && len(call.Args) == 1 {
				f = p.Base(call.Args[0])
			}
			if f.Name == "status" && f.Table() == model.Transactions && !p.full() && !p.isStatus(c.block, f, text, isBare) {
				p.report(c.subject, p.quote(c.subject)+" is compared with "+p.quote(c.value)+", which is not a status code of that form.")
			}
		}
	},
}

// isStatus accepts a letter for the bare column where the type is named, and Type:letter for BUILTIN.CF.
func (p *pass) isStatus(b *suiteql.Block, f suiteql.Field, text string, isBare bool) bool {
	code, letter, hasCode := strings.Cut(text, ":")
	if !isBare {
		known, isKnown := model.FindType(code)
		return hasCode && len(letter) == 1 && (!isKnown || known.Code == code)
	}
	rows := p.Rows(b)
	return len(text) == 1 && text == strings.ToUpper(text) && (rows == nil || len(rows.Types(lineage.Origin{Field: f})) > 0)
}
