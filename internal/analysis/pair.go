package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
)

// The positions of a comparison's two tables.
const (
	leftSide, rightSide   = 0, 1
	beforeSide, afterSide = leftSide, rightSide
)

// pair is the same column in two tables, perhaps under two names.
type pair [2]*table.Column

// findPair reads NAME or LEFT=RIGHT.
func findPair(sides [2]Named, written string) (p pair, err error) {
	names := [2]string{written, written}
	if left, right, two := strings.Cut(written, "="); two && sameName(sides[leftSide].Table, written) == nil {
		names = [2]string{strings.TrimSpace(left), strings.TrimSpace(right)}
	}
	for i, side := range sides {
		p[i], err = findKey(side.Table, names[i])
		if err != nil && i == rightSide && names[leftSide] == names[rightSide] {
			return p, fmt.Errorf("%s: %w. Where the two names differ, write LEFT=RIGHT", side.Name, err)
		}
		if err != nil {
			return p, fmt.Errorf("%s: %w", side.Name, err)
		}
	}
	return p, nil
}

func findPairs(sides [2]Named, written []string) ([]pair, error) {
	var pairs []pair
	for _, one := range expand(sides[leftSide].Table, written) {
		p, err := findPair(sides, one)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// stacked returns the left cells and then the right, in one spelling.
func (p pair) stacked() *table.Column { return table.Stack(p[leftSide], p[rightSide]) }

// check returns the first side's error, if either has one.
func (p pair) check(need func(*table.Column) error) error {
	return cmp.Or(need(p[leftSide]), need(p[rightSide]))
}

// sameName returns the column of that name in any case, or nil.
func sameName(t *table.Table, name string) *table.Column {
	at := slices.Index(t.Names(), name)
	if at < 0 {
		at = slices.IndexFunc(t.Columns, func(c *table.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	if at < 0 {
		return nil
	}
	return t.Columns[at]
}

// warnOfGaps says what an incomplete side does to a comparison.
func warnOfGaps(result *table.Table, sides [2]Named) {
	for _, side := range sides {
		if side.Completeness == table.Partial || side.Completeness == table.Unknown {
			addDoubt(result, fmt.Sprintf("%s is not known to be complete, so a row that seems to be on the other side only may just not have been fetched.", side.Name))
		}
	}
}
