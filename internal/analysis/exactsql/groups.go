package exactsql

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"modernc.org/sqlite"
)

const (
	// rowsFunction collects the rows that a sum added.
	rowsFunction   = "exact_rows"
	rowNumberBytes = 8
)

// groups keeps the rows behind each sum. SQLite carries only an index into it.
type groups struct {
	budget *budget
	lists  [][]int
	// bytes is what the lists cost so far, at rowBytes for each row in them.
	bytes, rowBytes int
}

// expect sets the cost of a row: its number and its evidence stay, and checking takes more, for one sum at a time.
func (g *groups) expect(probes []string) {
	const checkingBytes = 64
	sums := slices.DeleteFunc(slices.Clone(probes), func(probe string) bool { return !isSumProbe(probe) })
	g.rowBytes = 2*rowNumberBytes + checkingBytes/max(len(sums), 1)
}

func isSumProbe(probe string) bool { return strings.HasPrefix(probe, rowsFunction) }

// overflowed is true once the lists would take half the budget. The sums are then checked without them.
func (g *groups) overflowed() bool { return g.bytes > g.budget.limit/2 }

// keep reports whether so many more bytes may be kept.
func (g *groups) keep(bytes int) bool {
	if g.overflowed() {
		return false
	}
	g.bytes += bytes
	g.budget.add(bytes)
	if g.overflowed() {
		g.budget.add(-g.bytes)
		g.lists = nil
	}
	return !g.overflowed()
}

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
	isSum := isSumProbe(probe)
	switch {
	case !found, isSum && g.overflowed():
		return nil
	case isSum:
		return g.lists[index]
	}
	return []int{int(index)}
}

// group collects the row of each value that changes a sum.
type group struct {
	groups *groups
	// steps holds the distance from each row to the next as a varint, so that growing it leaves little garbage.
	steps []byte
	count int
	last  int64
}

func (g *group) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, present := args[0].(int64)
	if value := args[1]; present && value != nil && value != int64(0) && value != 0.0 && g.groups.keep(g.groups.rowBytes) {
		g.steps = binary.AppendVarint(g.steps, row-g.last)
		g.count, g.last = g.count+1, row
	}
	return nil
}

func (g *group) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	return errors.New(rowsFunction + " is not a window function")
}

func (g *group) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if g.count == 0 || !g.groups.keep(sliceBytes) {
		return nil, nil
	}
	rows, row := make([]int, 0, g.count), int64(0)
	for steps := g.steps; len(steps) > 0; {
		step, length := binary.Varint(steps)
		row, steps = row+step, steps[length:]
		rows = append(rows, int(row))
	}
	g.groups.lists = append(g.groups.lists, rows)
	return int64(len(g.groups.lists) - 1), nil
}

func (g *group) Final(*sqlite.FunctionContext) {}
