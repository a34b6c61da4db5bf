package exactsql

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"modernc.org/sqlite"

	"nsx/internal/table"
)

const (
	// maxSummedRows bounds the row numbers that are kept to check sums with.
	maxSummedRows = 20_000_000
	// rowsFunction collects the rows that a sum added.
	rowsFunction = "exact_rows"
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
	return nil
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

func (e *engine) collect(rows *sql.Rows, outputs []Output, probes []string) (*Answer, error) {
	collectors, probed := make([]collector, len(outputs)), make([][][]int, len(probes))
	for i, out := range outputs {
		collectors[i].places = placesOf(out)
	}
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
				out.Inputs[j].Rows = append([][]int{}, probed[at]...)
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

// groups keeps the rows behind each sum. SQLite carries only an index into it.
type groups struct {
	lists [][]int
	size  int
}

func (g *groups) overflowed() bool { return g.size > maxSummedRows }

func (g *groups) register(d *sqlite.Driver) error {
	return d.RegisterFunction(rowsFunction, &sqlite.FunctionImpl{
		NArgs: 2,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
			return &group{groups: g}, nil
		},
	})
}

// rows returns the rows that a probe's value stands for.
func (g *groups) rows(probe string, value any) []int {
	index, found := value.(int64)
	switch {
	case !found:
		return nil
	case strings.HasPrefix(probe, rowsFunction):
		return g.lists[index]
	}
	return []int{int(index)}
}

// group collects the row of each value that changes a sum.
type group struct {
	groups *groups
	rows   []int
}

func (g *group) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, present := args[0].(int64)
	if value := args[1]; present && value != nil && value != int64(0) && value != 0.0 {
		g.groups.size++
		if !g.groups.overflowed() {
			g.rows = append(g.rows, int(row))
		}
	}
	return nil
}

func (g *group) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	return errors.New(rowsFunction + " is not a window function")
}

func (g *group) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if len(g.rows) == 0 {
		return nil, nil
	}
	g.groups.lists = append(g.groups.lists, g.rows)
	return int64(len(g.groups.lists) - 1), nil
}

func (g *group) Final(*sqlite.FunctionContext) {}
