package results

import (
	"fmt"

	"nsx/internal/table"
)

// Covers says whose figures a report holds, for which days and in what currency. It is untrusted text.
type Covers struct {
	Subsidiary string `json:"subsidiary"`
	Dates      string `json:"dates"`
	Currency   string `json:"currency"`
}

// CoversTable has a column for each, and a row for each of the list. It has no columns if none of the list is set.
func CoversTable(list []Covers) *table.Table {
	rows, isSet := make([][]string, len(list)), false
	for i, c := range list {
		rows[i] = []string{c.Subsidiary, c.Dates, c.Currency}
		isSet = isSet || c != Covers{}
	}
	if !isSet {
		return table.New()
	}
	return table.OfText([]string{"subsidiary", "dates", "currency"}, rows...)
}

// String words it for a line, or is "" if nothing is set.
func (c Covers) String() string {
	const width = 120
	if c == (Covers{}) {
		return ""
	}
	return fmt.Sprintf("Subsidiary: %s. Dates: %s. Currency: %s.", table.Cell(c.Subsidiary, width), table.Cell(c.Dates, width), table.Cell(c.Currency, width))
}
