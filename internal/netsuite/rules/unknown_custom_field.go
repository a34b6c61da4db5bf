package rules

var unknownCustomField = Rule{
	Name: "unknown-custom-field", Action: Warn, NeedsCatalog: true,
	Summary:  "A custom field that the table's metadata does not list",
	Effect:   "If it does not exist, or the role cannot see it, the query fails.",
	Advice:   "Look up the field's script id; custom fields differ from account to account.",
	Wrong:    "SELECT custentity_teir FROM customer",
	Right:    "SELECT custentity_tier FROM customer",
	Evidence: accountFacts + " That metadata has gaps, so the rule only warns.",

	mootOnceRun: true,
	check:       func(p *pass) { missingColumns(p, true) },
}
