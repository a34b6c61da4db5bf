// Package reports flattens the connector's financial reports into tables, and
// checks their sections against their details.
package reports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/table"
)

// The columns that come before a report's amounts.
const (
	PathColumn    = "path"
	NameColumn    = "name"
	SectionColumn = "section"
	DepthColumn   = "depth"
	KindColumn    = "kind"
)

// The kinds of row. Only a report whose top row is the sum of all details has a Total.
const (
	Section = "section"
	Group   = "group"
	Account = "account"
	Detail  = "detail"
	Total   = "total"
)

// PathSeparator stands between the names in a path.
const PathSeparator = " > "

// ErrNotReport means that a payload does not have a report's shape.
var ErrNotReport = errors.New("not a report")

// Report is a flattened report.
type Report struct {
	Title string
	Table *table.Table
	// Outline is the upper levels, as many as a summary has room for.
	Outline *table.Table
	// Legend tells which column totals the others, if one does.
	Legend string
}

type wireReport struct {
	Title   string         `json:"title"`
	Data    jsontext.Value `json:"reportData"`
	Columns []wireColumn   `json:"reportColumns"`
}

type wireColumn struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

type wireRow struct {
	Label    string                      `json:"label"`
	Alias    string                      `json:"alias"`
	Parent   string                      `json:"parent"`
	Value    jsontext.Value              `json:"value"`
	IsDetail bool                        `json:"isDetailLine"`
	Summary  []map[string]jsontext.Value `json:"summaryLineValues"`
	Details  []map[string]jsontext.Value `json:"detailLineValues"`
}

// Flatten makes a table of a report's payload. Every amount column also gets
// the given checks, which say what the call pinned.
func Flatten(payload string, pinned ...table.Check) (Report, error) {
	lenient := jsontext.AllowInvalidUTF8(true)
	var wire wireReport
	if err := json.Unmarshal([]byte(payload), &wire, lenient); err != nil || wire.Data == nil {
		return Report{}, ErrNotReport
	}
	rows, whole, err := orderedRows(wire.Data, lenient)
	if err != nil {
		return Report{}, err
	}
	columns := withUnlisted(wire.Columns, rows)
	if err := table.CheckSize(len(rows), len(columns)); err != nil {
		return Report{}, err
	}
	if len(rows)*len(columns) > len(payload) {
		return Report{}, fmt.Errorf("%w: its rows lack most of its columns", ErrNotReport)
	}
	amounts, doubts := readAmounts(rows, columns)
	tree, err := grow(rows, amounts)
	if err != nil {
		return Report{}, err
	}
	flat := tree.table(pinned)
	flat.Doubts = slices.Concat(tree.doubts(), doubts)
	if scope, found := tree.inversions(); found {
		flat.Doubts, flat.Scopes = append(flat.Doubts, scope.Doubt), []table.Scope{scope}
	}
	switch {
	case !whole:
		flat.Completeness, flat.Missing = table.Unknown, "the report's row numbers have gaps"
	case flat.Len() == 0:
		flat.Completeness = table.Empty
	default:
		flat.Completeness = table.Complete
	}
	return Report{Title: withoutMarkers(wire.Title), Table: flat, Outline: tree.outline(flat), Legend: legend(amounts)}, nil
}

// orderedRows sorts the keys as numbers, and reports whether none is missing.
func orderedRows(data jsontext.Value, options json.Options) (rows []wireRow, whole bool, err error) {
	if data.Kind() != '{' {
		if json.Unmarshal(data, &rows, options) != nil {
			return nil, false, ErrNotReport
		}
		return rows, true, nil
	}
	var keyed map[int]wireRow
	if json.Unmarshal(data, &keyed, options) != nil {
		return nil, false, ErrNotReport
	}
	numbers := slices.Sorted(maps.Keys(keyed))
	for _, number := range numbers {
		rows = append(rows, keyed[number])
	}
	return rows, len(rows) == 0 || numbers[len(rows)-1]-numbers[0] == len(rows)-1, nil
}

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

// readAmounts returns a column for each of the report's, with a cell for each of its rows.
func readAmounts(rows []wireRow, columns []wireColumn) ([]*table.Column, []string) {
	cells := make([]table.Builder, len(columns))
	position := map[string]int{}
	for i, column := range columns {
		position[column.ID] = i
	}
	for r, row := range rows {
		first, second := row.Summary, row.Details
		if row.IsDetail {
			first, second = second, first
		}
		for _, values := range slices.Concat(first, second) {
			for id, value := range values {
				if column := &cells[position[id]]; column.Len() <= r {
					column.Pad(r)
					column.Add(table.JSONText(value))
				}
			}
		}
	}
	names, doubts := readableNames(columns)
	amounts := make([]*table.Column, len(columns))
	for i, column := range columns {
		cells[i].Pad(len(rows))
		amounts[i] = cells[i].Infer(names[i], table.Hint{})
		amounts[i].Meaning.Source = column.ID
		if amounts[i].Kind == table.Number {
			amounts[i].Meaning.Role = roleOf(cmp.Or(column.Label, column.ID))
		}
	}
	return amounts, doubts
}

func roleOf(label string) table.Role {
	words := strings.Fields(strings.ToLower(label))
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case strings.Contains(label, "%"), has("percent", "rate", "price"):
		return table.Rate
	case has("average", "avg", "avg.", "age", "days"):
		return table.Statistic
	case has("qty", "qty.", "quantity", "count"):
		return ""
	}
	return table.Money
}

// withoutMarkers opens the {#Sales Orders#} that stands for a name which an account may change.
func withoutMarkers(text string) string {
	if !strings.Contains(text, "{#") {
		return text
	}
	return strings.NewReplacer("{#", "", "#}", "").Replace(text)
}
