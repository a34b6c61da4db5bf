package exactsql

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"nsx/internal/table"
)

const (
	// rowID holds each row's index in its table.
	rowID = "_rowid_"
	// booleanCollation lets 'T', 'true' and TRUE all find a true cell.
	booleanCollation = "boolean"
)

// source is a table as SQLite sees it.
type source struct {
	name  string
	table *table.Table
	// names are the columns' names in SQL, which ignores case; columns and read go by their lower case.
	names   []string
	columns map[string]*table.Column
	read    map[string]bool
}

func newSource(name string, t *table.Table) *source {
	s := &source{name: name, table: t, columns: map[string]*table.Column{}, read: map[string]bool{}}
	for _, c := range t.Columns {
		name := c.Name
		for n := 2; s.columns[strings.ToLower(name)] != nil; n++ {
			name = fmt.Sprintf("%s (%d)", c.Name, n)
		}
		s.names, s.columns[strings.ToLower(name)] = append(s.names, name), c
	}
	return s
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (s *source) create(ctx context.Context, conn *sql.Conn) error {
	if len(s.names) == 0 {
		return fmt.Errorf("%s is empty and has no columns, so there is nothing to query", s.name)
	}
	definitions := make([]string, len(s.names))
	for i, c := range s.table.Columns {
		definitions[i] = quoteName(s.names[i]) + " " + sqlType(c)
	}
	_, err := conn.ExecContext(ctx, "CREATE TABLE "+quoteName(s.name)+" ("+strings.Join(definitions, ", ")+")")
	return err
}

// sqlType makes every number REAL, so that 7 / 2 is 3.5 even in a column of whole amounts.
func sqlType(c *table.Column) string {
	switch c.Kind {
	case table.Number:
		return "REAL"
	case table.Bool:
		return "TEXT COLLATE " + booleanCollation
	case table.ID:
		for row := range c.Len() {
			if id, _ := strconv.ParseInt(c.Text(row), 10, 64); !c.IsBlank(row) && strconv.FormatInt(id, 10) != c.Text(row) {
				return "TEXT"
			}
		}
		return "INTEGER"
	}
	return "TEXT"
}

func compareBooleans(a, b string) int {
	digit := func(text string) string {
		switch strings.ToLower(text) {
		case "t", "true":
			return "1"
		case "f", "false":
			return "0"
		}
		return text
	}
	return strings.Compare(digit(a), digit(b))
}

// load inserts the columns that the statement reads, and leaves the others NULL.
func (s *source) load(ctx context.Context, conn *sql.Conn, n *numbers, everything bool) error {
	names, columns := []string{rowID}, []*table.Column(nil)
	if s.columns[rowID] != nil {
		names[0] = "oid"
	}
	for i, name := range s.names {
		if everything || s.read[strings.ToLower(name)] {
			names, columns = append(names, quoteName(name)), append(columns, s.table.Columns[i])
		}
	}
	insert, err := conn.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)",
		quoteName(s.name), strings.Join(names, ", "), strings.Repeat(", ?", len(columns))))
	if err != nil {
		return err
	}
	defer insert.Close()
	values := make([]any, len(names))
	uncancelled := context.WithoutCancel(ctx) // the driver starts a goroutine for each call that can be cancelled
	for row := 0; row < s.table.Len() && ctx.Err() == nil; row++ {
		values[0] = int64(row)
		for i, c := range columns {
			if values[i+1], err = n.cell(c, row); err != nil {
				return err
			}
		}
		if _, err := insert.ExecContext(uncancelled, values...); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (n *numbers) cell(c *table.Column, row int) (any, error) {
	switch {
	case c.IsBlank(row), c.IsRefused(row):
		return nil, nil
	case c.Kind == table.Bool && c.Text(row) == "true":
		return "1", nil
	case c.Kind == table.Bool:
		return "0", nil
	case c.Kind == table.Number:
		figure, _ := c.Number(row) // a number column holds nothing else
		return n.encode(figure)
	}
	return c.Text(row), nil
}
