package query

import (
	"fmt"
	"math"
	"strings"

	"modernc.org/sqlite/vtab"

	"nsx/internal/demo/oracle"
	"nsx/internal/demo/tables"
)

// module serves the company's tables to SQLite as virtual tables, so that
// there is nothing to load. It has one argument, the table's name.
type module struct {
	schema tables.Schema
	// indexes are built when a query first compares a column for equality.
	indexes map[*tables.Column]index
}

// index lists the rows that hold each value of a column.
type index map[vtab.Value][]int32

func (m *module) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return m.Connect(ctx, args)
}

func (m *module) Connect(ctx vtab.Context, args []string) (vtab.Table, error) {
	table := &virtualTable{module: m, name: args[len(args)-1]}
	var columns []string
	for _, column := range m.schema.Table(table.name).Columns {
		columns = append(columns, `"`+column.Name+`"`)
	}
	return table, ctx.Declare(fmt.Sprintf("CREATE TABLE x (%s)", strings.Join(columns, ", ")))
}

func (m *module) index(table *tables.Table, column *tables.Column) index {
	if m.indexes[column] == nil {
		rows := index{}
		for row := range table.Len() {
			if value := column.Cell(row); value != nil {
				rows[value] = append(rows[value], int32(row))
			}
		}
		m.indexes[column] = rows
	}
	return m.indexes[column]
}

type virtualTable struct {
	module *module
	name   string
}

// BestIndex picks the equality on an id or a text that leaves the fewest rows.
func (t *virtualTable) BestIndex(info *vtab.IndexInfo) error {
	table := t.module.schema.Table(t.name)
	rows, best := table.Len(), -1
	for i, constraint := range info.Constraints {
		if !constraint.Usable || constraint.Op != vtab.OpEQ || constraint.Column < 0 {
			continue
		}
		column := table.Columns[constraint.Column]
		if column.Kind == oracle.Date || column.Type == "number" {
			continue
		}
		if matches := table.Len() / max(len(t.module.index(table, column)), 1); best < 0 || matches < rows {
			rows, best = matches, i
		}
	}
	if best >= 0 {
		info.Constraints[best].ArgIndex, info.Constraints[best].Omit = 0, true
		info.IdxNum = int64(info.Constraints[best].Column)
	}
	// SQLite prices "subsidiary IN (1, 2, 3)" as one value. It would then begin with nearly
	// all lines, and not with the transactions, most of which a period rules out.
	const fewValues = 20
	if rows*fewValues > table.Len() {
		rows = table.Len()
	}
	info.EstimatedRows, info.EstimatedCost = int64(max(rows, 1)), float64(rows+1)
	return nil
}

func (t *virtualTable) Open() (vtab.Cursor, error) {
	return &cursor{module: t.module, table: t.module.schema.Table(t.name)}, nil
}

func (*virtualTable) Disconnect() error { return nil }
func (*virtualTable) Destroy() error    { return nil }

// cursor walks the rows that an index gave, or all rows if matches is nil.
type cursor struct {
	module  *module
	table   *tables.Table
	matches []int32
	at, end int
}

func (c *cursor) Filter(column int, _ string, equals []vtab.Value) error {
	c.matches, c.at, c.end = nil, 0, c.table.Len()
	if len(equals) == 0 {
		return nil
	}
	key := equals[0]
	switch value := key.(type) {
	case []byte:
		key = nil
	case float64:
		if value == math.Trunc(value) {
			key = int64(value)
		}
	}
	c.matches = c.module.index(c.table, c.table.Columns[column])[key]
	c.end = len(c.matches)
	return nil
}

func (c *cursor) row() int {
	if c.matches == nil {
		return c.at
	}
	return int(c.matches[c.at])
}

func (c *cursor) Column(i int) (vtab.Value, error) { return c.table.Columns[i].Cell(c.row()), nil }
func (c *cursor) Rowid() (int64, error)            { return int64(c.row()), nil }
func (c *cursor) Eof() bool                        { return c.at >= c.end } //nolint:revive // the driver's spelling
func (c *cursor) Next() error                      { c.at++; return nil }
func (c *cursor) Close() error                     { return nil }
