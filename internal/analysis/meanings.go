package analysis

import (
	"fmt"
	"strings"

	"nsx/internal/table"
)

// noteReading says what the totals of some columns measure, where their source left something out or turned it round.
func noteReading(result *table.Table, totalled ...*table.Column) {
	var caveats []string
	for _, c := range totalled {
		if c != nil && c.Meaning.Measure.Caveats != "" {
			caveats = table.AppendNew(caveats, strings.Split(c.Meaning.Measure.Caveats, "; ")...)
		}
	}
	if caveats != nil {
		result.Notes = table.AppendNew(result.Notes, table.Line(table.ReadsAs+strings.Join(caveats, "; "), table.ReadingWidth-1)+".")
	}
}

// warnOfCurrencies speaks up where two columns are set against each other that their queries put in different currencies.
func warnOfCurrencies(result *table.Table, a, b *table.Column) {
	if one, other := a.Meaning.Measure.Currency, b.Meaning.Measure.Currency; one != "" && other != "" && one != other {
		addDoubt(result, fmt.Sprintf("The two sides of %s are in different currencies: %s and %s.", quote(b.Name), table.Cell(one, quoteWidth), table.Cell(other, quoteWidth)))
	}
}

func shareCurrency(a, b *table.Column) bool {
	return a.Meaning.Measure.Currency != "" && a.Meaning.Measure.Currency == b.Meaning.Measure.Currency
}

// warnOfSigns speaks up where one column is taken from another that has the opposite sign for the same thing.
func warnOfSigns(result *table.Table, a, b *table.Column) {
	one, other := a.Meaning.Measure, b.Meaning.Measure
	isKnown := one.Sign != 0 && other.Sign != 0
	if one.Sign*other.Sign < 0 || !isKnown && one.Negated != other.Negated && a.Meaning.Source == b.Meaning.Source {
		addDoubt(result, fmt.Sprintf("The two sides of %s have opposite signs: one query gives as negative what the other gives as positive.", quote(b.Name)))
	}
}

// warnOfAveraging speaks up where figures are averaged that are themselves averages or ratios.
func warnOfAveraging(result *table.Table, c *table.Column) {
	if c.Meaning.Measure.Mean {
		addDoubt(result, fmt.Sprintf("An average of %s is an unweighted average of averages or ratios. For the figure of the whole, divide one total by the other.", quote(c.Name)))
	}
}
