package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"strings"
)

// mostStatements is well above the number that nsx has.
const mostStatements = 256

// keeping is a connector whose connections keep their statements compiled.
// Compiling takes longer than running, which a gateway would pay on every call.
type keeping struct{ driver.Connector }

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

func (k keeping) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := k.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &keeper{conn.(sqliteConn), map[string]sqliteStmt{}}, nil
}

// keeper needs no lock, since database/sql holds one around each use of a connection.
type keeper struct {
	sqliteConn
	// idle lacks a statement while it is in use, so a query may run inside itself.
	idle map[string]sqliteStmt
}

func (k *keeper) take(ctx context.Context, query string) (sqliteStmt, error) {
	if statement, ok := k.idle[query]; ok {
		delete(k.idle, query)
		return statement, nil
	}
	statement, err := k.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.(sqliteStmt), nil
}

// giveBack keeps a statement that worked. A PRAGMA may act when it is compiled, so none is kept.
func (k *keeper) giveBack(query string, statement sqliteStmt, failure error) error {
	if failure != nil || k.idle[query] != nil || len(k.idle) >= mostStatements || strings.Contains(query, "PRAGMA") {
		if err := statement.Close(); failure == nil {
			return err
		}
		return failure
	}
	k.idle[query] = statement
	return nil
}

func (k *keeper) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := k.take(ctx, query)
	if err != nil {
		return nil, err
	}
	result, err := statement.ExecContext(ctx, args)
	return result, k.giveBack(query, statement, err)
}

func (k *keeper) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := k.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args)
	if err != nil {
		return nil, k.giveBack(query, statement, err)
	}
	return keptRows{rows, func(failure error) error { return k.giveBack(query, statement, failure) }}, nil
}

func (k *keeper) Close() (err error) {
	for _, statement := range k.idle {
		err = errors.Join(err, statement.Close())
	}
	clear(k.idle)
	return errors.Join(err, k.sqliteConn.Close())
}

type keptRows struct {
	driver.Rows
	closed func(error) error
}

func (r keptRows) Close() error { return r.closed(r.Rows.Close()) }
