package journals

import (
	"slices"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/writes"
	"nsx/internal/table"
)

// Table has a row for each journal, with its debits in the sheet and in the books.
func (s Standings) Table() *table.Table {
	var rows, states, documents, dates, subsidiaries, currencies, inSheet, inBooks, remarks table.Builder
	for _, one := range s {
		rows.Add(one.Label())
		states.Add(string(one.State))
		dates.Add(one.Date.Format(time.DateOnly))
		subsidiaries.Add(one.Subsidiary.Name)
		currencies.Add(one.Currency.Name)
		inSheet.Add(one.spell(one.Debits()))
		remarks.Add(one.Remark)
		if one.Posted != nil {
			documents.Add(one.Posted.Name())
			inBooks.Add(one.spell(one.Posted.Debits()))
		}
		documents.Pad(rows.Len())
		inBooks.Pad(rows.Len())
	}
	units := currencies.Build("currency", table.Text)
	return complete(
		rows.Build("journal", table.Text), states.Build("state", table.Text), documents.Build("document", table.Text),
		dates.Build("date", table.Date), subsidiaries.Build("subsidiary", table.Text), units,
		moneyColumn(&inSheet, "in_sheet", units), moneyColumn(&inBooks, "in_books", units), remarks.Build("remark", table.Text),
	)
}

// LineTable has every line that would be sent.
func (s Standings) LineTable() *table.Table {
	var rows, dates, subsidiaries, currencies, accounts, debits, credits, memos, departments, classes, locations table.Builder
	for _, one := range s {
		for _, line := range one.Lines {
			rows.Add(one.Label())
			dates.Add(one.Date.Format(time.DateOnly))
			subsidiaries.Add(one.Subsidiary.Name)
			currencies.Add(one.Currency.Name)
			accounts.Add(line.Account.Name)
			memos.Add(line.Memo)
			departments.Add(line.Department.Name)
			classes.Add(line.Class.Name)
			locations.Add(line.Location.Name)
			if line.Amount.IsPos() {
				debits.Add(one.spell(line.Amount))
			} else {
				credits.Add(one.spell(line.Amount.Neg()))
			}
			debits.Pad(rows.Len())
			credits.Pad(rows.Len())
		}
	}
	units := currencies.Build("currency", table.Text)
	optional := []*table.Column{memos.Build("memo", table.Text), departments.Build("department", table.Text), classes.Build("class", table.Text), locations.Build("location", table.Text)}
	optional = slices.DeleteFunc(optional, func(c *table.Column) bool {
		for row := range c.Len() {
			if !c.IsBlank(row) {
				return false
			}
		}
		return true
	})
	return complete(append([]*table.Column{
		rows.Build("journal", table.Text), dates.Build("date", table.Date), subsidiaries.Build("subsidiary", table.Text), units,
		accounts.Build("account", table.Text), moneyColumn(&debits, "debit", units), moneyColumn(&credits, "credit", units),
	}, optional...)...)
}

func (j Journal) spell(value udecimal.Decimal) string {
	return table.WithDecimals(value.String(), writes.Decimals(j.Currency.Name))
}

func moneyColumn(cells *table.Builder, name string, units *table.Column) *table.Column {
	mixed := table.Check{Hazard: table.Currencies, By: []string{units.Name}}.Seeing(units)
	return cells.Build(name, table.Number).Means(table.Meaning{Role: table.Money, Checks: []table.Check{mixed}})
}

func complete(columns ...*table.Column) *table.Table {
	t := table.New(columns...)
	t.Completeness = table.Complete
	return t
}
