package rules

import "nsx/internal/netsuite/model"

var recordtypeUnknown = Rule{
	Name: "recordtype-unknown", Action: Warn, NeedsCatalog: true,
	Summary:  "A value for transaction.recordtype that the account does not list",
	Effect:   "If there is no such record type, it matches no transaction.",
	Advice:   "Check it with SELECT DISTINCT recordtype FROM transaction; ids are in lower case.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE recordtype = 'bill'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE recordtype = 'vendorbill'",
	Evidence: accountFacts + " That metadata has gaps, so the rule only warns.",

	check: func(p *pass) {
		for at, text := range p.literals(model.Transactions, "recordtype") {
			t, known := model.FindType(text)
			switch {
			case text == t.Record, recordIDFor(text) != "", p.full():
			case known:
				p.report(at, p.quote(at)+" is spelt '"+t.Record+"'.")
			case p.Catalog.HasRecordType(text) >= No:
				p.report(at, "The account lists no record type "+p.quote(at)+".")
			}
		}
	},
}
