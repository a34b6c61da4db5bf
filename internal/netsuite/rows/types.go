package rows

import (
	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// typed infers a column's kind. Whole numbers are codes in a column of codes, and where they came as strings.
func typed(text *table.Column, isCode, isQuoted bool) *table.Column {
	c := text.Infer(table.Hint{})
	if c.Kind == table.Text && guess.IsDate(c.Name) {
		c = text.Infer(table.Hint{Kind: table.Date})
	}
	switch {
	case isCode && c.Kind != table.Number && !guess.IsDate(c.Name) && hasShortYears(text):
		return text.Infer(table.Hint{Kind: table.Text}) // the reference 10/11/12
	case c.Kind == table.Bool && isCode:
		return text.Infer(table.Hint{Kind: table.Text}) // the status F
	case c.Kind == table.Number && (isCode && isQuoted || (isCode || isQuoted) && c.IsWhole()):
		return text.Infer(table.Hint{Kind: table.ID})
	}
	return c
}

func hasShortYears(text *table.Column) bool {
	survey, _ := text.SurveyDates() // what is no date has no year
	return survey.ShortYears
}

// byName types columns of which only the labels are known, and guesses what they mean.
func (a Account) byName(text *table.Table, quoted []bool, isLedger bool) *table.Table {
	columns := make([]*table.Column, len(text.Columns))
	text.EachColumn(func(i int, c *table.Column) {
		columns[i] = typed(c, guess.Hint(c.Name).Kind == table.ID, quoted[i] && !guess.IsMeasure(c.Name))
	})
	check := func(hazard table.Hazard, witness *table.Column) (table.Check, bool) {
		// Currencies that the rows show outweigh what the cache says.
		return a.seeing(hazard, witness), hazard != table.Subsidiaries || !a.rulesOut(hazard)
	}
	return guess.Source{IsLedger: isLedger, OneCurrency: a.OneCurrency, Check: check}.Meaning(table.New(columns...))
}
