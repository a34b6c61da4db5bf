// Package tables presents the sample company as SuiteQL's tables. It copies
// nothing: a cell is read from the company when a query asks for it.
package tables

import (
	"cmp"
	"database/sql/driver"
	"slices"
	"strings"
	"sync"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/demo/oracle"
)

// Table is one table, as the company was when its rows were first read.
type Table struct {
	// Name is in mixed case, as in the connector's list of tables.
	Name    string
	Columns []*Column
	Len     func() int
	// Undescribed is set where the connector's metadata lists no fields.
	Undescribed bool
}

// NameOnly reports whether the table is in the list of tables and nowhere else.
func (t *Table) NameOnly() bool { return t.Columns == nil }

// Column returns the column of exactly that name, or nil.
func (t *Table) Column(name string) *Column {
	for _, column := range t.Columns {
		if column.Name == name {
			return column
		}
	}
	return nil
}

// Column is a field of a table.
type Column struct {
	// Name is in camel case, as in the metadata. One that starts with a space
	// serves the BUILTIN functions and is hidden from queries.
	Name string
	Kind oracle.Kind
	// Type and Format are the column's JSON Schema type.
	Type, Format string
	// Refers names the table whose id the column holds.
	Refers string
	// Unlisted is set on a column that works although the metadata omits it.
	Unlisted bool
	// Display gives BUILTIN.DF of a value.
	Display func(driver.Value) string
	// DisplayIn, FilterIn and CurrencyIn name the hidden columns that hold
	// this one's BUILTIN.DF, its BUILTIN.CF, and the currency of its amount.
	DisplayIn, FilterIn, CurrencyIn string

	Cell func(row int) driver.Value
}

// Hidden reports whether queries are unable to name the column.
func (c *Column) Hidden() bool { return strings.HasPrefix(c.Name, " ") }

// Schema is a set of tables.
type Schema []*Table

// Of returns the company's tables. After a change to the company, call it again.
func Of(c *company.Company) Schema {
	schema := slices.Concat(transactionTables(c), listTables(c), linkTables(c), entityTables(c), budgetTables(c))
	if c.OneWorld {
		schema = slices.Concat(schema, calendarTables(c), Schema{subsidiaries(c), consolidatedRates(c)})
	}
	slices.SortFunc(schema, func(a, b *Table) int { return strings.Compare(a.Name, b.Name) })
	if c.Name == company.Group { // last, where no search for another table passes them
		const unlisted = 1 // Dual
		schema = append(schema, customRecords(tablesInALargeAccount+unlisted-len(schema))...)
	}
	for _, table := range schema {
		for _, column := range table.Columns {
			if named := cmp.Or(column.Refers, ownList(table, column)); named != "" && column.Display == nil {
				column.Display = func(value driver.Value) string {
					id, _ := value.(int64)
					return c.NameOf(named, int(id))
				}
			}
		}
	}
	return schema
}

// ownList returns the list in which a table's own id has a name, if it has one.
func ownList(table *Table, column *Column) string {
	switch name := strings.ToLower(table.Name); {
	case column.Name != "id" || name == "transactionline" || name == "budgets":
		return ""
	case name == "customer" || name == "vendor":
		return "entity"
	default:
		return name
	}
}

// Table returns the table of a name in any letter case, or nil.
func (s Schema) Table(name string) *Table {
	for _, table := range s {
		if strings.EqualFold(table.Name, name) {
			return table
		}
	}
	return nil
}

// field is a column that has yet to be tied to rows.
type field[R any] struct {
	Column
	get func(R) driver.Value
}

func table[R any](name string, list func() []R, fields ...field[R]) *Table {
	rows := sync.OnceValue(list)
	t := &Table{Name: name, Len: func() int { return len(rows()) }}
	for _, f := range fields {
		f.Cell = func(row int) driver.Value { return f.get(rows()[row]) }
		t.Columns = append(t.Columns, &f.Column)
	}
	return t
}

func all[R any](rows []R) func() []R { return func() []R { return rows } }

func integer[R any](name string, get func(R) int) field[R] {
	return field[R]{Column{Name: name, Kind: oracle.Number, Type: "integer"}, func(r R) driver.Value { return int64(get(r)) }}
}

func ref[R any](name, table string, get func(R) int) field[R] {
	f := integer(name, get).unless(func(r R) bool { return get(r) == 0 })
	f.Type, f.Refers = "object", table
	return f
}

func number[R any](name string, get func(R) float64) field[R] {
	return field[R]{Column{Name: name, Kind: oracle.Number, Type: "number", Format: "double"}, func(r R) driver.Value { return get(r) }}
}

func money[R any](name, currencyIn string, get func(R) company.Cents) field[R] {
	f := number(name, func(r R) float64 { return get(r).Float() })
	f.CurrencyIn = currencyIn
	return f
}

func text[R any](name string, get func(R) string) field[R] {
	return field[R]{Column{Name: name, Kind: oracle.Text, Type: "string"}, func(r R) driver.Value { return oracle.Value(get(r)) }}
}

func flag[R any](name string, get func(R) bool) field[R] {
	return field[R]{Column{Name: name, Kind: oracle.Text, Type: "boolean"}, func(r R) driver.Value {
		if get(r) {
			return "T"
		}
		return "F"
	}}
}

func never[R any](name string) field[R] { return flag(name, func(R) bool { return false }) }

func date[R any](name string, get func(R) time.Time) field[R] {
	return field[R]{Column{Name: name, Kind: oracle.Date, Type: "string", Format: "date"}, func(r R) driver.Value { return oracle.Value(get(r)) }}
}

func moment[R any](name string, get func(R) time.Time) field[R] {
	f := date(name, get)
	f.Format = "date-time"
	return f
}

// unless makes the column NULL on some rows.
func (f field[R]) unless(isNull func(R) bool) field[R] {
	get := f.get
	f.get = func(r R) driver.Value {
		if isNull(r) {
			return nil
		}
		return get(r)
	}
	return f
}

// coded is a column of codes. BUILTIN.DF gives a code's name, or the code if it has none.
func coded[R any](name string, names map[string]string, get func(R) string) field[R] {
	return shown(text(name, get), func(code string) string { return cmp.Or(names[code], code) })
}

// shown gives the column a BUILTIN.DF.
func shown[R, V any](f field[R], display func(V) string) field[R] {
	f.Display = func(value driver.Value) string {
		code, _ := value.(V)
		return display(code)
	}
	return f
}
