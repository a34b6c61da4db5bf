package analysis

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
)

// Measures are the figures to work out for each group of rows. With none, the rows are counted.
type Measures struct {
	Sum, Avg, Min, Max []string
	Count              bool
	// Once counts an amount that a join repeated, such as a document's total on each of its lines, only once.
	Once bool
}

// measure is one figure: a function of a column, or a count of rows.
type measure struct {
	function string
	column   *table.Column
	once     bool
}

func (m Measures) resolve(t *table.Table) ([]measure, error) {
	var measures []measure
	for _, kind := range []struct {
		function string
		names    []string
	}{{"sum", m.Sum}, {"avg", m.Avg}, {"min", m.Min}, {"max", m.Max}} {
		columns, err := findColumns(t, kind.names)
		if err != nil {
			return nil, err
		}
		for _, c := range columns {
			measures = append(measures, measure{function: kind.function, column: c, once: m.Once})
		}
	}
	if m.Count || len(measures) == 0 {
		measures = append(measures, measure{function: "count"})
	}
	return measures, nil
}

func (m measure) name() string {
	if m.column == nil {
		return m.function
	}
	return m.function + "_" + m.column.Name
}

// of works out the figure of each group, and says why if some are n/a.
func (m measure) of(t *table.Table, groups [][]int) (*table.Column, *table.Refusal) {
	switch m.function {
	case "count":
		return counts(groups), nil
	case "min":
		return extremes(m.column, groups, slices.MinFunc)
	case "max":
		return extremes(m.column, groups, slices.MaxFunc)
	}
	if m.once {
		groups = slices.Clone(groups)
		for i, rows := range groups {
			groups[i] = m.column.Once(rows)
		}
	}
	if m.function == "avg" {
		return t.Averages(m.column, groups)
	}
	return t.Sums(m.column, groups)
}

// report passes a refusal on. An extreme is a cell of the table, so it is shown, with a doubt.
func (m measure) report(result *table.Table, refusal *table.Refusal) []Refused {
	if m.function == "avg" {
		warnOfAveraging(result, m.column)
	}
	switch {
	case refusal == nil:
	case m.function == "min" || m.function == "max":
		addDoubt(result, fmt.Sprintf("%s compares bare numbers: %s.", quote(m.name()), refusal.Reason))
	default:
		return []Refused{{Refusal: refusal, Average: m.function == "avg"}}
	}
	return nil
}

func counts(groups [][]int) *table.Column {
	var cells table.Builder
	for _, rows := range groups {
		cells.AddInt(len(rows))
	}
	return cells.Build("count", table.Number)
}

func extremes(c *table.Column, groups [][]int, pick func([]int, func(a, b int) int) int) (*table.Column, *table.Refusal) {
	var mixed *table.Refusal
	picked := slices.Repeat([]int{-1}, len(groups))
	for i, rows := range groups {
		rows = slices.DeleteFunc(slices.Clone(rows), c.IsBlank)
		if refused := slices.IndexFunc(rows, c.IsRefused); refused >= 0 {
			picked[i] = rows[refused]
		} else if len(rows) > 0 {
			picked[i] = pick(rows, c.Compare)
		}
		if mixed == nil {
			mixed = mixedUnits(c, rows)
		}
	}
	found := c.Take(picked)
	if c.Kind == table.Number {
		found.Meaning.Role = table.Statistic
	}
	return found, mixed
}

// Aggregate returns a row for each group: its keys, then its figures.
func Aggregate(t *table.Table, by []string, wanted Measures) (*table.Table, []Refused, error) {
	keys, err := findColumns(t, by)
	if err != nil {
		return nil, nil, err
	}
	measures, err := wanted.resolve(t)
	if err != nil {
		return nil, nil, err
	}
	groups := sortedGroups(t.Len(), keys)
	result := t.With(keys...).Take(firsts(groups))
	var refused []Refused
	var sums []*table.Column
	for _, m := range measures {
		figures, refusal := m.of(t, groups)
		figures = figures.Named(m.name())
		result.Columns = append(result.Columns, figures)
		refused = append(refused, m.report(result, refusal)...)
		if m.function == "sum" {
			sums = append(sums, figures)
		}
	}
	return withReading(withTotals(result.With(result.Columns...), sums), measures), refused, nil
}

func withReading(t *table.Table, measures []measure) *table.Table {
	var columns []*table.Column
	for _, m := range measures {
		columns = append(columns, m.column)
	}
	noteReading(t, columns...)
	return t
}

// withTotals notes the sound totals of columns. They are not a row, which a later sum would count again.
func withTotals(t *table.Table, columns []*table.Column) *table.Table {
	const mostTotals = 15
	var totals []string
	for _, c := range columns {
		if total, refusal := t.Sum(c, t.All()); refusal == nil && t.Len() > 1 && len(columns) <= mostTotals {
			totals = append(totals, table.Cell(c.Name, quoteWidth)+" = "+table.FormatNumber(total))
		}
	}
	if len(totals) > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The %s of all %s: %s.", totalWord(t), table.Count(t.Len(), "row"), strings.Join(totals, ", ")))
	}
	return t
}
