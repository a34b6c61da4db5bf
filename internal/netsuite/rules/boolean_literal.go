package rules

import (
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var booleanLiteral = Rule{
	Name: "boolean-literal", Action: Warn,
	Summary:  "A checkbox column compared with something other than 'T' or 'F'",
	Effect:   "The test may fail, or match no row.",
	Advice:   "Compare with 'T' or 'F'.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE posting = 'true'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE posting = 'T'",
	Evidence: unconfirmed,

	check: func(p *pass) {
		for _, c := range p.compared() {
			lit := as[*suiteql.Literal](c.value)
			if lit == nil || !c.isEquality() && c.op != "is" || !isCheckbox(c.field) || isNull(lit) || lit.Value == "T" || lit.Value == "F" {
				continue
			}
			var edits []edit
			switch strings.ToLower(lit.Value) {
			case "t", "true", "1", "y", "yes":
				edits = append(edits, replace(lit, "'T'"))
			case "f", "false", "0", "n", "no":
				edits = append(edits, replace(lit, "'F'"))
			}
			if c.op == "is" {
				edits = nil
			}
			p.report(lit, p.quote(c.subject)+" is compared with "+p.quote(lit)+".", edits...)
		}
	},
}

func isCheckbox(f suiteql.Field) bool {
	return model.Checkboxes.Has(f.Name) && (f.Relation == nil || f.Table() != "")
}
