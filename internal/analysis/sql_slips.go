package analysis

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/analysis/exactsql"
	"nsx/internal/table"
)

// warnOfUnlike compares the measures of the columns that one figure is made from.
func (q *query) warnOfUnlike(out exactsql.Output) {
	for _, input := range out.Inputs {
		first := out.Inputs[0].Column
		if first.Unit(firstFigure(first)) == "" || input.Column.Unit(firstFigure(input.Column)) == "" { // warnOfMixing speaks of the rest
			warnOfCurrencies(q.result, first, input.Column)
		}
		if out.Subtracts && len(out.Inputs) == 2 && input.Column != first {
			warnOfSigns(q.result, first, input.Column)
		}
	}
}

// warnOfSlips speaks of the forms that lose or distort rows, where the cells show that they can.
func (q *query) warnOfSlips(slips exactsql.Slips, read []exactsql.Input) {
	for _, input := range read {
		c := input.Column
		name := strings.ToLower(c.Name)
		if slices.Contains(slips.Excluding, name) && slices.ContainsFunc(input.Source.All(), c.IsBlank) {
			addDoubt(q.result, fmt.Sprintf("<> and NOT IN also drop the rows where %s is blank (NULL). To keep them, add OR … IS NULL.", quote(c.Name)))
		}
		if slices.Contains(slips.Unsigned, name) && hasBothSigns(c) {
			addDoubt(q.result, fmt.Sprintf("ABS inside the sum drops the sign of %s, so credits are added instead of netted.", quote(c.Name)))
		}
		if slices.Contains(slips.Averaged, name) && c.Meaning.Role == table.Rate {
			warnOfAveraging(q.result, c)
		}
	}
	if slips.Merges != "" {
		addDoubt(q.result, slips.Merges+" keeps equal amounts only once, so a sum over it can be short. Write UNION ALL, or keep each row's id.")
	}
	if slips.AveragesAverages {
		addDoubt(q.result, "The statement takes an unweighted average of averages or ratios. For the figure of the whole, divide one total by the other.")
	}
	if slips.CountsZeros {
		addDoubt(q.result, "COUNT of a CASE with ELSE 0 counts every row. Drop the ELSE 0, or count with SUM.")
	}
}

func hasBothSigns(c *table.Column) bool {
	var negative, positive bool
	for row := 0; row < c.Len() && (!negative || !positive); row++ {
		number, _ := c.Number(row)
		negative, positive = negative || number.IsNeg(), positive || number.IsPos()
	}
	return negative && positive
}
