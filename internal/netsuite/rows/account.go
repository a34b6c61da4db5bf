package rows

import (
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

// Account is what is known of the account that bears on its rows. The zero
// value knows nothing, and so refuses the most.
type Account struct {
	OneCurrency       bool
	OneBook           bool
	OneBudgetCategory bool
	// OneBaseCurrency is set if all subsidiaries keep their books in the same currency.
	OneBaseCurrency bool
	// BaseCurrency gives a subsidiary's base currency by its id and by its name.
	BaseCurrency map[string]string
	Dates        DateFormat
	// Directory is nil if none of the account's lists is known.
	Directory model.Directory
}

// rulesOut reports whether a hazard cannot arise in this account.
func (a Account) rulesOut(hazard table.Hazard) bool {
	switch hazard {
	case table.Currencies:
		return a.OneCurrency
	case table.Subsidiaries:
		return a.OneCurrency || a.OneBaseCurrency
	case table.BudgetCategories:
		return a.OneBudgetCategory
	}
	return hazard == table.Books && a.OneBook
}

// seeing returns a check that a column is the witness of. Subsidiaries that
// share a base currency count as one.
func (a Account) seeing(hazard table.Hazard, witness *table.Column) table.Check {
	check := table.Check{Hazard: hazard, By: []string{witness.Name}}
	// The id of a currency must not be read as that of a subsidiary.
	if hazard != table.Subsidiaries || len(a.BaseCurrency) == 0 || strings.HasSuffix(witness.Meaning.Source, "currency") {
		return check.Seeing(witness)
	}
	var bases table.Builder
	for row := range witness.Len() {
		bases.Add(a.baseOf(witness.Text(row)))
	}
	return check.Seeing(bases.Build("", table.Text))
}

func (a Account) baseOf(subsidiary string) string {
	if base := a.BaseCurrency[subsidiary]; base != "" {
		return base
	}
	return subsidiary
}

// requery says how to ask NetSuite for figures that are free of a hazard.
func requery(hazard table.Hazard) string {
	switch hazard {
	case table.Currencies:
		return "query again with transaction.currency selected and grouped by, or filtered to one"
	case table.Subsidiaries:
		return "query again with transactionline.subsidiary selected and grouped by, or run a consolidated report"
	case table.Books:
		return "query again with accountingbook filtered to one"
	case table.BudgetCategories:
		return "query again with budgets.category filtered to one, or selected and grouped by"
	case table.MainLines:
		return "query again with mainline = 'F' or mainline = 'T'"
	case table.Repeated:
		return "query again with transaction.id selected, or total each table before the join"
	}
	return "query again without ROLLUP, CUBE or GROUPING SETS"
}
