// Package reports flattens the connector's financial reports into tables, and
// checks their sections against their details.
package reports

import (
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

// The columns that follow the amounts, in a report of ledger accounts.
const (
	AccountNumberColumn = "account_number"
	AccountNameColumn   = "account_name"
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
	// Currency is the symbol that some accounts send, such as $.
	Currency string
	// HasFigures is false for a report of only blanks and zeros.
	HasFigures bool
	Table      *table.Table
	// Outline is the upper levels, as many as a summary has room for.
	Outline *table.Table
	// Legend tells what a Total column holds, and what a detail report adds up to.
	Legend string
}

type wireReport struct {
	Title    string         `json:"title"`
	Currency jsontext.Value `json:"currency"`
	Data     jsontext.Value `json:"reportData"`
	Columns  []wireColumn   `json:"reportColumns"`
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
	values, doubts := readColumns(rows, columns)
	tree, err := grow(rows, values)
	if err != nil {
		return Report{}, err
	}
	title := readable(wire.Title)
	legend := tree.explainTotals(title)
	flat := table.New(append(tree.flatColumns(pinned), tree.accounts(title)...)...)
	flat.Doubts, flat.Scopes = slices.Concat(tree.doubts(), doubts), tree.scopedDoubts()
	for _, scope := range flat.Scopes {
		flat.Doubts = append(flat.Doubts, scope.Doubt)
	}
	if whole {
		legend = append(legend, tree.detailTotals(flat)...)
	}
	switch {
	case !whole:
		flat.Completeness, flat.Missing = table.Unknown, "the report's row numbers have gaps"
	case flat.Len() == 0:
		flat.Completeness = table.Empty
	default:
		flat.Completeness = table.Complete
	}
	return Report{
		Title: title, Currency: table.JSONText(wire.Currency), HasFigures: tree.hasFigures(),
		Table: flat, Outline: tree.outline(flat), Legend: strings.Join(legend, " "),
	}, nil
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

func (r wireRow) name() string { return readable(table.JSONText(r.Value)) }
