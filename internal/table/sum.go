package table

import (
	"strings"

	"github.com/quagmt/udecimal"
)

// Sum returns the exact total of the cells of c in these rows, or why it would be wrong.
func (t *Table) Sum(c *Column, rows []int) (udecimal.Decimal, *Refusal) {
	if refusal := t.CheckTotal(c, rows); refusal != nil {
		return udecimal.Zero, refusal
	}
	total, _ := c.add(rows)
	return total, nil
}

func (c *Column) add(rows []int) (total udecimal.Decimal, count int) {
	for _, row := range rows {
		if number, ok := c.Number(row); ok {
			total = total.Add(number)
			count++
		}
	}
	return total, count
}

// Sums returns a column with the total of each group of rows. A total that
// would be wrong is a refused cell, and the refusal covers all of those. A group
// without numbers gives a blank. The column keeps the meaning of c, so a total
// of the totals is checked as strictly as a total of the rows.
func (t *Table) Sums(c *Column, groups [][]int) (*Column, *Refusal) {
	return t.reduce(c, groups, refuseColumn(c), func(total udecimal.Decimal, _ int) udecimal.Decimal { return total })
}

// averageDecimals is how many decimals an average keeps, unless its cells have more.
const averageDecimals = 6

// Averages is as [Table.Sums], for the mean of each group's numbers. A rate has an average; an id has none.
func (t *Table) Averages(c *Column, groups [][]int) (*Column, *Refusal) {
	averages, refusal := t.reduce(c, groups, refuseColumn(c.Means(Meaning{})), func(total udecimal.Decimal, count int) udecimal.Decimal {
		mean, _ := total.Div64(uint64(count)) // count is at least 1
		mean = mean.RoundHAZ(max(total.PrecUint(), averageDecimals))
		short, _ := ParseNumber(mean.StringFixed(total.PrecUint())) // drops the zeros past the cells' own decimals
		return short
	})
	averages.Meaning.Role, averages.Meaning.Measure.Mean = Statistic, true
	return averages, refusal
}

func (t *Table) reduce(c *Column, groups [][]int, always *Refusal, figure func(udecimal.Decimal, int) udecimal.Decimal) (*Column, *Refusal) {
	var figures Builder
	refusal := always
	for _, rows := range groups {
		refused := always
		if refused == nil {
			refused = t.checkRows(c, rows)
			refusal = refusal.and(refused)
		}
		if refused != nil {
			figures.AddRefused()
		} else if total, count := c.add(rows); count > 0 {
			figures.AddNumber(figure(total, count))
		} else {
			figures.Add("")
		}
	}
	return figures.Build(c.Name, Number).Means(c.meaningOf(groups)), refusal
}

// meaningOf returns the meaning of figures that were each made from a group of rows.
func (c *Column) meaningOf(groups [][]int) Meaning {
	meaning := c.Meaning
	meaning.Checks = nil
	for _, check := range c.Meaning.Checks {
		if check.evidence != nil {
			var evidence Builder
			for _, rows := range groups {
				evidence.add(check.evidenceOf(c.counting(rows)))
			}
			check.evidence = evidence.cells()
		}
		if !check.needsAgreement() {
			// Only the source's rows can be counted once or picked by kind.
			check.Indirect, check.Requery = true, "total the result that these figures were made from"
		}
		meaning.Checks = append(meaning.Checks, check)
	}
	return meaning
}

func (c Check) evidenceOf(rows []int) string {
	var parts []string
	for _, row := range rows {
		switch value := c.at(row); {
		case value == markExempt:
		case value == markUnknown, c.needsAgreement():
			return value
		default:
			parts = append(parts, value)
		}
	}
	if parts == nil {
		return markExempt
	}
	return strings.Join(parts, partSeparator)
}
