// Package query runs SuiteQL on the sample company, in embedded SQLite.
package query

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"

	"nsx/internal/demo/company"
	"nsx/internal/demo/oracle"
	"nsx/internal/demo/tables"
	"nsx/internal/demo/translate"
	"nsx/internal/suiteql"
)

// MaxRows is where every query stops.
const MaxRows = 100_000

const timeLimit = 30 * time.Second

// Engine runs one query at a time.
type Engine struct {
	company *company.Company
	hidden  []string
	module  module
	db      *sql.DB

	// The last answer is kept, as its other pages are likely to be asked for next.
	lastQuery string
	last      *Result
}

// Result is a query's answer. A cell is nil, an int64, a float64 or a string.
type Result struct {
	Columns []string
	Rows    [][]any
	// Sorted is set if the query ends in an ORDER BY.
	Sorted bool
}

// Open returns an engine over a company's tables, less the hidden ones.
func Open(c *company.Company, hidden []string) (*Engine, error) {
	e := &Engine{company: c, hidden: hidden}
	e.Refresh()
	books := func() (*company.Company, tables.Schema) { return e.company, e.module.schema }
	private := &sqlite.Driver{}
	err := errors.Join(
		oracle.Register(private, slices.Concat(oracle.Functions(), translate.Functions(books))),
		private.RegisterModule("company", &e.module),
	)
	e.db = sql.OpenDB(connections{private, &e.module})
	return e, err
}

// Refresh makes queries see what has been written to the company.
func (e *Engine) Refresh() {
	schema := slices.DeleteFunc(tables.Of(e.company), func(t *tables.Table) bool {
		return slices.ContainsFunc(e.hidden, func(name string) bool { return strings.EqualFold(name, t.Name) })
	})
	e.module, e.last = module{schema, map[*tables.Column]index{}}, nil
}

// Schema returns the tables that queries can see.
func (e *Engine) Schema() tables.Schema { return e.module.schema }

// Close closes the database.
func (e *Engine) Close() error {
	err := e.db.Close()
	// SQLite's driver holds on to its functions for good, and they to the engine.
	*e = Engine{db: e.db}
	return err
}

// Run answers a query, or fails in NetSuite's words. The caller must not change the result.
func (e *Engine) Run(ctx context.Context, text string) (*Result, error) {
	if e.last != nil && e.lastQuery == text {
		return e.last, nil
	}
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	statement, err := translate.Query(tree, e.Schema())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	rows, err := e.fetch(ctx, statement)
	if ctx.Err() != nil {
		return nil, errors.New("SSS_TIME_LIMIT_EXCEEDED")
	}
	if err != nil {
		cause := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), " (1)")
		return nil, errors.New("Search error occurred: " + strings.ReplaceAll(cause, oracle.Prefix, ""))
	}
	e.lastQuery, e.last = text, &Result{statement.Columns, rows, tree.OrderBy != nil}
	return e.last, nil
}

func (e *Engine) fetch(ctx context.Context, statement translate.Statement) (all [][]any, err error) {
	rows, err := e.db.QueryContext(ctx, statement.SQL)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	targets := make([]any, len(statement.Columns))
	for len(all) < MaxRows && rows.Next() {
		row := make([]any, len(targets))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		for i, cell := range row {
			row[i] = oracle.Shown(cell)
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// parse also rejects LIMIT, which the parser reads only so that nsx can correct it.
func parse(text string) (*suiteql.Query, error) {
	tree, err := suiteql.Parse(text)
	if syntax, ok := errors.AsType[*suiteql.SyntaxError](err); ok {
		return nil, syntaxError(text, syntax.Start)
	}
	suiteql.Walk(tree, func(n suiteql.Node) bool {
		if q, ok := n.(*suiteql.Query); ok && q.Limit != nil {
			err = syntaxError(text, q.Limit.Start)
		}
		return err == nil
	})
	return tree, err
}

func syntaxError(text string, at int) error {
	line, column := suiteql.Position(text, at)
	near := "<EOF>"
	for word := range strings.FieldsSeq(text[at:]) {
		near = word
		break
	}
	return errors.New("Failed to parse SQL " + fmt.Sprintf("[%s]: syntax error, state:0(0) near: %.40s(%d,%d, token code:0)", text, near, line, column))
}

// connections opens databases in memory that hold nothing but the virtual tables.
type connections struct {
	private *sqlite.Driver
	module  *module
}

func (c connections) Driver() driver.Driver { return c.private }

func (c connections) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.private.Open(":memory:")
	if err != nil {
		return nil, err
	}
	setUp := []string{"PRAGMA case_sensitive_like = ON"}
	for _, table := range c.module.schema {
		setUp = append(setUp, fmt.Sprintf(`CREATE VIRTUAL TABLE "%s" USING company(%[1]s)`, table.Name))
	}
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, strings.Join(setUp, ";"), nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
