package rows

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
	"nsx/internal/table/guess"
)

type origin = lineage.Source

// notOwnValue are the ops after which a value is no longer what its column holds.
const notOwnValue = lineage.Counted | lineage.Computed | lineage.Displayed

// traced types each column and gives it the meaning of the table columns that
// it came from, so that an alias fools nothing.
func traced(text *table.Table, quoted []bool, origins []lineage.Column, account Account) *table.Table {
	columns := make([]*table.Column, len(text.Columns))
	text.EachColumn(func(i int, c *table.Column) {
		sources := origins[i].Sources
		isCode := len(sources) > 0 && every(sources, isReference) || len(sources) == 0 && guess.IsCode(c.Name)
		columns[i] = typed(c, isCode, quoted[i] && !slices.ContainsFunc(sources, isMeasure))
		columns[i].Meaning.Source = sourceNames(sources)
	})
	tracer := tracer{table: table.New(columns...), origins: origins, account: account}
	for i, c := range columns {
		if c.Kind == table.Number {
			c.Meaning.Role = roleOf(c.Name, origins[i].Sources)
			c.Meaning.Doubt = cmp.Or(c.Meaning.Doubt, signDoubt(c, origins[i].Sources))
			c.Meaning.Checks = tracer.checks(c, origins[i].Sources)
		}
	}
	return tracer.table
}

func every[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

func sourceNames(sources []origin) string {
	const listed = 4
	var names []string
	for _, o := range sources {
		if name := strings.TrimPrefix(o.Table()+"."+o.Name, "."); name != "" && !slices.Contains(names, name) && len(names) < listed {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func isReference(o origin) bool {
	return o.Ops.Has(lineage.Displayed) || !o.Ops.Has(lineage.Counted|lineage.Computed) && guess.IsCode(o.Name)
}

func isRate(o origin) bool { return !o.Ops.Has(notOwnValue) && guess.IsRate(o.Name) }

func isMoney(o origin) bool {
	return !o.Ops.Has(notOwnValue) && (o.IsAmount() || guess.IsMoney(o.Name) && !guess.IsRate(o.Name) && !guess.IsCode(o.Name))
}

func isMeasure(o origin) bool { return isMoney(o) || o.Ops.Has(lineage.Summed|lineage.Counted) }

func roleOf(name string, sources []origin) table.Role {
	some := func(holds func(origin) bool) bool { return slices.ContainsFunc(sources, holds) }
	switch {
	case len(sources) == 0:
		return guess.Role(name)
	case some(isStatistic):
		return table.Statistic
	case every(sources, isRate), some(func(o origin) bool { return o.Ops.Has(lineage.Divisor) && !isRate(o) }):
		return table.Rate
	case some(isMoney), some(isLinePrice):
		return table.Money
	case every(sources, func(o origin) bool { return o.Ops.Has(lineage.Computed) && !o.Ops.Has(lineage.Summed) }):
		return table.Statistic // a year, a length, an age
	}
	return ""
}

func isStatistic(o origin) bool {
	if o.Ops.Has(lineage.Extreme) && !o.Ops.Has(lineage.Summed) {
		// The extreme of one document's own amount is that amount.
		document := o.Evidence[model.Document]
		return o.Table() != model.Transactions || len(document.Keys) == 0 && document.Pinned == ""
	}
	return o.Ops.Has(lineage.Averaged|lineage.Windowed) || o.Ops.Has(lineage.Counted) && o.Ops.Has(lineage.Deduplicated|lineage.Divisor)
}

// isLinePrice reports whether o is a line's unit price, which times a quantity is money.
func isLinePrice(o origin) bool { return o.Table() == model.Lines && o.Name == "rate" && isRate(o) }

// needs reports whether the rows must share a dimension for an amount to add up.
func needs(o origin, d model.Dimension) bool {
	if d == model.MainLine && o.LinesPicked && (o.Journals || len(o.Evidence[d].Keys) == 0) {
		return false
	}
	return (isMoney(o) || isLinePrice(o)) && o.Needs(d)
}

// signDoubt warns of totals that are negative where a reader who compares them expects them positive.
func signDoubt(c *table.Column, sources []origin) string {
	if c.Len() < 2 || len(sources) == 0 || !every(sources, origin.IsSignedTotal) || len(sources[0].NegativeOn) == 0 {
		return ""
	}
	return "NetSuite reports it negative on " + strings.Join(sources[0].NegativeOn, " and ") + ", so the largest is the lowest"
}

// tracer finds the evidence for a column's checks among the result's other columns.
type tracer struct {
	table   *table.Table
	origins []lineage.Column
	account Account
}

func (t tracer) checks(c *table.Column, sources []origin) (checks []table.Check) {
	for dimension, hazard := range []table.Hazard{
		model.Currency: table.Currencies, model.Subsidiary: table.Subsidiaries, model.Book: table.Books,
		model.Category: table.BudgetCategories, model.MainLine: table.MainLines,
	} {
		exposed := slices.DeleteFunc(slices.Clone(sources), func(o origin) bool { return !needs(o, model.Dimension(dimension)) })
		if len(exposed) > 0 && !t.account.rulesOut(hazard) {
			checks = append(checks, t.agreement(hazard, model.Dimension(dimension), exposed))
		}
	}
	if currency := t.currencyBeside(sources); currency != nil && len(checks) == 0 {
		checks = append(checks, t.account.seeing(table.Currencies, currency))
	}
	if check, ok := t.repetition(c, sources); ok {
		checks = append(checks, check)
	}
	if slices.ContainsFunc(sources, origin.HasSubtotals) {
		checks = append(checks, table.Check{Hazard: table.Nested, Requery: requery(table.Nested)})
	}
	return checks
}

func (t tracer) agreement(hazard table.Hazard, dimension model.Dimension, sources []origin) table.Check {
	check := table.Check{Hazard: hazard, Requery: requery(hazard)}
	switch {
	case hazard == table.Subsidiaries:
		check.Requery = strings.Replace(check.Requery, "transactionline.subsidiary", sources[0].SubsidiaryAt(), 1)
	case hazard == table.MainLines && sources[0].Journals:
		check.Requery = "query again with the lines picked by account or by sign, since every line of a journal is a main line"
	}
	byDocument := every(sources, func(o origin) bool { return o.DocumentFixes(dimension) })
	check.Spoiled = slices.ContainsFunc(sources, func(o origin) bool {
		return o.Evidence[dimension].Mixed && (!byDocument || o.Evidence[model.Document].Mixed)
	})
	if check.Spoiled {
		return check
	}
	if column := t.shown(dimension, sources); column != nil {
		return t.account.seeing(hazard, column)
	}
	check.Pinned = pinned(dimension, sources)
	if check.Pinned != "" || !byDocument {
		if hazard == table.Subsidiaries {
			check.Pinned = t.account.baseOf(check.Pinned)
		}
		return check
	}
	check.Indirect, check.Pinned = true, pinned(model.Document, sources)
	if document := t.shown(model.Document, sources); document != nil {
		return check.Seeing(document)
	}
	return check
}

// pinned returns the one value that the query fixes for every source, or "".
func pinned(dimension model.Dimension, sources []origin) string {
	value := sources[0].Evidence[dimension].Pinned
	if !every(sources, func(o origin) bool { return o.Evidence[dimension].Pinned == value }) {
		return ""
	}
	return value
}

// shown returns the column that shows a dimension for every source: a name, if there is a choice.
func (t tracer) shown(dimension model.Dimension, sources []origin) (found *table.Column) {
	for i, c := range t.table.Columns {
		shows := func(o origin) bool { return slices.Contains(o.Evidence[dimension].Keys, t.origins[i].Key) }
		if every(sources, shows) && (found == nil || c.Kind == table.Text && found.Kind != table.Text && dimension != model.Document) {
			found = c
		}
	}
	return found
}

// currencyBeside returns the currency of an amount outside the ledger, such as a customer's balance.
func (t tracer) currencyBeside(sources []origin) *table.Column {
	at := slices.IndexFunc(sources, func(o origin) bool { return isMoney(o) && o.Model().Kind != model.Ledger })
	if at < 0 {
		return nil
	}
	for i, column := range t.origins {
		if len(column.Sources) == 1 && column.Sources[0].Name == "currency" && column.Sources[0].Relation == sources[at].Relation {
			return t.table.Columns[i]
		}
	}
	return nil
}

func (t tracer) repetition(c *table.Column, sources []origin) (table.Check, bool) {
	check := table.Check{Hazard: table.Repeated, Requery: requery(table.Repeated)}
	sources = slices.DeleteFunc(slices.Clone(sources), func(o origin) bool {
		// A rate on the header, times a line's amount, is counted once a line as it should be.
		return o.Ops.Has(notOwnValue) || isRate(o) || o.Ops.Has(lineage.Allocated) && o.Table() == model.Transactions
	})
	if slices.ContainsFunc(sources, func(o origin) bool { return o.Inflated }) {
		check.Spoiled, check.Requery = true, "total each table before the join, or sum the lines' own amounts"
		return check, true
	}
	if slices.ContainsFunc(sources, func(o origin) bool { return o.Overlaps }) {
		check.Requery = "total each table before the join"
		return check, true
	}
	if !slices.ContainsFunc(sources, func(o origin) bool { return o.Repeated }) {
		return check, false
	}
	isHeader := every(sources, func(o origin) bool { return o.Table() == model.Transactions })
	if document := t.shown(model.Document, sources); document != nil && isHeader {
		return t.account.seeing(table.Repeated, document), true
	}
	if !slices.ContainsFunc(sources, func(o origin) bool {
		return o.Table() == model.Transactions || o.Table() == model.Lines || o.Table() == model.AccountingLines
	}) {
		check.Requery = "total each table before the join"
	}
	// A repeat has the same figure, so figures that all differ hold none.
	check.Indirect = true
	if len(sources) == 1 {
		return check.Seeing(c), true
	}
	return check, true
}
