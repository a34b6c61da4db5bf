package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

var missingBookFilter = Rule{
	Name: "missing-book-filter", Action: Warn, NeedsCatalog: true,
	Summary:  "Amounts kept for each book summed across books, in an account with several",
	Effect:   "Each amount counts once for each book.",
	Advice:   "Filter to one accountingbook, or group by it.",
	Wrong:    "SELECT SUM(debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.posting = 'T'",
	Right:    "SELECT SUM(debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.posting = 'T' AND tal.accountingbook = 1",
	Evidence: dataModel,

	hazard: table.Books,
	check: func(p *pass) {
		p.reportTotals(func(s lineage.Sum) bool {
			return s.Needs(model.Book) && p.Catalog.Books() > 1 && (sumIgnores(s, "accountingbook") && s.Call.Over == nil || keepsSeveralBooks(s))
		}, "adds the rows of several accounting books.")
	},
}

// keepsSeveralBooks reports whether the query's tests of the book are known to leave more than one in a total.
func keepsSeveralBooks(s lineage.Sum) bool {
	return s.Mixes(model.Book) && s.Rows.Pick(s.Origin, model.Books).Sure
}
