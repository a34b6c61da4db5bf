package tables

import (
	"slices"

	"nsx/internal/demo/company"
)

// link is a link between lines or between whole documents, in one book if it is between accounting lines.
type link struct {
	company.Link
	book int
}

// linkTables returns each kind of link under its two names, which hold the same rows.
func linkTables(c *company.Company) Schema {
	document := func(id int) *company.Transaction { return company.Find(c.Transactions, id) }
	linkNames := map[string]string{company.OrderLink: "Order Bill/Invoice", company.PaymentLink: "Payment"}
	ofDocuments := []field[link]{
		coded("linkType", linkNames, func(l link) string { return l.Type }),
		ref("previousDoc", "transaction", func(l link) int { return l.Previous }),
		ref("nextDoc", "transaction", func(l link) int { return l.Next }),
		money("foreignAmount", inForeign, func(l link) company.Cents { return l.Foreign }),

		integer(inForeign, func(l link) int { return document(l.Previous).Currency }),
		integer(OfSubsidiary, func(l link) int { return document(l.Previous).Subsidiary }),
	}
	ofLines := slices.Concat(ofDocuments, []field[link]{
		integer("previousLine", func(l link) int { return l.PreviousLine }),
		transactionType("previousType", func(l link) company.Type { return document(l.Previous).Type }),
		integer("nextLine", func(l link) int { return l.NextLine }),
		transactionType("nextType", func(l link) company.Type { return document(l.Next).Type }),
	})
	ofAccountingLines := slices.Concat(ofLines, []field[link]{
		ref("accountingBook", "accountingbook", func(l link) int { return l.book }),
		money("amount", inBase, func(l link) company.Cents { return l.Base }),
		integer(inBase, func(l link) int { return c.BaseCurrency(document(l.Previous).Subsidiary) }),
	})

	var schema Schema
	for _, side := range []string{"Next", "Previous"} {
		schema = append(schema,
			table(side+"TransactionLink", func() []link { return documentLinks(c) }, ofDocuments...),
			table(side+"TransactionLineLink", func() []link { return lineLinks(c) }, ofLines...),
			table(side+"TransactionAccountingLineLink", func() []link { return accountingLinks(c) }, ofAccountingLines...),
		)
	}
	return schema
}

func lineLinks(c *company.Company) []link {
	rows := make([]link, len(c.Links))
	for i, l := range c.Links {
		rows[i].Link = *l
	}
	return rows
}

func accountingLinks(c *company.Company) []link {
	var rows []link
	for _, l := range c.Links {
		for _, book := range c.Books {
			if company.Find(c.Transactions, l.Next).InBook(book.ID) {
				rows = append(rows, link{*l, book.ID})
			}
		}
	}
	return rows
}

// documentLinks adds up the links between each pair of documents.
func documentLinks(c *company.Company) []link {
	var rows []link
	rowOf := map[company.Link]int{}
	for _, l := range c.Links {
		pair := company.Link{Type: l.Type, Previous: l.Previous, Next: l.Next}
		if _, seen := rowOf[pair]; !seen {
			rowOf[pair] = len(rows)
			rows = append(rows, link{Link: pair})
		}
		rows[rowOf[pair]].Foreign += l.Foreign
	}
	return rows
}
