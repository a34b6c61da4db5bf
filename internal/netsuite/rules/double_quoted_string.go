package rules

import "nsx/internal/suiteql"

var doubleQuotedString = Rule{
	Name: "double-quoted-string", Action: Warn,
	Summary:  "A column compared with text in double quotes",
	Effect:   "Double quotes make a name, so the query fails or compares two columns.",
	Advice:   "Put text in single quotes.",
	Wrong:    `SELECT id FROM vendor WHERE companyname = "Acme"`,
	Right:    "SELECT id FROM vendor WHERE companyname = 'Acme'",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, c := range p.compared() {
			subject, value := as[*suiteql.Column](c.subject), as[*suiteql.Column](c.value)
			if subject == nil || !isLoneQuoted(value) || p.Exists(p.Field(value)) {
				continue
			}
			if !isLoneQuoted(subject) || subject.Start < value.Start || p.Exists(p.Field(subject)) {
				p.report(value, p.quote(value)+" is read as the name of a column.")
			}
		}
	},
}

func isLoneQuoted(c *suiteql.Column) bool { return c != nil && c.Path == nil && c.Name.Quoted }
