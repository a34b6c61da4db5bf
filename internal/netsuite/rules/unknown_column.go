package rules

var unknownColumn = Rule{
	Name: "unknown-column", Action: Warn, NeedsCatalog: true,
	Summary:  "A column that the table's metadata does not list",
	Effect:   "If it does not exist, the query fails.",
	Advice:   "Check the name against the table's fields.",
	Wrong:    "SELECT compnyname FROM customer",
	Right:    "SELECT companyname FROM customer",
	Evidence: accountFacts + " That metadata has gaps, so the rule only warns.",

	mootOnceRun: true,
	check:       func(p *pass) { missingColumns(p, false) },
}
