package catalog

import "context"

// BudgetScope says which currency a category's budgets are in.
type BudgetScope string

// A global budget is in the root subsidiary's currency, and a local one in its own subsidiary's.
const (
	GlobalBudget BudgetScope = "global"
	LocalBudget  BudgetScope = "local"
)

// BudgetCategory is one of the rival budgets for the same accounts and periods.
type BudgetCategory struct {
	ID, Name string
	// Scope is "" if it could not be read. NetSuite does not document the column that gives it.
	Scope BudgetScope
}

// BudgetCategories returns the cached categories.
func (c Cache) BudgetCategories(ctx context.Context) ([]BudgetCategory, error) {
	list, err := c.Load(ctx, BudgetCategories)
	var categories []BudgetCategory
	for _, entry := range list.Entries() {
		categories = append(categories, BudgetCategory{ID: entry.ID, Name: entry.Name, Scope: BudgetScope(entry.Type)})
	}
	return categories, err
}

func parseBudgetCategories(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entry := Entry{ID: row.text("id"), Name: row.text("category_name")}
		if global, said := boolean(row["budgettype"]); global {
			entry.Type = string(GlobalBudget)
		} else if said {
			entry.Type = string(LocalBudget)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
