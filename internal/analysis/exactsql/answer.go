package exactsql

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/table"
)

// Answer is what a statement returned.
type Answer struct {
	Columns []Output
	// Read are the columns that the statement read, in any clause.
	Read []Input
	// Crowded is set if figures that agree in their first 15 digits may have been ordered wrongly.
	Crowded bool
	// Voided is set if a + or - had a figure on one side and NULL on the other.
	Voided bool
}

// Output is a column of an answer, and where its values came from.
type Output struct {
	Name string
	// Cells are numbers, text or blanks, and have no meaning yet.
	Cells  *table.Column
	Inputs []Input
	// Copied is set if the values are an input's own.
	Copied bool
	// Statistic is set for a ratio, an average, an extreme or a window's figure.
	Statistic bool
	// Subtracts is set for one value less another, and Negates for any use of minus.
	Subtracts, Negates bool
}

// collector builds a column from SQLite's values.
type collector struct {
	cells          table.Builder
	numbers, texts bool
	// places is how many decimals the inputs were written with, which floats forget.
	places int
}

func (c *collector) add(n *numbers, value any) error {
	var text string
	switch value := value.(type) {
	case int64:
		text, c.numbers = table.WithDecimals(strconv.FormatInt(value, 10), c.places), true
	case float64:
		figure, err := n.decode(value)
		if err != nil {
			return err
		}
		text, c.numbers = table.WithDecimals(figure.String(), c.places), true
	case string:
		text, c.texts = value, true
	case []byte:
		text, c.texts = fmt.Sprintf("x'%x'", value), true
	}
	c.cells.Add(text)
	return n.budget.spend(len(text) + cellBytes)
}

func (c *collector) build(name string) *table.Column {
	switch {
	case c.texts:
		return c.cells.Build(name, table.Text)
	case c.numbers:
		return c.cells.Build(name, table.Number)
	}
	return c.cells.Build(name, table.Blank)
}

// placesOf returns the most decimals in the column's first input that has numbers.
func placesOf(out Output) (places int) {
	at := slices.IndexFunc(out.Inputs, func(input Input) bool { return input.Column.Kind == table.Number })
	for row := 0; at >= 0 && row < out.Inputs[at].Column.Len(); row++ {
		_, fraction, _ := strings.Cut(out.Inputs[at].Column.Text(row), ".")
		places = max(places, len(fraction))
	}
	return min(places, maxPlaces)
}

// newCollectors makes room for the spooled cells at once: a column that grows leaves twice its size behind.
func (e *engine) newCollectors(ctx context.Context, conn *sql.Conn, outputs []Output, rows int) ([]collector, error) {
	collectors, sizes := make([]collector, len(outputs)), make([]int, len(outputs))
	var measures []string
	var pointers []any
	for i, out := range outputs {
		collectors[i].places = placesOf(out)
		// A blob is written in hexadecimal, and a number gains its decimals.
		measures = append(measures, fmt.Sprintf("coalesce(sum(octet_length(c%[1]d) + CASE typeof(c%[1]d) "+
			"WHEN 'text' THEN 0 WHEN 'blob' THEN octet_length(c%[1]d) + 3 ELSE %[2]d END), 0)", i, collectors[i].places+1))
		pointers = append(pointers, &sizes[i])
	}
	if err := conn.QueryRowContext(ctx, "SELECT "+strings.Join(measures, ", ")+" FROM "+spoolTable).Scan(pointers...); err != nil {
		return nil, err
	}
	total := 0
	for _, size := range sizes {
		total += size + rows*cellBytes
	}
	if err := e.budget.check(total); err != nil {
		return nil, err
	}
	for i, size := range sizes {
		collectors[i].cells.Grow(rows, size)
	}
	return collectors, nil
}

// collect reads the spooled answer.
func (e *engine) collect(ctx context.Context, conn *sql.Conn, outputs []Output, probes []string) (*Answer, error) {
	var count int
	if err := conn.QueryRowContext(ctx, "SELECT count(*) FROM "+spoolTable).Scan(&count); err != nil {
		return nil, err
	}
	if err := e.budget.spend(count * len(probes) * (sliceBytes + rowNumberBytes)); err != nil {
		return nil, err
	}
	collectors, err := e.newCollectors(ctx, conn, outputs, count)
	if err != nil {
		return nil, err
	}
	probed := make([][][]int, len(probes))
	for i := range probed {
		probed[i] = make([][]int, 0, count)
	}
	rows, err := conn.QueryContext(ctx, "SELECT * FROM "+spoolTable+" ORDER BY rowid")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values, pointers := make([]any, len(outputs)+len(probes)), make([]any, len(outputs)+len(probes))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return nil, err
		}
		for i := range collectors {
			if err := collectors[i].add(e.numbers, values[i]); err != nil {
				return nil, err
			}
		}
		for i, probe := range probes {
			probed[i] = append(probed[i], e.groups.rows(probe, values[len(outputs)+i]))
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	for i, out := range outputs {
		outputs[i].Cells = collectors[i].build(out.Name)
		for j, input := range out.Inputs {
			if at := slices.Index(probes, input.probe); at >= 0 && (!input.Summed || !e.groups.overflowed()) {
				out.Inputs[j].Rows = probed[at]
			}
		}
	}
	return &Answer{Columns: outputs, Read: e.read(), Crowded: e.numbers.crowded, Voided: e.numbers.voided}, nil
}

func (e *engine) read() []Input {
	var read []Input
	for _, source := range e.sources {
		for i, name := range source.names {
			if source.read[strings.ToLower(name)] {
				read = append(read, Input{Source: source.table, Column: source.table.Columns[i]})
			}
		}
	}
	return read
}
