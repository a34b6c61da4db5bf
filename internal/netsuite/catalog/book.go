package catalog

import "context"

// Book is an accounting book.
type Book struct {
	ID, Name string
	Primary  bool
	// AdjustmentOnly marks a book that holds only its differences from the book with the id Base.
	AdjustmentOnly bool
	Base           string
	// Basis is Inferred if the book's kind could not be read. Book 1 then counts as the primary.
	Basis Basis
}

// Kind is "primary", "adjustment-only" or "secondary".
func (b Book) Kind() string {
	switch {
	case b.Primary:
		return "primary"
	case b.AdjustmentOnly:
		return "adjustment-only"
	}
	return "secondary"
}

// Books returns those that the connector lists, then any others that the
// accountingbook table has. An account with one book may list none.
func (c Cache) Books(ctx context.Context) ([]Book, error) {
	listed, err := c.Load(ctx, Books)
	if err != nil {
		return nil, err
	}
	table, err := c.Load(ctx, BookDetails)
	details := table.byID()
	var books []Book
	seen := map[string]bool{}
	for _, entry := range append(listed.Entries(), table.Entries()...) {
		if !seen[entry.ID] {
			seen[entry.ID] = true
			books = append(books, bookOf(entry, details[entry.ID]))
		}
	}
	return books, err
}

func bookOf(entry, detail Entry) Book {
	book := Book{
		ID: entry.ID, Name: entry.Name, Basis: Known,
		Primary: detail.Is(primary), AdjustmentOnly: detail.Is(adjustmentOnly), Base: detail.attribute("basebook"),
	}
	if !detail.says(primary) {
		book.Primary, book.Basis = entry.ID == "1", Inferred
	}
	if !book.Primary && !detail.says(adjustmentOnly) {
		book.Basis = Inferred
	}
	return book
}

func parseBooks(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entries = append(entries, row.entry(row.text("book_name"), []Flag{primary, adjustmentOnly}, "basebook"))
	}
	return entries, nil
}
