package rows

import (
	"slices"

	"nsx/internal/table"
)

// GuessMeaning gives the number columns of an imported table the meaning that
// their names and their neighbours suggest. What a column already means is kept.
func GuessMeaning(t *table.Table) *table.Table {
	guessed := guess(t, Account{}, false)
	guessed.Notes = t.Notes
	return guessed
}

// labels are the columns of a table that tell about its amounts. Any may be nil.
type labels struct {
	currency, subsidiary, book, mainLine, document *table.Column
	// hasForeign is set if some amounts are marked as foreign, so the others are not.
	hasForeign bool
	// isStatement is set if dated movements stand beside any balance.
	isStatement bool
	isSearch    bool
	account     Account
}

func guess(t *table.Table, account Account, isSearch bool) *table.Table {
	named := func(names string) *table.Column {
		if at := slices.IndexFunc(t.Columns, func(c *table.Column) bool { return isNamed(c.Name, names) && c.Kind != table.Blank }); at >= 0 {
			return t.Columns[at]
		}
		return nil
	}
	some := func(holds func(*table.Column) bool) bool { return slices.ContainsFunc(t.Columns, holds) }
	l := labels{
		currency:   named("currency currencyname currencycode currencyid currencysymbol transactioncurrency ccy cur curr währung devise moneda"),
		subsidiary: named("subsidiary subsidiaryname subsidiaryid subsidiarynohierarchy"),
		book:       named("accountingbook accountingbookname book"),
		mainLine:   named("mainline"),
		document:   named("internalid transactionid transactionnumber documentnumber"),
		hasForeign: some(func(c *table.Column) bool { return isForeignName(c.Name) }),
		isStatement: named("amount debit credit paidin paidout moneyin moneyout deposits withdrawals") != nil &&
			some(func(c *table.Column) bool { return c.Kind == table.Date || c.Kind == table.DateTime }),
		isSearch: isSearch, account: account,
	}
	columns := slices.Clone(t.Columns)
	for i, c := range columns {
		if c.Kind == table.Number {
			columns[i] = c.Means(l.meaningOf(c))
		}
	}
	return t.With(columns...)
}

func isForeignName(name string) bool {
	return hasPart(name, "foreign fxamount") || hasWord(name, "fx") && isMoneyName(name)
}

func (l labels) meaningOf(c *table.Column) table.Meaning {
	meaning := c.Meaning
	if l.isStatement && !l.isSearch && isNamed(c.Name, "balance closingbalance ledgerbalance") {
		meaning.Role = table.Statistic
	}
	if meaning.Role == "" {
		meaning.Role = roleByName(c.Name)
	}
	// A figure with decimals and a name that says nothing is most likely money.
	isMoney := meaning.Role == table.Money || meaning.Role == "" && !isCountName(c.Name) && !isWhole(c)
	if !isMoney || len(meaning.Checks) > 0 {
		return meaning
	}
	add := func(hazard table.Hazard, witness *table.Column) {
		if witness != nil {
			meaning.Checks = append(meaning.Checks, l.account.seeing(hazard, witness))
		}
	}
	isForeign := isForeignName(c.Name)
	isBase := !isForeign && (l.hasForeign || hasWord(c.Name, "base home functional"))
	switch {
	case hasWord(c.Name, "consolidated"):
	case isForeign && l.currency == nil && !l.account.OneCurrency:
		meaning.Checks = []table.Check{{Hazard: table.Currencies, Requery: "get the rows again with a Currency column"}}
	case isForeign:
		add(table.Currencies, l.currency)
	case isBase, l.currency == nil:
		add(table.Subsidiaries, l.subsidiary)
	default:
		if add(table.Currencies, l.currency); l.isSearch {
			add(table.Subsidiaries, l.subsidiary)
		}
	}
	add(table.Books, l.book)
	if isNamed(c.Name, "amounttransactiontotal transactiontotal documenttotal invoicetotal ordertotal") {
		add(table.Repeated, l.document)
	} else {
		add(table.MainLines, l.mainLine)
	}
	return meaning
}
