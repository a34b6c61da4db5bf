package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"nsx/internal/table"
)

// Where returns the rows that meet every condition.
func Where(t *table.Table, where []string) (*table.Table, error) {
	if len(where) == 0 {
		return t, nil
	}
	parser, rows := conditions{table: t}, t.All()
	for _, condition := range where {
		passes, err := parser.parse(condition)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, negate(passes))
	}
	kept := t.Narrow(rows)
	for _, c := range parser.used {
		if hasRefused(c) {
			addDoubt(kept, fmt.Sprintf("A condition tested %s, which is n/a in some rows; those may be on the wrong side of it.", quote(c.Name)))
		}
	}
	return kept, nil
}

func hasRefused(c *table.Column) bool {
	for row := range c.Len() {
		if c.IsRefused(row) {
			return true
		}
	}
	return false
}

// addDoubt adds a warning that is saved with the table.
func addDoubt(t *table.Table, doubt string) { t.Inherit(&table.Table{Doubts: []string{doubt}}) }

// Select returns some of the columns, in the order named. With no names it returns all.
func Select(t *table.Table, names []string) (*table.Table, error) {
	columns, err := findColumns(t, names)
	if len(columns) == 0 {
		return t, err
	}
	return withNotes(t.With(columns...), t), nil
}

func withNotes(t, from *table.Table) *table.Table {
	t.Notes = slices.Clip(from.Notes)
	return t
}

// Sort orders rows by columns, each written NAME, -NAME or "NAME desc". Blanks
// and n/a come last either way, and rows that tie keep their order.
func Sort(t *table.Table, order []string) (*table.Table, error) {
	if len(order) == 0 {
		return t, nil
	}
	rows := t.All()
	var notes []string
	for _, written := range slices.Backward(expand(t, order)) {
		c, direction, err := findOrder(t, written)
		if err != nil {
			return nil, err
		}
		compare, valued := comparer(c), make([]int, 0, len(rows))
		valueless := slices.DeleteFunc(rows, func(row int) bool {
			if hasValue(c, row) {
				valued = append(valued, row)
			}
			return hasValue(c, row)
		})
		rows = append(sortStable(valued, func(a, b int) int { return direction * compare(a, b) }), valueless...)
		if mixed := mixedUnits(c, rows); mixed != nil {
			notes = append(notes, fmt.Sprintf("The order by %s compares bare numbers: %s.", quote(c.Name), mixed.Reason))
		}
	}
	sorted := withNotes(t.Take(rows), t)
	sorted.Notes = append(sorted.Notes, notes...)
	return sorted, nil
}

// sortStable takes n log n comparisons, where the library's stable sort also moves n log² n rows.
func sortStable(rows []int, compare func(a, b int) int) []int {
	places := make([]int, len(rows))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int {
		if order := compare(rows[a], rows[b]); order != 0 {
			return order
		}
		return a - b
	})
	for i, place := range places {
		places[i] = rows[place]
	}
	return places
}

// comparer is [table.Column.Compare] with each number read once, and text without regard to case.
func comparer(c *table.Column) func(a, b int) int {
	switch c.Kind {
	case table.Number:
		numbers := numbersOf(c)
		return func(a, b int) int { return numbers[a].Cmp(numbers[b]) }
	case table.Text:
		folded := make([]string, c.Len())
		for row := range folded {
			folded[row] = strings.ToLower(c.Text(row))
		}
		return func(a, b int) int { return strings.Compare(folded[a], folded[b]) }
	}
	return c.Compare
}

func findOrder(t *table.Table, written string) (c *table.Column, direction int, err error) {
	name, direction := written, 1
	if !slices.Contains(t.Names(), written) {
		if at := strings.LastIndexAny(written, " :"); at > 0 && slices.Contains([]string{"asc", "desc"}, strings.ToLower(written[at+1:])) {
			name = strings.TrimSpace(written[:at])
		}
		if strings.HasPrefix(name, "-") || strings.HasSuffix(strings.ToLower(written[len(name):]), "desc") {
			name, direction = strings.TrimPrefix(name, "-"), -1
		}
	}
	c, err = findKey(t, name)
	return c, direction, err
}

// Limit keeps the first rows, or all of them for a count of 0. What it cuts is partial.
func Limit(t *table.Table, count int) *table.Table {
	if count == 0 || count >= t.Len() {
		return t
	}
	cut := &table.Table{
		Completeness: table.Partial,
		Missing:      fmt.Sprintf("a limit kept the first %s of %s", humanize.Comma(int64(count)), table.Count(t.Len(), "row")),
	}
	return withNotes(t.Head(count).Inherit(cut), t)
}
