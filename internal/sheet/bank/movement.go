package bank

import (
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// movement is one way to make a row's signed amount from its cells.
type movement struct {
	amount *table.Column
	// less is taken from amount: money out where amount is money in, or a fee.
	less *table.Column
	// Either column may be written as negative throughout.
	amountIsNegative, lessIsNegative bool
	// sign makes the amount negative where it has one of outValues, in lower case.
	sign      *table.Column
	outValues []string
}

func difference(in, out *table.Column) movement {
	return movement{amount: in, less: out, amountIsNegative: isMostlyNegative(in), lessIsNegative: isMostlyNegative(out)}
}

// at returns a row's signed amount, if it has one.
func (m movement) at(row int) (udecimal.Decimal, bool) {
	value, ok := m.amount.Number(row)
	if m.amountIsNegative || m.sign != nil && m.isOut(m.sign.Text(row)) {
		value = value.Neg()
	}
	if m.less == nil {
		return value, ok
	}
	less, hasLess := m.less.Number(row)
	if m.lessIsNegative {
		less = less.Neg()
	}
	return value.Sub(less), ok || hasLess
}

// isRefused reports whether a row says n/a for its amount, on either side.
func (m movement) isRefused(row int) bool {
	return m.amount.IsRefused(row) || m.less != nil && m.less.IsRefused(row)
}

func (m movement) isOut(value string) bool {
	return slices.Contains(m.outValues, strings.ToLower(value))
}

func (m movement) uses(c *table.Column) bool { return c == m.amount || c == m.less }

func (m movement) values(rows int) []udecimal.Decimal {
	values := make([]udecimal.Decimal, rows)
	for row := range values {
		values[row], _ = m.at(row) // a blank moves nothing
	}
	return values
}

// column returns the signed amounts, with the meaning of the cells that they came from.
func (m movement) column(name string) *table.Column {
	var cells table.Builder
	for row := range m.amount.Len() {
		switch value, ok := m.at(row); {
		case m.isRefused(row):
			cells.AddRefused()
		case ok:
			cells.AddNumber(value)
		default:
			cells.Add("")
		}
	}
	meaning := m.amount.Meaning
	if m.amount.Kind == table.Blank && m.less != nil {
		meaning = m.less.Meaning
	}
	meaning.Role = table.Money
	return cells.Build(name, table.Number).Means(meaning)
}

// signOf is -1, 0 or 1, and 0 for a blank.
func signOf(c *table.Column, row int) int {
	switch text := c.Text(row); {
	case strings.Trim(text, "0.") == "" || c.IsRefused(row):
		return 0
	case text[0] == '-':
		return -1
	}
	return 1
}

func countSigns(c *table.Column) (negative, positive int) {
	for row := range c.Len() {
		switch signOf(c, row) {
		case -1:
			negative++
		case 1:
			positive++
		}
	}
	return negative, positive
}

func isMostlyNegative(c *table.Column) bool {
	negative, positive := countSigns(c)
	return negative > positive
}

func isUnsigned(c *table.Column) bool {
	negative, positive := countSigns(c)
	return negative == 0 && positive > 0
}

// takeTurns reports whether no row has a figure in both columns, and most have one in either.
func takeTurns(a, b *table.Column) bool {
	filled := 0
	for row := range a.Len() {
		switch inA, inB := signOf(a, row) != 0, signOf(b, row) != 0; {
		case inA && inB:
			return false
		case inA || inB:
			filled++
		}
	}
	return 2*filled > a.Len()
}

// valuesOf returns a column's values in lower case, on the rows where amount has
// a figure, or nil if there are more than most. A blank is a value too.
func valuesOf(c, amount *table.Column, most int) (values []string) {
	for row := range c.Len() {
		if value := strings.ToLower(c.Text(row)); signOf(amount, row) != 0 && !slices.Contains(values, value) {
			if len(values) == most {
				return nil
			}
			values = append(values, value)
		}
	}
	return values
}
