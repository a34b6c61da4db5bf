package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConn runs the statements that nsx writes for SQLite: it takes the
// same placeholders and values, and gives the same text back.
type postgresConn struct {
	server        *postgres
	conn          *stdlib.Conn
	statements    map[string]*pgconn.StatementDescription
	inTransaction bool
	lastUsed      time.Time
}

func (c *postgresConn) Close() error  { return c.conn.Close() }
func (c *postgresConn) IsValid() bool { return !c.conn.Conn().IsClosed() }

func (c *postgresConn) ResetSession(ctx context.Context) error { return c.conn.ResetSession(ctx) }

func (c *postgresConn) Begin() (driver.Tx, error) {
	return c.BeginTx(context.Background(), driver.TxOptions{})
}

func (c *postgresConn) BeginTx(ctx context.Context, _ driver.TxOptions) (driver.Tx, error) {
	begin := "BEGIN"
	if ctx.Value(flushedLater{}) == true {
		begin += "; SET LOCAL synchronous_commit = off"
	}
	if name, ok := ctx.Value(lockOfTransaction{}).(string); ok {
		begin += "; SELECT pg_advisory_xact_lock(" + lockKey(name) + ")"
	}
	if err := c.script(ctx, begin); err != nil {
		return nil, c.repeatable(err)
	}
	c.inTransaction = true
	return c, nil
}

func (c *postgresConn) Commit() error {
	const failed = 'E'
	if c.conn.Conn().PgConn().TxStatus() == failed {
		return errors.Join(pgx.ErrTxCommitRollback, c.Rollback())
	}
	c.inTransaction = false
	return c.script(context.Background(), "COMMIT")
}

func (c *postgresConn) Rollback() error {
	c.inTransaction = false
	return c.script(context.Background(), "ROLLBACK")
}

// script runs statements that take no values.
func (c *postgresConn) script(ctx context.Context, statements string) error {
	ctx, stop := c.server.watch(ctx)
	defer stop()
	return c.outcome(ctx, c.conn.Conn().PgConn().Exec(ctx, statements).Close())
}

// outcome says of an error whether the server has gone.
func (c *postgresConn) outcome(ctx context.Context, err error) error {
	c.lastUsed = time.Now()
	switch {
	case err == nil:
		c.server.answered.Store(new(c.lastUsed))
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !c.IsValid():
		return c.server.down(err)
	}
	return err
}

// staleError has database/sql try again on another connection.
type staleError struct{ error }

func (e staleError) Unwrap() []error { return []error{e.error, driver.ErrBadConn} }

// repeatable marks the failure of a step that changed nothing. The connection may only be older than the server's last start.
func (c *postgresConn) repeatable(err error) error {
	if IsDown(err) && !c.inTransaction {
		return staleError{err}
	}
	return err
}

// trustedFor is less than a server needs to restart.
const trustedFor = 50 * time.Millisecond

// send prepares a statement and has run execute it. A change outside a transaction
// cannot be repeated once it is sent, so a connection that lay idle is tried first.
func (c *postgresConn) send(ctx context.Context, query string, args []driver.NamedValue, run func(query string) error) error {
	onlyReads := strings.HasPrefix(strings.TrimSpace(query), "SELECT")
	if !onlyReads && !c.inTransaction && time.Since(c.lastUsed) > trustedFor {
		if err := c.outcome(ctx, c.conn.Conn().Ping(ctx)); err != nil {
			return c.repeatable(err)
		}
	}
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return c.repeatable(c.outcome(ctx, err))
	}
	for i := range min(len(args), len(statement.ParamOIDs)) {
		args[i].Value = valueFor(statement.ParamOIDs[i], args[i].Value)
	}
	err = c.outcome(ctx, run(statement.SQL))
	if isStalePlan(err) {
		c.Close() // another replica's migration has changed what the statement returns
		return c.repeatable(c.server.down(err))
	}
	if onlyReads {
		return c.repeatable(err)
	}
	return err
}

func (c *postgresConn) prepare(ctx context.Context, query string) (*pgconn.StatementDescription, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	if len(c.statements) >= mostStatements {
		clear(c.statements)
		if err := c.conn.Conn().DeallocateAll(ctx); err != nil {
			return nil, err
		}
	}
	rebound := rebind(query)
	statement, err := c.conn.Conn().Prepare(ctx, rebound, rebound)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

// valueFor converts a value to the type that the server expects, as SQLite does unasked.
func valueFor(expected uint32, value driver.Value) driver.Value {
	isText := expected == pgtype.TextOID
	switch value := value.(type) {
	case bool:
		if expected == pgtype.BoolOID {
			return value
		}
		if value {
			return valueFor(expected, int64(1))
		}
		return valueFor(expected, int64(0))
	case int64:
		if isText {
			return strconv.FormatInt(value, 10)
		}
	case string:
		if expected == pgtype.ByteaOID {
			return []byte(value)
		}
		return escapeText(value)
	case []byte:
		if isText && value != nil {
			return escapeText(string(value))
		}
	}
	return value
}

func (c *postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if len(args) == 0 && c.inTransaction && strings.Contains(query, ";") {
		return driver.ResultNoRows, c.script(ctx, query)
	}
	ctx, stop := c.server.watch(ctx)
	defer stop()
	var result driver.Result
	err := c.send(ctx, query, args, func(query string) (err error) {
		result, err = c.conn.ExecContext(ctx, query, args)
		return err
	})
	return result, err
}

func (c *postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx, stop := c.server.watch(ctx)
	defer stop()
	rows := &readRows{}
	err := c.send(ctx, query, args, func(query string) error {
		sent, err := c.conn.QueryContext(ctx, query, args)
		if err != nil {
			return err
		}
		return errors.Join(rows.fill(sent), sent.Close())
	})
	return rows, err
}

// readRows are a whole answer. The server says only after the last row whether a
// statement was committed, and a caller that stops early must not miss that.
type readRows struct {
	columns []string
	rows    [][]driver.Value
}

func (r *readRows) fill(sent driver.Rows) error {
	r.columns = sent.Columns()
	for {
		row := make([]driver.Value, len(r.columns))
		if err := sent.Next(row); err == io.EOF { //nolint:errorlint // a lost connection may wrap io.EOF
			return nil
		} else if err != nil {
			return err
		}
		for i, value := range row {
			if text, ok := value.(string); ok {
				row[i] = unescapeText(text)
			}
		}
		r.rows = append(r.rows, row)
	}
}

func (r *readRows) Columns() []string { return r.columns }
func (r *readRows) Close() error      { return nil }

func (r *readRows) Next(into []driver.Value) error {
	if len(r.rows) == 0 {
		return io.EOF
	}
	copy(into, r.rows[0])
	r.rows = r.rows[1:]
	return nil
}

func (c *postgresConn) Prepare(query string) (driver.Stmt, error) {
	return postgresStmt{conn: c, query: query}, nil
}

// postgresStmt holds nothing, since the connection keeps every statement prepared.
type postgresStmt struct {
	conn  *postgresConn
	query string
}

func (postgresStmt) Close() error  { return nil }
func (postgresStmt) NumInput() int { return -1 }

func (postgresStmt) Exec([]driver.Value) (driver.Result, error) { return nil, errors.ErrUnsupported }
func (postgresStmt) Query([]driver.Value) (driver.Rows, error)  { return nil, errors.ErrUnsupported }

func (s postgresStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.query, args)
}

func (s postgresStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.query, args)
}
