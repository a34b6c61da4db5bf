package analysis

import (
	"cmp"
	"errors"
	"fmt"

	"nsx/internal/table"
)

// maxPivotCells bounds a pivot, whose size is a product and not a sum.
const maxPivotCells = 20_000_000

// Pivot returns a row for each group of down, a column for each value of
// across with one figure in its cells, and the figure of the whole row.
func Pivot(t *table.Table, down []string, across string, wanted Measures) (*table.Table, []Refused, error) {
	keys, keysErr := findColumns(t, down)
	heading, headingErr := findKey(t, across)
	measures, err := wanted.resolve(t)
	if err = cmp.Or(keysErr, headingErr, err); err != nil {
		return nil, nil, err
	}
	if len(measures) > 1 {
		return nil, nil, errors.New("a pivot shows one figure; ask for one sum, average, minimum, maximum or count")
	}
	m, lines, headings := measures[0], sortedGroups(t.Len(), keys), sortedGroups(t.Len(), []*table.Column{heading})
	if len(keys)+len(headings) >= table.MaxColumns || len(lines)*len(headings) > maxPivotCells {
		return nil, nil, fmt.Errorf("a pivot of %s by %s is %w; put a column with fewer values across, such as a date by month",
			table.Count(len(lines), "row"), table.Count(len(headings), "column"), table.ErrTooLarge)
	}
	lineOf := make([]int, t.Len())
	for line, rows := range lines {
		for _, row := range rows {
			lineOf[row] = line
		}
	}
	result := t.With(keys...).Take(firsts(lines))
	var inCells *table.Refusal
	for _, rows := range headings {
		cells := make([][]int, len(lines))
		for _, row := range rows {
			cells[lineOf[row]] = append(cells[lineOf[row]], row)
		}
		figures, refusal := m.of(t, cells)
		result.Columns = append(result.Columns, figures.Named(cmp.Or(heading.Text(rows[0]), "(blank)")))
		inCells = cmp.Or(inCells, refusal)
	}
	// Rows that cannot be added in a cell cannot be in its line, so the line's refusal says it all.
	whole, refusal := m.of(t, lines)
	refused := m.report(result, cmp.Or(refusal, inCells))
	adds := m.function == "sum" || m.function == "count"
	if !adds {
		return withReading(result.With(append(result.Columns, whole.Named("overall"))...), measures), refused, nil
	}
	result = result.With(append(result.Columns, whole.Named("total"))...)
	return withReading(withTotals(result, result.Columns[len(keys):]), measures), refused, nil
}
