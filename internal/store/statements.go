package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"strings"
)

// mostStatements is well above the number that nsx has.
const mostStatements = 256

// cachingConnector makes connections that keep their statements compiled. Without it,
// the gateway spends about a third more processor time on a small guarded call.
type cachingConnector struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &cachingConn{sqliteConn: conn.(sqliteConn), idle: map[string]sqliteStmt{}}, nil
}

// cachingConn needs no lock, since database/sql holds one around each use of a connection.
type cachingConn struct {
	sqliteConn
	// idle lacks a statement while it is in use, so a query may run inside itself.
	idle map[string]sqliteStmt
}

func (c *cachingConn) take(ctx context.Context, query string) (sqliteStmt, error) {
	if statement, ok := c.idle[query]; ok {
		delete(c.idle, query)
		return statement, nil
	}
	statement, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.(sqliteStmt), nil
}

// giveBack keeps a statement that worked. A PRAGMA may act when it is compiled, so none is kept.
func (c *cachingConn) giveBack(query string, statement sqliteStmt, failure error) error {
	if failure != nil || c.idle[query] != nil || len(c.idle) >= mostStatements || strings.Contains(query, "PRAGMA") {
		return cmp.Or(failure, statement.Close())
	}
	c.idle[query] = statement
	return nil
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	result, err := statement.ExecContext(ctx, args)
	return result, c.giveBack(query, statement, err)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args)
	if err != nil {
		return nil, c.giveBack(query, statement, err)
	}
	return keptRows{Rows: rows, closed: func(failure error) error { return c.giveBack(query, statement, failure) }}, nil
}

func (c *cachingConn) Close() (err error) {
	for _, statement := range c.idle {
		err = errors.Join(err, statement.Close())
	}
	clear(c.idle)
	return errors.Join(err, c.sqliteConn.Close())
}

type keptRows struct {
	driver.Rows
	closed func(error) error
}

func (r keptRows) Close() error { return r.closed(r.Rows.Close()) }
