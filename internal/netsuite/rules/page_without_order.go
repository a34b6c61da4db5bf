package rules

import "fmt"

var pageWithoutOrder = Rule{
	Name: "page-without-order", Action: Warn, NeedsPage: true,
	Summary:  "A later page of a query without ORDER BY",
	Effect:   "Pages may overlap or skip rows, so a total over them is off.",
	Advice:   "Sort by a unique key, and start again from page 0.",
	Wrong:    "SELECT id FROM customer",
	Right:    "SELECT id FROM customer ORDER BY id",
	Evidence: oracleSQL,

	check: func(p *pass) {
		if !p.Root.Sorted() {
			p.report(p.src.At(p.firstWord()), fmt.Sprintf("The call asks for page %d of rows in no fixed order.", p.PageIndex))
		}
	},
}
