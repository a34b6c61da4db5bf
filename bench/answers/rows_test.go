package answers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/quagmt/udecimal"
)

// figure is an amount, a count or a rate.
type figure = udecimal.Decimal

func money(amount cents) figure { return udecimal.MustFromInt64(int64(amount), 2) }
func count(number int) figure   { return udecimal.MustFromInt64(int64(number), 0) }

// figureOf reads a cell. An agent takes a blank for zero.
func figureOf(cell string) (figure, error) {
	if cell = strings.TrimSpace(cell); cell == "" {
		return udecimal.Zero, nil
	}
	if digits := strings.TrimPrefix(cell, "-"); strings.HasPrefix(digits, ".") {
		cell = strings.Replace(cell, ".", "0.", 1)
	}
	return udecimal.Parse(cell)
}

// row is a row as an agent sees it in a payload. No code of nsx reads it.
type row map[string]string

type object = map[string]jsontext.Value

func cellOf(value jsontext.Value) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

func rowsOf(objects ...object) []row {
	rows := make([]row, len(objects))
	for i, o := range objects {
		rows[i] = row{}
		for name, value := range o {
			rows[i][name] = cellOf(value)
		}
	}
	return rows
}

// page is one payload.
type page struct {
	rows []row
	// next holds the arguments for the following rows, if an attentive agent would ask for them.
	next map[string]int
}

func parse(tool string, input jsontext.Value, payload string) (p page, err error) {
	var body struct {
		Error       string               `json:"error"`
		Data        jsontext.Value       `json:"data"`
		PageIndex   int                  `json:"pageIndex"`
		HasNextPage bool                 `json:"hasNextPage"`
		ReportData  map[string]reportRow `json:"reportData"`
	}
	if tool == "ns_runSavedSearch" {
		return parseSlice(input, payload)
	}
	if err := json.Unmarshal([]byte(payload), &body); err != nil || body.Error != "" {
		return p, cmp.Or(err, errors.New(body.Error))
	}
	var objects []object
	switch body.Data.Kind() {
	case '[':
		err = json.Unmarshal(body.Data, &objects)
	case '{':
		objects = []object{{}}
		err = json.Unmarshal(body.Data, &objects[0])
	}
	if body.HasNextPage {
		p.next = map[string]int{"pageIndex": body.PageIndex + 1}
	}
	p.rows = append(rowsOf(objects...), flatten(body.ReportData)...)
	return p, err
}

func parseSlice(input jsontext.Value, payload string) (p page, err error) {
	const largest = 1000
	var objects []object
	var asked struct {
		Start int `json:"range_start"`
		End   int `json:"range_end"`
	}
	if err := errors.Join(json.Unmarshal([]byte(payload), &objects), json.Unmarshal(input, &asked)); err != nil {
		return p, fmt.Errorf("%.200s: %w", payload, err)
	}
	if end := asked.Start + len(objects); end == asked.End || len(objects) == largest {
		p.next = map[string]int{"range_start": end, "range_end": end + len(objects)}
	}
	p.rows = rowsOf(objects...)
	return p, nil
}

type reportRow struct {
	IsDetail bool     `json:"isDetailLine"`
	Name     string   `json:"value"`
	Parent   string   `json:"parent"`
	Summary  []object `json:"summaryLineValues"`
	Detail   []object `json:"detailLineValues"`
}

// flatten names a report's rows and columns as nsx does, so that one take serves both runs.
func flatten(data map[string]reportRow) (rows []row) {
	headings := strings.NewReplacer("empty > Amount", "Total", "empty > Open Balance", "Total",
		"-1 > Amount", "-Q1", "-2 > Amount", "-Q2", "-3 > Amount", "-Q3", "-4 > Amount", "-Q4", " > Amount", "")
	section := ""
	for i := range len(data) {
		r, kind := data[strconv.Itoa(i)], "group"
		switch {
		case i == 0:
			kind = "total"
		case r.IsDetail:
			kind = "detail"
		case data[strconv.Itoa(i+1)].IsDetail:
			kind = "account"
		case r.Parent == "":
			kind, section = "section", r.Name
		}
		flat := row{"kind": kind, "name": r.Name, "section": section}
		for _, cells := range slices.Concat(r.Summary, r.Detail) {
			for id, value := range cells {
				flat[headings.Replace(id)] = cellOf(value)
			}
		}
		rows = append(rows, flat)
	}
	return rows
}

// settled returns the take for rows that may lack the column it expects.
func (t take) settled(has func(column string) bool) take {
	if t.otherwise != "" && !has(t.columns[0]) {
		t.columns = []string{t.otherwise}
	}
	return t
}

// byHand makes the figure as an agent does that has the rows before it.
func (t take) byHand(rows []row) (total figure, err error) {
	t = t.settled(func(column string) bool {
		return slices.ContainsFunc(rows, func(r row) bool { return r[column] != "" })
	})
	for _, condition := range t.where {
		column, value, _ := strings.Cut(condition, "=")
		rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r[column] != value })
	}
	if t.method == reading {
		rows = rows[:min(len(rows), 1)]
	}
	for _, r := range rows {
		for _, column := range t.columns {
			value, err := figureOf(r[column])
			if err != nil {
				return total, fmt.Errorf("column %s: %w", column, err)
			}
			total = total.Add(value)
		}
	}
	if t.method == averaging {
		total, err = total.Div(count(len(rows)))
		return total.RoundHAZ(2), err
	}
	return total, nil
}
