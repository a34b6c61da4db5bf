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
		if c != nil && c.Meaning.Caveats != "" {
			caveats = table.AppendNew(caveats, strings.Split(c.Meaning.Caveats, "; ")...)
		}
	}
	if caveats != nil {
		result.Notes = table.AppendNew(result.Notes, table.Line(table.ReadsAs+strings.Join(caveats, "; "), table.ReadingWidth-1)+".")
	}
}

// warnOfUnlike speaks up where two columns are set against each other that their queries made in different ways.
func warnOfUnlike(result *table.Table, a, b *table.Column) {
	one, other := a.Meaning, b.Meaning
	if one.Currency != "" && other.Currency != "" && one.Currency != other.Currency {
		addDoubt(result, fmt.Sprintf("The two sides of %s are in different currencies: %s and %s.", quote(b.Name), table.Cell(one.Currency, quoteWidth), table.Cell(other.Currency, quoteWidth)))
	}
	if one.Sign*other.Sign < 0 {
		addDoubt(result, fmt.Sprintf("The two sides of %s have opposite signs: one query gives as negative what the other gives as positive.", quote(b.Name)))
	}
}

// warnOfAveraging speaks up where figures are averaged that are themselves averages or ratios.
func warnOfAveraging(result *table.Table, c *table.Column) {
	if c.Meaning.Mean {
		addDoubt(result, fmt.Sprintf("An average of %s is an unweighted average of averages or ratios. For the figure of the whole, divide one total by the other.", quote(c.Name)))
	}
}
