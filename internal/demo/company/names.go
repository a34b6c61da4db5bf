package company

// NameOf returns the name that a reference into a table shows, or "" if there is no such record.
func (c *Company) NameOf(table string, id int) string {
	switch table {
	case "account":
		return nameOf(Find(c.Accounts, id), func(a *Account) string { return a.DisplayName() })
	case "accountingbook":
		return nameOf(Find(c.Books, id), func(b *Book) string { return b.Name })
	case "accountingperiod":
		return nameOf(Find(c.Periods, id), func(p *Period) string { return p.Name })
	case "budgetcategory":
		return nameOf(Find(c.BudgetCategories, id), func(b *BudgetCategory) string { return b.Name })
	case "classification":
		return nameOf(Find(c.Classes, id), func(s *Segment) string { return s.Name })
	case "currency":
		return nameOf(Find(c.Currencies, id), func(c *Currency) string { return c.Name })
	case "department":
		return nameOf(Find(c.Departments, id), func(d *Named) string { return d.Name })
	case "employee":
		return nameOf(Find(c.Employees, id), func(e *Employee) string { return e.Name })
	case "entity":
		return nameOf(c.Entity(id), func(e *Entity) string { return e.Name })
	case "item":
		return nameOf(Find(c.Items, id), func(i *Item) string { return i.Code })
	case "location":
		return nameOf(Find(c.Locations, id), func(s *Segment) string { return s.Name })
	case "subsidiary":
		return nameOf(Find(c.Subsidiaries, id), func(s *Subsidiary) string { return s.Name })
	case "transaction":
		return nameOf(Find(c.Transactions, id), func(t *Transaction) string { return t.Type.Kind().Title + " #" + t.Number })
	}
	return ""
}

func nameOf[R any](record *R, name func(*R) string) string {
	if record == nil {
		return ""
	}
	return name(record)
}
