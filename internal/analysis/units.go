package analysis

import (
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// unitsOnly returns the column with just the checks that say which currency a
// figure is in. Figures that pass them can be compared, though perhaps not added.
func unitsOnly(c *table.Column) *table.Column {
	return c.Means(table.Meaning{Checks: slices.DeleteFunc(slices.Clone(c.Meaning.Checks), func(check table.Check) bool {
		return check.Hazard != table.Currencies && check.Hazard != table.Subsidiaries
	})})
}

// mixedUnits says why the figures in these rows may not be in one currency, or returns nil.
func mixedUnits(c *table.Column, rows []int) *table.Refusal {
	if c.Kind != table.Number {
		return nil
	}
	if slices.ContainsFunc(rows, c.IsRefused) {
		rows = slices.DeleteFunc(slices.Clone(rows), c.IsRefused)
	}
	return new(table.Table).CheckTotal(unitsOnly(c), rows)
}

// numbersOf reads every cell. One without a number is zero.
func numbersOf(c *table.Column) []udecimal.Decimal {
	numbers := make([]udecimal.Decimal, c.Len())
	for row := range numbers {
		numbers[row], _ = c.Number(row)
	}
	return numbers
}

func needNumbers(c *table.Column) error {
	if c.Kind == table.Number || c.Kind == table.Blank {
		return nil
	}
	return c.WrongKind("numbers")
}

// totalWord labels a total by the completeness of its rows.
func totalWord(t *table.Table) string {
	switch t.Completeness {
	case table.Partial:
		return "partial total"
	case table.Unknown:
		return "possibly partial total"
	}
	return "total"
}

// unitColumns names the columns that show which currency a figure is in.
func unitColumns(c *table.Column) []string {
	var names []string
	for _, check := range unitsOnly(c).Meaning.Checks {
		if !check.Indirect {
			names = append(names, check.By...)
		}
	}
	return names
}
