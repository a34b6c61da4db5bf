package workbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/sheet"
	"nsx/internal/table"
)

// term is a figure that no total has taken up yet.
type term struct {
	number, depth int
	value         udecimal.Decimal
	isTotal       bool
}

// formulas returns, by line, how each total of a column follows from the lines above it.
// numbers are the lines' rows on the page. A total that no formula gives exactly stays a plain figure.
func (b body) formulas(column int, numbers []int) map[int]string {
	c, letters := b.columns[column], sheet.ColumnName(column+1)
	if !b.adds || c.Kind != table.Number || c.Meaning.Role == table.Rate || c.Meaning.Role == table.Statistic {
		return nil
	}
	formulas := map[int]string{}
	var open []term
	for i, l := range b.lines {
		if l.look == sheet.Heading || l.look == sheet.Ratio {
			continue
		}
		value, _ := c.Number(l.row) // a blank adds nothing
		first := len(open)
		switch l.look {
		case sheet.Subtotal:
			for first > 0 && open[first-1].depth > l.depth {
				first--
			}
			formulas[i] = sumFormula(letters, open[first:], value)
			// A report may show a section of costs with the opposite sign to its lines.
			if opposite := sumFormula(letters, open[first:], value.Neg()); formulas[i] == "" && opposite != "" {
				formulas[i] = "-" + opposite
			}
		case sheet.Total:
			first, formulas[i] = totalFormula(letters, open, value)
		}
		open = append(open[:first], term{number: numbers[i], depth: l.depth, value: value, isTotal: l.look == sheet.Subtotal || l.look == sheet.Total})
	}
	return formulas
}

// sumFormula is "" unless the terms add up to the total.
func sumFormula(letters string, terms []term, total udecimal.Decimal) string {
	const mostArguments = 255
	var ranges []string
	first := 0
	for i, t := range terms {
		total = total.Sub(t.value)
		switch {
		case i+1 < len(terms) && terms[i+1].number == t.number+1:
			continue
		case first == i:
			ranges = append(ranges, fmt.Sprint(letters, t.number))
		default:
			ranges = append(ranges, fmt.Sprint(letters, terms[first].number, ":", letters, t.number))
		}
		first = i + 1
	}
	if !total.IsZero() || len(ranges) == 0 || len(ranges) > mostArguments {
		return ""
	}
	return "SUM(" + strings.Join(ranges, ",") + ")"
}

// totalFormula takes a total for the sum of all terms, or else for the last few added and
// subtracted, as a profit is. It returns the first term that it takes up.
func totalFormula(letters string, terms []term, total udecimal.Decimal) (first int, formula string) {
	const mostTerms = 4
	// A subtotal of zero does not show whether it is added or subtracted.
	isUnsure := slices.ContainsFunc(terms, func(t term) bool { return t.isTotal && t.value.IsZero() })
	formula = sumFormula(letters, terms, total)
	if formula != "" && !isUnsure {
		return 0, formula
	}
	for first = len(terms) - 1; first >= max(len(terms)-mostTerms, 0) && !terms[first].value.IsZero(); first-- {
		if rest, found := signed(letters, terms[first+1:], total.Sub(terms[first].value)); found {
			return first, fmt.Sprint(letters, terms[first].number, rest)
		}
	}
	return len(terms), ""
}

// signed finds the signs under which the terms make up a remainder.
func signed(letters string, terms []term, remainder udecimal.Decimal) (formula string, found bool) {
	if len(terms) == 0 {
		return "", remainder.IsZero()
	}
	if rest, found := signed(letters, terms[1:], remainder.Sub(terms[0].value)); found {
		return fmt.Sprint("+", letters, terms[0].number, rest), true
	}
	rest, found := signed(letters, terms[1:], remainder.Add(terms[0].value))
	return fmt.Sprint("-", letters, terms[0].number, rest), found
}
