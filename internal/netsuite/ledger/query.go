package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// query is one SELECT, kept in parts so that it can be split. Only ids and dates go into it, never a user's text.
type query struct {
	purpose string
	// tables must be visible to the role.
	tables []string
	from   string
	where  []string
	// keys are selected and sorted by. With totals, they are grouped by too.
	keys, totals []field
	// first, if set, keeps that many rows in the order of sortBy.
	first  int
	sortBy string
	// cuts are the ways to split it, the best first. Their columns are never NULL.
	cuts   []cut
	closed bool
}

type field struct{ expression, name string }

// cut is a column of ids, with those that it is expected to hold.
type cut struct {
	column string
	ids    []int
}

func cutOn(column string, ids []string) cut { return cut{column, sortedNumbers(ids)} }

func (q query) call() Call { return Call{For: q.purpose, SQL: q.sql(), Closed: q.closed} }

// sql sorts by expressions, since NetSuite may reject an alias beside GROUP BY.
func (q query) sql() string {
	var selected, keys []string
	for _, f := range slices.Concat(q.keys, q.totals) {
		if strings.HasSuffix(f.expression, "."+f.name) {
			selected = append(selected, f.expression)
		} else {
			selected = append(selected, f.expression+" AS "+f.name)
		}
	}
	for _, f := range q.keys {
		keys = append(keys, f.expression)
	}
	sql := "SELECT " + strings.Join(selected, ", ") + " FROM " + q.from
	if len(q.where) > 0 {
		sql += " WHERE " + strings.Join(q.where, " AND ")
	}
	if len(keys) > 0 && len(q.totals) > 0 {
		sql += " GROUP BY " + strings.Join(keys, ", ")
	}
	if len(keys) > 0 {
		sql += " ORDER BY " + cmp.Or(q.sortBy, strings.Join(keys, ", "))
	}
	if q.first > 0 {
		sql += fmt.Sprintf(" FETCH FIRST %d ROWS ONLY", q.first)
	}
	return sql
}

// halves returns two queries that share out the rows of this one, or none if it cannot be split.
func (q query) halves() []query {
	at := slices.IndexFunc(q.cuts, func(c cut) bool { return len(c.ids) > 1 })
	if at < 0 {
		return nil
	}
	whole := q.cuts[at]
	middle := len(whole.ids) / 2
	half := func(operator string, ids []int) query {
		part := q
		part.where = append(slices.Clip(q.where), fmt.Sprintf("%s %s %d", whole.column, operator, whole.ids[middle]))
		part.cuts = slices.Clone(q.cuts)
		part.cuts[at].ids = ids
		return part
	}
	return []query{half("<", whole.ids[:middle]), half(">=", whole.ids[middle:])}
}

func sortedNumbers(ids []string) []int {
	var numbers []int
	for _, id := range ids {
		if number, err := strconv.Atoi(id); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// oneOf is the condition that a column holds one of some ids.
func oneOf(column string, ids []string) string { return anyOf(inLists(column, sortedNumbers(ids))...) }

func inLists(column string, ids []int) (conditions []string) {
	const longestList = 1000
	for list := range slices.Chunk(ids, longestList) {
		written := make([]string, len(list))
		for i, id := range list {
			written[i] = strconv.Itoa(id)
		}
		if len(list) == 1 {
			conditions = append(conditions, column+" = "+written[0])
		} else {
			conditions = append(conditions, column+" IN ("+strings.Join(written, ", ")+")")
		}
	}
	return conditions
}

// inRuns returns conditions, any of which means that a column holds a wanted id.
// Long runs with no other known id inside become ranges, to keep the query short.
func inRuns(column string, wanted, known []string) (conditions []string) {
	const shortestRange = 8
	ids := sortedNumbers(wanted)
	var run, single []int
	endRun := func() {
		if len(run) >= shortestRange {
			conditions = append(conditions, fmt.Sprintf("%s BETWEEN %d AND %d", column, run[0], run[len(run)-1]))
		} else {
			single = append(single, run...)
		}
		run = nil
	}
	for _, id := range sortedNumbers(slices.Concat(wanted, known)) {
		if _, isWanted := slices.BinarySearch(ids, id); isWanted {
			run = append(run, id)
		} else {
			endRun()
		}
	}
	endRun()
	return append(conditions, inLists(column, single)...)
}

// anyOf joins conditions with OR. Of none, it is false.
func anyOf(conditions ...string) string {
	switch len(conditions) {
	case 0:
		return "1 = 0"
	case 1:
		return conditions[0]
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

func sqlDay(day time.Time) string { return "TO_DATE('" + day.Format(time.DateOnly) + "','YYYY-MM-DD')" }

// record is one row of a read. A column that NetSuite left out is blank.
type record struct {
	columns map[string]*table.Column
	row     int
}

// records yields the rows of every piece of a read.
func (r *read) records(yield func(record) bool) {
	for _, reply := range r.replies {
		columns := map[string]*table.Column{}
		for _, c := range reply.Rows.Columns {
			columns[strings.ToLower(c.Name)] = c
		}
		for row := range reply.Rows.Len() {
			if !yield(record{columns, row}) {
				return
			}
		}
	}
}

func (r record) text(name string) string {
	if c := r.columns[name]; c != nil {
		return c.Text(r.row)
	}
	return ""
}

func (r record) count(name string) int {
	count, _ := strconv.Atoi(r.text(name)) // a blank is none
	return count
}

// number is zero for a blank. Any other text, such as a policy's mask, is an error: no figure can rest on it.
func (r record) number(name string) (udecimal.Decimal, error) {
	text := r.text(name)
	number, ok := table.ParseNumber(text)
	if !ok && text != "" {
		return number, fmt.Errorf("the column %s holds %s, which is no number; a policy may have masked it", name, table.Quote(text, nameWidth))
	}
	return number, nil
}

// money is [record.number] without the noise of floating point that a sum may come with.
func (r record) money(name string) (udecimal.Decimal, error) {
	const mostDecimals = 4
	number, err := r.number(name)
	return number.RoundHAZ(mostDecimals), err
}
