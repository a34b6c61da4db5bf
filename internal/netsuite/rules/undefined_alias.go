package rules

var undefinedAlias = Rule{
	Name: "undefined-alias", Action: Deny,
	Summary:  "A qualifier that names no table in reach",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Join that table, or correct the alias.",
	Wrong:    "SELECT a.acctnumber FROM transactionaccountingline tal",
	Right:    "SELECT a.acctnumber FROM transactionaccountingline tal JOIN account a ON a.id = tal.account",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, x := range p.Undefined {
			p.report(x, "No FROM clause in reach declares the table of "+p.quote(x)+".")
		}
	},
}
