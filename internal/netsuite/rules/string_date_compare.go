package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var stringDateCompare = Rule{
	Name: "string-date-compare", Action: Warn,
	Summary:  "A date column compared with a string",
	Effect:   "The string is read in the user's own date format, so the query fails or covers other days.",
	Advice:   "Wrap it in TO_DATE with its format, as in TO_DATE('2026-03-01', 'YYYY-MM-DD').",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE trandate >= '2026-03-01'",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE trandate >= TO_DATE('2026-03-01', 'YYYY-MM-DD')",
	Evidence: oracleDocs,

	check: func(p *pass) {
		for _, c := range p.compared() {
			text, ok := textOf(c.value)
			if ok && c.op == "like" && strings.ContainsAny(text, "0123456789") && p.isDate(c.subject) {
				p.report(c.value, p.quote(c.subject)+" is matched as text with "+p.quote(c.value)+"; test a range of days.")
			}
			if !ok || c.op == "like" || !looksLikeDate(text) || !p.isDate(c.subject) {
				continue
			}
			var edits []edit
			if call := toDate(text); call != "" {
				edits = append(edits, replace(c.value, call))
			}
			p.report(c.value, p.quote(c.subject)+" is compared with the string "+p.quote(c.value)+".", edits...)
		}
	},
}

func (p *pass) isDate(x suiteql.Expr) bool {
	if call := as[*suiteql.Call](x); call != nil {
		return (call.Name == "trunc" || call.Name == "min" || call.Name == "max") && len(call.Args) > 0 && p.isDate(call.Args[0])
	}
	origins := p.Origins(x)
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o lineage.Origin) bool {
		return !model.IsDate(o.Name) || o.Ops.Has(lineage.Computed|lineage.Displayed|lineage.Counted)
	})
}

// looksLikeDate accepts 20260301, and three parts of which two are numbers: 3/1/2026, 01-MAR-26, March 1, 2026.
func looksLikeDate(text string) bool {
	if !strings.ContainsAny(text, "0123456789") {
		return false
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/., T", r) })
	numbers := 0
	for _, part := range parts[:min(3, len(parts))] {
		if strings.Trim(part, "0123456789") == "" {
			numbers++
		}
	}
	return len(parts) >= 3 && numbers >= 2 || len(text) == len("20260301") && len(parts) == 1 && numbers == 1
}
