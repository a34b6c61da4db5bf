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
	dates   oracle.DateFormat
	module  module
	db      *sql.DB
	alter   func(tables.Schema)

	// Answers are kept by query until the next write, as they are asked for again, page by page.
	answers  map[string]*Result
	rowsKept int
}

// Result is a query's answer. A cell is nil, an int64, a float64 or a string.
type Result struct {
	Columns []string
	Rows    [][]any
	// Sorted is set if the query ends in an ORDER BY.
	Sorted bool
}

// Open returns an engine over a company's tables, less those hidden from its role and here.
func Open(c *company.Company, hidden []string) (*Engine, error) {
	e := &Engine{company: c, hidden: slices.Concat(c.HiddenTables, hidden), dates: oracle.DateFormat{Name: c.DateFormat, Layout: c.DateLayout}}
	e.Refresh()
	books := func() (*company.Company, tables.Schema) { return e.company, e.module.schema }
	private := &sqlite.Driver{}
	err := errors.Join(
		oracle.Register(private, slices.Concat(oracle.Functions(), translate.Functions(books)), e.dates),
		private.RegisterModule("company", &e.module),
	)
	e.db = sql.OpenDB(connections{private, &e.module})
	return e, err
}

// Refresh makes queries see what has been written to the company.
func (e *Engine) Refresh() {
	schema := slices.DeleteFunc(tables.Of(e.company), func(t *tables.Table) bool { return e.withholds(t.Name) })
	if e.alter != nil {
		e.alter(schema)
	}
	e.module = module{schema, map[*tables.Column]index{}}
	e.forget()
}

// Alter has a function change the tables' columns, now and after every write.
func (e *Engine) Alter(change func(tables.Schema)) {
	e.alter = change
	e.Refresh()
}

func (e *Engine) forget() { e.answers, e.rowsKept = map[string]*Result{}, 0 }

// keep holds on to an answer, within a bound on the memory that all of them take.
func (e *Engine) keep(text string, answer *Result) {
	size := len(answer.Rows) + 1
	if e.rowsKept+size > MaxRows {
		e.forget()
	}
	e.answers[text] = answer
	e.rowsKept += size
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
	if answer := e.answers[text]; answer != nil {
		return answer, nil
	}
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	statement, err := translate.Query(suiteql.Lex(text), tree, e.Schema())
	if err != nil {
		return nil, e.explainMissing(err)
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
	answer := &Result{Columns: statement.Columns, Rows: rows, Sorted: tree.OrderBy != nil}
	e.keep(text, answer)
	return answer, nil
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
			row[i] = e.dates.Show(cell)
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
		if !table.NameOnly() {
			setUp = append(setUp, fmt.Sprintf(`CREATE VIRTUAL TABLE "%s" USING company(%[1]s)`, table.Name))
		}
	}
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, strings.Join(setUp, ";"), nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
