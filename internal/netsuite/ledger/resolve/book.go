package resolve

import (
	"strings"

	"nsx/internal/netsuite/catalog"
)

// Book returns the accounting book that words name. No words mean the primary one.
func Book(books []catalog.Book, words string) (catalog.Book, error) {
	if len(books) == 0 {
		books = []catalog.Book{{ID: "1", Name: "Primary Accounting Book", Primary: true, Basis: catalog.Inferred}}
	}
	d := directory[catalog.Book]{
		noun: "book", items: books,
		id:     func(b catalog.Book) string { return b.ID },
		names:  func(b catalog.Book) []string { return []string{b.Name, b.Name + " book", "book " + b.ID} },
		choice: func(b catalog.Book) Choice { return Choice{b.ID, b.Name} },
	}
	if isOneOf(words, "|primary|primary book|main|default") {
		primary := filter(books, func(b catalog.Book) bool { return b.Primary })
		if len(primary) != 1 {
			return catalog.Book{}, &Error{Problem: "this role does not see which book is the primary one", Choices: d.choices(books)}
		}
		return primary[0], nil
	}
	found := d.matches(words)
	if found == nil {
		bare, _ := cutSuffix(strings.TrimSpace(words), " book", " books")
		found = append(d.mentioning(bare), filter(books, func(b catalog.Book) bool { return isOneOf(bare, b.Kind()) && d.mentioning(bare) == nil })...)
	}
	return d.only(words, found)
}

// Budget returns the budget category that words name. Without words there must be no rivals; without categories it is the zero value.
func Budget(categories []catalog.BudgetCategory, words string) (catalog.BudgetCategory, error) {
	d := directory[catalog.BudgetCategory]{
		noun: "budget", items: categories,
		id:     func(c catalog.BudgetCategory) string { return c.ID },
		names:  func(c catalog.BudgetCategory) []string { return []string{c.Name, c.Name + " budget"} },
		choice: func(c catalog.BudgetCategory) Choice { return Choice{Words: c.Name} },
	}
	switch {
	case key(words) != "":
		return d.only(words, d.matches(words))
	case len(categories) == 0:
		return catalog.BudgetCategory{}, nil
	case len(categories) == 1:
		return categories[0], nil
	}
	return catalog.BudgetCategory{}, &Error{Problem: "the account has rival budgets, so name the budget", Choices: d.choices(categories)}
}
