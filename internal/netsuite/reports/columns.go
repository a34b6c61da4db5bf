package reports

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// column is one of the report's own, with a cell for each row of the payload.
type column struct {
	*table.Column
	label string
	// lacking are the rows where NetSuite wrote NaN. Their cells are blank.
	lacking map[int]bool
	// inSummaries is set if some row other than a detail has a value, or NaN.
	inSummaries bool
}

// isAdditive reports whether the column holds figures that add up.
func (c *column) isAdditive() bool {
	return c.Kind == table.Number && (c.Meaning.Role == table.Money || c.Meaning.Role == "")
}

// describesLines reports whether the column tells one transaction from another, as only a detail report's do.
func (c *column) describesLines() bool { return c.Kind != table.Number && c.Kind != table.Blank }

// withUnlisted adds the columns that rows have but reportColumns lacks.
func withUnlisted(listed []wireColumn, rows []wireRow) []wireColumn {
	known := map[string]bool{}
	var columns []wireColumn
	add := func(column wireColumn) {
		if !known[column.ID] {
			known[column.ID], columns = true, append(columns, column)
		}
	}
	for _, column := range listed {
		add(column)
	}
	for _, row := range rows {
		for _, values := range slices.Concat(row.Summary, row.Details) {
			for _, id := range slices.Sorted(maps.Keys(values)) {
				add(wireColumn{ID: id})
			}
		}
	}
	return columns
}

func readColumns(rows []wireRow, wire []wireColumn) (columns []*column, doubts []string) {
	cells := make([]table.Builder, len(wire))
	position := map[string]int{}
	for i, w := range wire {
		position[w.ID] = i
		columns = append(columns, &column{label: w.measure(), lacking: map[int]bool{}})
	}
	for r, row := range rows {
		first, second := row.Summary, row.Details
		if row.IsDetail {
			first, second = second, first
		}
		for _, values := range slices.Concat(first, second) {
			for id, value := range values {
				if at := position[id]; cells[at].Len() <= r {
					cells[at].Pad(r)
					cells[at].Add(columns[at].note(r, row, readable(table.JSONText(value))))
				}
			}
		}
	}
	names, doubts := readableNames(wire)
	for i, c := range columns {
		cells[i].Pad(len(rows))
		c.Column = c.typed(cells[i].Build(names[i], table.Text))
		c.Meaning.Source = cmp.Or(wire[i].ID, table.Unnamed)
	}
	markRunningBalances(columns)
	return columns, doubts
}

// note records what a value tells of its column, and returns its cell.
func (c *column) note(r int, row wireRow, value string) string {
	c.inSummaries = c.inSummaries || !row.IsDetail && value != ""
	if value == "NaN" || strings.TrimPrefix(value, "-") == "Infinity" {
		c.lacking[r] = true
		return ""
	}
	return value
}

// typed tells figures from document numbers and other codes, which have no subtotals.
func (c *column) typed(text *table.Column) *table.Column {
	typed := text.Infer(table.Hint{})
	if typed.Kind != table.Number {
		return typed
	}
	hasSubtotals := c.inSummaries && len(c.lacking) == 0
	isCode := guess.Hint(c.label).Kind == table.ID || guess.IsFreeText(c.label) && !guess.IsMeasure(c.label)
	if isCode && !hasSubtotals {
		return text.Infer(table.Hint{Kind: table.ID})
	}
	typed.Meaning.Role = roleOf(c.label)
	return typed
}

// markRunningBalances finds the Balance that a ledger carries from line to line.
// An Open Balance is one document's own, and a Balance with no movement beside it an account's.
func markRunningBalances(columns []*column) {
	isBalance := func(c *column) bool { return strings.EqualFold(c.label, "Balance") }
	hasMovements := slices.ContainsFunc(columns, func(c *column) bool { return c.Meaning.Role == table.Money && !isBalance(c) })
	if !hasMovements || !slices.ContainsFunc(columns, (*column).describesLines) {
		return
	}
	for _, c := range columns {
		if isBalance(c) && c.Kind == table.Number {
			c.Meaning.Role = table.Statistic
		}
	}
}

func roleOf(label string) table.Role {
	words := strings.Fields(strings.ToLower(label))
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case strings.Contains(label, "%"), has("percent", "rate", "price"):
		return table.Rate
	case has("average", "avg", "avg.", "age", "days", "running", "cumulative"):
		return table.Statistic
	case has("qty", "qty.", "quantity", "count"):
		return ""
	}
	return table.Money
}
