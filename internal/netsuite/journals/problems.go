package journals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
)

// Problem is why some rows cannot be posted.
type Problem struct {
	Rows []int
	Text string
}

// Problems are those of a sheet. With any, nothing is sent.
type Problems []Problem

// Add notes a problem. One that several rows have is listed once.
func (p *Problems) Add(rows []int, format string, args ...any) {
	const lookBack = 50
	text := fmt.Sprintf(format, args...)
	recent := (*p)[max(len(*p)-lookBack, 0):]
	if at := slices.IndexFunc(recent, func(known Problem) bool { return known.Text == text }); at >= 0 {
		recent[at].Rows = append(recent[at].Rows, rows...)
		return
	}
	*p = append(*p, Problem{Rows: slices.Clone(rows), Text: text})
}

// Table lists the problems from the top of the sheet down.
func (p Problems) Table() *table.Table {
	var rows [][]string
	for _, problem := range slices.SortedStableFunc(slices.Values(p), func(a, b Problem) int { return cmp.Compare(slices.Min(a.Rows), slices.Min(b.Rows)) }) {
		rows = append(rows, []string{spanRows(problem.Rows), problem.Text})
	}
	return table.OfText([]string{"rows", "problem"}, rows...)
}

// spanRows words 4, 5, 6 and 9 as "4-6, 9".
func spanRows(rows []int) string {
	rows = slices.Compact(slices.Sorted(slices.Values(rows)))
	var spans []string
	for len(rows) > 0 {
		length := 1
		for length < len(rows) && rows[length] == rows[0]+length {
			length++
		}
		span := fmt.Sprint(rows[0])
		if length > 1 {
			span += fmt.Sprint("-", rows[length-1])
		}
		spans, rows = append(spans, span), rows[length:]
	}
	return strings.Join(spans, ", ")
}
