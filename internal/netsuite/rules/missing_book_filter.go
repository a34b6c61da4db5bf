package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
)

var missingBookFilter = Rule{
	Name: "missing-book-filter", Action: Warn, NeedsCatalog: true,
	Summary:  "Amounts kept for each book summed with no test of the book, in an account with several",
	Effect:   "Each amount counts once for each book.",
	Advice:   "Filter on or group by accountingbook.",
	Wrong:    "SELECT SUM(debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.posting = 'T'",
	Right:    "SELECT SUM(debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.posting = 'T' AND tal.accountingbook = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool {
			return s.Needs(model.Book) && sumIgnores(s, "accountingbook") && p.Catalog.Books() > 1
		}, "adds the rows of every accounting book.")
	},
}
