// Package guess says what columns mean where only their names and cells can
// tell: in a saved search, an imported file, or a query that could not be traced.
package guess

import (
	"cmp"
	"slices"

	"nsx/internal/table"
)

// Source is what is known of where a table came from. The zero value stands for a file.
type Source struct {
	// IsLedger is set for an accounting system's own rows. Their plain amounts may be
	// in a subsidiary's currency, and their balances are never running ones.
	IsLedger bool
	// OneCurrency is set if the source has no second currency.
	OneCurrency bool
	// Check, if set, makes the check that has a column as its evidence, or says that the hazard cannot arise.
	Check func(table.Hazard, *table.Column) (check table.Check, applies bool)
}

// Meaning is [Source.Meaning] for a file.
func Meaning(t *table.Table) *table.Table { return Source{}.Meaning(t) }

// Meaning gives the number columns the meaning that their names and their
// neighbours suggest. What a column already means is kept.
func (s Source) Meaning(t *table.Table) *table.Table {
	l := s.labelsOf(t)
	columns := slices.Clone(t.Columns)
	var pairs pairing
	if !s.IsLedger {
		pairs = pairingOf(t, l.currency)
	}
	for i, c := range columns {
		if c.Kind != table.Number {
			continue
		}
		own := l
		if !s.IsLedger {
			own.currency = pairs.currencyOf(c)
			own.hasForeign = l.hasForeign && len(pairs.currencies) < 2
		}
		columns[i] = c.Means(own.meaningOf(c))
	}
	guessed := t.With(columns...)
	guessed.Notes = t.Notes
	return guessed
}

// labels are the columns of a table that tell about its amounts. Any may be nil.
type labels struct {
	Source
	currency, subsidiary, book, mainLine, document *table.Column
	// hasForeign is set if some amounts are marked as foreign, so the others are not.
	hasForeign bool
	// isStatement is set if dated movements stand beside any balance.
	isStatement bool
}

func (s Source) labelsOf(t *table.Table) labels {
	first := func(holds func(*table.Column) bool) *table.Column {
		if at := slices.IndexFunc(t.Columns, func(c *table.Column) bool { return c.Kind != table.Blank && holds(c) }); at >= 0 {
			return t.Columns[at]
		}
		return nil
	}
	named := func(names string) *table.Column {
		return first(func(c *table.Column) bool { return isNamed(c.Name, names) })
	}
	return labels{
		Source: s,
		currency: cmp.Or(named("currency currencyname currencycode currencyid currencysymbol transactioncurrency ccy cur curr währung devise moneda"),
			first(isCurrencyColumn)),
		subsidiary: named("subsidiary subsidiaryname subsidiaryid subsidiarynohierarchy primarysubsidiary"),
		book:       named("accountingbook accountingbookname book"),
		mainLine:   first(func(c *table.Column) bool { return c.Name == "*" || isNamed(c.Name, "mainline") }),
		document: cmp.Or(named("internalid transactionid"),
			named("transactionnumber documentnumber documentno tranid invoicenumber invoiceno invoice ordernumber")),
		hasForeign: first(func(c *table.Column) bool { return c.Kind == table.Number && isForeign(c.Name) }) != nil,
		isStatement: named("amount debit credit paidin paidout moneyin moneyout deposits withdrawals") != nil &&
			first(func(c *table.Column) bool { return c.Kind == table.Date || c.Kind == table.DateTime }) != nil,
	}
}

// isCurrencyColumn finds the currency under a longer label, such as "Invoice Currency".
func isCurrencyColumn(c *table.Column) bool {
	return c.Kind != table.Number && c.Kind != table.Bool && hasWord(c.Name, "currency ccy") && !IsMoney(c.Name) && !IsRate(c.Name)
}

func isForeign(name string) bool {
	return hasPart(name, "foreign fxamount") || hasWord(name, "fx") && IsMoney(name)
}

func (l labels) meaningOf(c *table.Column) table.Meaning {
	meaning := c.Meaning
	if l.isStatement && !l.IsLedger && isNamed(c.Name, "balance closingbalance ledgerbalance") {
		meaning.Role = table.Statistic
	}
	if meaning.Role == "" {
		meaning.Role = Role(c.Name)
	}
	// A figure whose name says nothing is most likely money if it has decimals, or a currency beside it.
	isMoney := meaning.Role == table.Money || meaning.Role == "" && !isCount(c.Name) && (!c.IsWhole() || l.currency != nil)
	if isMoney && len(meaning.Checks) == 0 {
		meaning.Checks = l.checksOf(c)
	}
	return meaning
}

func (l labels) checksOf(c *table.Column) (checks []table.Check) {
	add := func(hazard table.Hazard, evidence *table.Column) {
		if evidence == nil {
			return
		}
		check, applies := table.Check{Hazard: hazard, By: []string{evidence.Name}}.Seeing(evidence), true
		if l.Check != nil {
			check, applies = l.Check(hazard, evidence)
		}
		if applies {
			checks = append(checks, check)
		}
	}
	foreign := isForeign(c.Name)
	switch {
	case hasWord(c.Name, "consolidated"):
	case foreign && l.currency == nil && !l.OneCurrency:
		checks = append(checks, table.Check{Hazard: table.Currencies, Requery: "get the rows again with a Currency column"})
	case foreign:
		add(table.Currencies, l.currency)
	case l.hasForeign, hasWord(c.Name, "base home functional"), l.currency == nil:
		add(table.Subsidiaries, l.subsidiary)
	default:
		add(table.Currencies, l.currency)
		if l.IsLedger {
			add(table.Subsidiaries, l.subsidiary)
		}
	}
	add(table.Books, l.book)
	if l.isHeaderAmount(c) {
		add(table.Repeated, l.document)
	} else {
		add(table.MainLines, l.mainLine)
	}
	return checks
}

// isHeaderAmount reports whether a column gives a document's own amount on each of its lines.
// Where the name does not say so, the rows must: no document may show two amounts.
func (l labels) isHeaderAmount(c *table.Column) bool {
	if isNamed(c.Name, "amounttransactiontotal transactiontotal documenttotal invoicetotal ordertotal") {
		return true
	}
	if l.document == nil || l.mainLine != nil && !hasPart(c.Name, "total") {
		return false
	}
	amounts, repeats := map[string]string{}, 0
	for row := range c.Len() {
		if l.document.IsBlank(row) || c.IsBlank(row) {
			continue
		}
		document, amount := l.document.Key(row), c.Key(row)
		if first, seen := amounts[document]; seen && first != amount {
			return false
		} else if seen {
			repeats++
		}
		amounts[document] = amount
	}
	// Two equal lines on one document are common, so a line's usual name needs more than that.
	return repeats > 0 && hasPart(c.Name, "total remaining unpaid") || repeats > 1 && l.IsLedger
}
