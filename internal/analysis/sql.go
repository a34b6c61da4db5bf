package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/analysis/exactsql"
	"nsx/internal/table"
)

// SQL runs a statement as it is given. A sum that [Aggregate] would refuse is
// shown, and the table's doubts say why it is wrong. The refusals have the way out.
func SQL(ctx context.Context, statement *exactsql.Statement, inputs []Named) (*table.Table, []Refused, error) {
	q := &query{inputs: inputs, joins: statement.Joins(), result: table.New(), read: map[*table.Table][]int{}}
	tables := map[string]*table.Table{}
	for _, input := range inputs {
		tables[input.Name] = input.Table
		q.read[input.Table] = pinnedRows(input.Table, statement.Pins(input.Name))
		q.result.Inherit(withDoubtsOf(input.Table, q.read[input.Table]))
	}
	answer, err := statement.Run(ctx, tables)
	if err != nil {
		return nil, nil, err
	}
	for _, read := range answer.Read {
		if hasRefused(read.Column) {
			addDoubt(q.result, fmt.Sprintf("Some cells of %s are n/a. SQL takes them for NULL, so a sum leaves them out.", quote(read.Column.Name)))
		}
		if doubt := read.Column.Meaning.Doubt; doubt != "" {
			addDoubt(q.result, fmt.Sprintf("Column %s: %s.", table.Cell(read.Column.Name, quoteWidth), doubt))
		}
	}
	if answer.Crowded {
		addDoubt(q.result, "Some figures differ only past their 15th digit. Sums of them are exact, but <, >, MIN, MAX and ORDER BY may misplace them.")
	}
	if answer.Voided {
		addDoubt(q.result, "A + or - met a blank and gave NULL, which a sum skips and a condition drops. To take blanks for zero, write COALESCE(a, 0) - COALESCE(b, 0).")
	}
	q.outputs = answer.Columns
	columns := make([]*table.Column, len(q.outputs))
	for i, out := range q.outputs {
		columns[i] = q.column(out).Named(out.Name)
	}
	q.warnOfSlips(statement.Slips(), answer.Read)
	result := q.result.With(columns...)
	var totalled []*table.Column
	for _, out := range q.outputs {
		for _, input := range out.Inputs {
			if input.Summed {
				totalled = append(totalled, input.Column)
			}
		}
	}
	noteReading(result, totalled...)
	return result, q.refused, nil
}

// query gives the columns of an answer their meanings back.
type query struct {
	inputs  []Named
	joins   bool
	outputs []exactsql.Output
	result  *table.Table
	refused []Refused
	// read has the rows of each input that the statement can read.
	read map[*table.Table][]int
}

// pinnedRows returns the rows that have the pinned values, or all if none has: SQL may compare them in another way.
func pinnedRows(t *table.Table, pins map[string]string) []int {
	rows := t.All()
	for _, c := range t.Columns {
		if value, pinned := pins[strings.ToLower(c.Name)]; pinned && (c.Kind == table.Text || c.Kind == table.ID) {
			rows = slices.DeleteFunc(rows, func(row int) bool { return c.Text(row) != value })
		}
	}
	if len(rows) == 0 {
		return t.All()
	}
	return rows
}

// withDoubtsOf leaves out the doubts that are about other rows only.
func withDoubtsOf(t *table.Table, rows []int) *table.Table {
	if len(t.Scopes) == 0 {
		return t
	}
	return t.Narrow(rows)
}

func (q *query) column(out exactsql.Output) *table.Column {
	if out.Copied && out.Inputs[0].Rows != nil {
		return q.followed(out.Inputs[0])
	}
	cells := retyped(out)
	if cells.Kind != table.Number {
		return cells
	}
	var meanings []table.Meaning
	for _, input := range out.Inputs {
		switch {
		case input.Column.Kind != table.Number && (!input.Summed || input.Column.Kind != table.ID):
		case input.Rows == nil:
			meanings = append(meanings, q.judgedWhole(out, input))
		case input.Summed:
			meanings = append(meanings, q.summed(out, input))
		default:
			meanings = append(meanings, q.followed(input).Meaning)
		}
	}
	// In amount * rate, and in debit - credit, the first amount says what the figure is.
	var meaning table.Meaning
	if len(meanings) > 0 {
		at := slices.IndexFunc(meanings, func(m table.Meaning) bool { return m.Role == table.Money })
		meaning = meanings[max(at, 0)]
	}
	if meaning.Role == table.Rate && len(meanings) > 1 {
		meaning.Role = ""
	}
	if out.Statistic {
		meaning.Role = table.Statistic
	}
	q.warnOfMixing(out)
	q.warnOfUnlike(out)
	meaning.Measure.Mean = out.Statistic
	if out.Negates || len(meanings) > 1 {
		meaning.Measure = table.Measure{Caveats: meaning.Measure.Caveats, Mean: out.Statistic}
	}
	return cells.Means(meaning)
}

// retyped gives dates, ids and booleans their kinds again. SQLite has only numbers and text.
func retyped(out exactsql.Output) *table.Column {
	var hint table.Hint
	if !out.Copied && out.Cells.Kind != table.Text {
		return out.Cells
	}
	if out.Copied {
		hint.Kind = out.Inputs[0].Column.Kind
	}
	cells := out.Cells
	if hint.Kind == table.Bool {
		var words table.Builder
		for row := range cells.Len() {
			word := cells.Text(row)
			if value, err := strconv.ParseBool(word); err == nil {
				word = strconv.FormatBool(value)
			}
			words.Add(word)
		}
		cells = words.Build(out.Name, table.Text)
	}
	if typed := cells.Infer(hint); typed.Kind.IsDate() || typed.Kind == hint.Kind {
		return typed
	}
	return out.Cells
}

// followed returns an input's own cells in the answer's rows. Where a join repeated them, they say so.
func (q *query) followed(input exactsql.Input) *table.Column {
	rows := firsts(input.Rows)
	c := input.Column.Take(rows)
	if q.joins && c.Kind == table.Number {
		c.Meaning.Checks = append(c.Meaning.Checks, joinCheck(rows))
	}
	return c
}

// joinCheck fails where the same one of these rows is added twice.
func joinCheck(rows []int) table.Check {
	var evidence table.Builder
	for _, row := range rows {
		evidence.AddInt(row)
	}
	check := table.Check{Hazard: table.Repeated, Indirect: true, Requery: "total each side before the join"}
	return check.Seeing(evidence.Build("", table.ID))
}

// isFactor reports whether a column that has no total is only averaged, or weighted by another.
func isFactor(out exactsql.Output, c *table.Column) bool {
	return c.Meaning.Role == table.Rate && out.Statistic || (c.Meaning.Role == table.Rate || c.Meaning.Measure.Mean) && len(out.Inputs) > 1
}

// summed checks the very rows that each figure added up.
func (q *query) summed(out exactsql.Output, input exactsql.Input) table.Meaning {
	c := input.Column
	if isFactor(out, c) {
		return c.Take(firsts(input.Rows)).Meaning // a rate may be averaged, or multiplied by an amount
	}
	if q.joins {
		meaning := c.Meaning
		meaning.Checks = append(slices.Clip(meaning.Checks), joinCheck(input.Source.All()))
		c = c.Means(meaning)
	}
	sums, refusal := input.Source.Sums(c, input.Rows)
	if refusal != nil {
		q.refuse(input, refusal, fmt.Sprintf("%s is not a sound figure: %s.", quote(out.Name), refusal.Reason))
		sums.Meaning.Checks = append(sums.Meaning.Checks, table.Check{Hazard: refusal.Hazard, Spoiled: true, Requery: "total the result that these figures were made from"})
		if refusal.Hazard == table.NotAdditive || refusal.Hazard == table.RefusedPart {
			return table.Meaning{Role: table.Statistic}
		}
	}
	return sums.Meaning
}

func (q *query) refuse(input exactsql.Input, refusal *table.Refusal, doubt string) {
	addDoubt(q.result, doubt)
	at := slices.IndexFunc(q.inputs, func(named Named) bool { return named.Table == input.Source })
	q.refused = append(q.refused, Refused{Refusal: refusal, Input: at})
}

// judgedWhole judges an input as a whole, for want of its rows. What the whole
// passes, any part of it does; the rest can be seen only in the answer's own columns.
func (q *query) judgedWhole(out exactsql.Output, input exactsql.Input) table.Meaning {
	c, all := input.Column, q.read[input.Source]
	if refusal := input.Source.CheckTotal(c, all); input.Summed && refusal != nil && !isFactor(out, c) {
		q.refuse(input, refusal, fmt.Sprintf("%s is sound only if the statement allows for this in %s: %s.", quote(out.Name), quote(c.Name), refusal.Reason))
	}
	if q.joins && input.Summed {
		addDoubt(q.result, "If a join matches a row more than once, a sum over it counts that row again. Total each side before joining.")
	}
	meaning := c.Take(slices.Repeat([]int{firstFigureOf(c, all)}, out.Cells.Len())).Meaning
	checks := meaning.Checks
	meaning.Checks = nil
	for i, check := range c.Meaning.Checks {
		overlaps := check.Hazard == table.Repeated || check.Hazard == table.Nested
		if input.Source.CheckTotal(c.Means(table.Meaning{Checks: c.Meaning.Checks[i : i+1]}), all) != nil {
			meaning.Checks = append(meaning.Checks, q.checkOnAnswer(check, input))
		} else if !overlaps {
			meaning.Checks = append(meaning.Checks, checks[i])
		}
	}
	return meaning
}

// checkOnAnswer returns a check that sees its evidence in the answer, or has none.
func (q *query) checkOnAnswer(check table.Check, input exactsql.Input) table.Check {
	moved := table.Check{Hazard: check.Hazard, Spoiled: check.Spoiled, Requery: cmp.Or(check.Requery, "total the result that these figures were made from")}
	if len(check.By) != 1 || check.Indirect || check.Hazard == table.Nested {
		return moved
	}
	for _, out := range q.outputs {
		if out.Copied && slices.ContainsFunc(out.Inputs, func(other exactsql.Input) bool {
			return other.Source == input.Source && other.Column.Name == check.By[0]
		}) {
			moved.By = []string{out.Name}
			return moved.Seeing(out.Cells)
		}
	}
	return moved
}

// warnOfMixing speaks up where a figure is made from results that are each in another currency.
func (q *query) warnOfMixing(out exactsql.Output) {
	var units []string
	for _, input := range out.Inputs {
		if len(q.inputs) == 1 || input.Column.Kind != table.Number {
			continue
		}
		if unit := input.Column.Unit(firstFigure(input.Column)); unit != "" && !slices.Contains(units, unit) && mixedUnits(input.Column, input.Source.All()) == nil {
			units = append(units, unit)
		}
	}
	if len(units) > 1 {
		addDoubt(q.result, fmt.Sprintf("%s is made from figures in several currencies: %s.", quote(out.Name), table.List(units, 5)))
	}
}

// firstFigure returns the first row that would change a total, or -1.
func firstFigure(c *table.Column) int { return firstFigureOf(c, table.New(c).All()) }

func firstFigureOf(c *table.Column, rows []int) int {
	for _, row := range rows {
		if number, _ := c.Number(row); !number.IsZero() {
			return row
		}
	}
	return -1
}
