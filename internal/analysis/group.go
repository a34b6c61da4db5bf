// Package analysis filters, groups, compares and reconciles tables. It knows
// what a column means only from the column itself, and leaves it to package
// table to decide whether a total is sound.
package analysis

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
)

// quoteWidth is the room that a message gives to a name or a value.
const quoteWidth = 60

func quote(text string) string { return table.Quote(text, quoteWidth) }

// Refused is a figure that was left n/a.
type Refused struct {
	*table.Refusal
	// Input is the position, among the tables given, of the one whose rows were refused.
	Input int
	// Average is set if the figure was an average and not a sum.
	Average bool
}

// grouping sorts rows into groups, numbered in order of appearance.
type grouping struct {
	of    []int
	count int
}

// groupRows groups rows that have the same key in every column.
func groupRows(rows int, columns []*table.Column) grouping {
	g := grouping{of: make([]int, rows), count: 1}
	for _, c := range columns {
		g.split(c.Key)
	}
	return g
}

func (g *grouping) split(key func(row int) string) {
	type subgroup struct {
		parent int
		key    string
	}
	numbers := map[subgroup]int{}
	for row, parent := range g.of {
		sub := subgroup{parent, key(row)}
		number, seen := numbers[sub]
		if !seen {
			number = len(numbers)
			numbers[sub] = number
		}
		g.of[row] = number
	}
	g.count = len(numbers)
}

// lists returns the rows of each group.
func (g grouping) lists() [][]int {
	sizes := make([]int, g.count)
	for _, number := range g.of {
		sizes[number]++
	}
	lists, room := make([][]int, g.count), make([]int, len(g.of))
	for number, size := range sizes {
		lists[number], room = room[:0:size], room[size:]
	}
	for row, number := range g.of {
		lists[number] = append(lists[number], row)
	}
	return lists
}

// sortedGroups returns the rows of each group, in order of their keys.
// With no key there is one group, even of no rows.
func sortedGroups(rows int, keys []*table.Column) [][]int {
	groups := groupRows(rows, keys).lists()
	slices.SortFunc(groups, func(a, b []int) int {
		for _, key := range keys {
			if order := key.Compare(a[0], b[0]); order != 0 {
				return order
			}
		}
		return 0
	})
	return groups
}

// firsts returns the first row of each group, or -1 for an empty one.
func firsts(groups [][]int) []int {
	rows := make([]int, len(groups))
	for i, group := range groups {
		rows[i] = -1
		if len(group) > 0 {
			rows[i] = group[0]
		}
	}
	return rows
}

// expand splits "a,b" into names, unless a column is called that.
func expand(t *table.Table, lists []string) []string {
	var names []string
	for _, list := range lists {
		if _, err := t.Column(list); err == nil {
			names = append(names, list)
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			name = strings.TrimSpace(name)
			if name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func findColumns(t *table.Table, names []string) ([]*table.Column, error) {
	var columns []*table.Column
	for _, name := range expand(t, names) {
		c, err := findKey(t, name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, nil
}

// findKey finds a column, or a period of a date column, written trandate:month or month(trandate).
func findKey(t *table.Table, name string) (*table.Column, error) {
	c, notFound := t.Column(name)
	if notFound == nil {
		return c, nil
	}
	dates, period, isPeriod := cutPeriod(name)
	if !isPeriod {
		return nil, notFound
	}
	c, err := t.Column(dates)
	if err != nil {
		return nil, err
	}
	return periodsOf(c, strings.ToLower(strings.TrimSpace(period)))
}

func cutPeriod(name string) (column, period string, ok bool) {
	if at := strings.LastIndexByte(name, ':'); at > 0 {
		return name[:at], name[at+1:], true
	}
	period, column, ok = strings.Cut(strings.TrimSuffix(name, ")"), "(")
	return column, period, ok && periodCutter(strings.ToLower(period)) != nil
}

// periodCutter returns the function from a date's text to its calendar period, or nil.
func periodCutter(period string) func(date string) string {
	switch period {
	case "day":
		return func(date string) string { return date[:len("2026-03-04")] }
	case "month":
		return func(date string) string { return date[:len("2026-03")] }
	case "quarter":
		return func(date string) string {
			month := (date[5]-'0')*10 + date[6] - '0'
			return date[:len("2026-")] + "Q" + string('0'+(month+2)/3)
		}
	case "year":
		return func(date string) string { return date[:len("2026")] }
	}
	return nil
}

func periodsOf(dates *table.Column, period string) (*table.Column, error) {
	cut := periodCutter(period)
	if cut == nil {
		return nil, fmt.Errorf("no period %s; after the colon comes day, month, quarter or year", quote(period))
	}
	if err := needDates(dates); err != nil {
		return nil, err
	}
	var periods table.Builder
	for row := range dates.Len() {
		if dates.IsBlank(row) {
			periods.Add("")
		} else {
			periods.Add(cut(dates.Text(row)))
		}
	}
	kind := table.Text
	if period == "day" {
		kind = table.Date
	}
	return periods.Build(dates.Name+"_"+period, kind), nil
}

func needDates(c *table.Column) error {
	if c.Kind.IsDate() || c.Kind == table.Blank {
		return nil
	}
	return c.WrongKind("dates")
}
