package rules

import "nsx/internal/netsuite/model"

var statusWithoutCF = Rule{
	Name: "status-without-cf", Action: Warn,
	Summary:  "transaction.status compared without BUILTIN.CF",
	Effect:   "The bare column may hold the letter alone or Type:letter, so the test may match nothing.",
	Advice:   "Test BUILTIN.CF of it against Type:letter, as in BUILTIN.CF(t.status) = 'CustInvc:A'.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE status = 'CustInvc:A'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE BUILTIN.CF(status) = 'CustInvc:A'",
	Evidence: "Public queries use both forms, and reports from live accounts disagree, so the rule only warns.",

	check: func(p *pass) {
		for _, c := range p.compared() {
			if _, isText := textOf(c.value); isText && c.op != "like" && c.field.Name == "status" && c.field.Table() == model.Transactions {
				p.report(c.subject, p.quote(c.subject)+" is compared with "+p.quote(c.value)+".")
			}
		}
	},
}
