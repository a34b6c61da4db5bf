package store

import (
	"context"
	"database/sql"
	"fmt"
)

// Tables is all that an app gets of the store: the tables of its own schemas.
// It names no file and no kind of database.
type Tables interface {
	// Exist reports whether anything has been stored, so that a look-up need leave no trace.
	Exist() bool
	// Open brings a schema's tables up to date. Finish reading rows before the next query.
	Open(ctx context.Context, schema Schema) (Querier, error)
	// Update runs change in one transaction, under the lock that the schema's owner names.
	Update(ctx context.Context, schema Schema, change func(*sql.Tx) error) error
	// UpdateDurably is Update for a change that must outlast a power cut.
	UpdateDurably(ctx context.Context, schema Schema, change func(*sql.Tx) error) error
	// Explain adds the next step to an error of a [Querier].
	Explain(in Database, err error) error
}

// Querier runs single statements.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// ForApps returns the store as an app sees it.
func (s *Store) ForApps() Tables { return appTables{s} }

type appTables struct{ store *Store }

func (t appTables) Exist() bool                          { return t.store.Exists(State) }
func (t appTables) Explain(in Database, err error) error { return t.store.Explain(in, err) }

func (t appTables) Open(ctx context.Context, schema Schema) (Querier, error) {
	if schema.Database != State {
		return nil, fmt.Errorf("an app cannot keep tables in %s", schema.Database)
	}
	return t.store.Open(ctx, schema)
}

func (t appTables) Update(ctx context.Context, schema Schema, change func(*sql.Tx) error) error {
	if _, err := t.Open(ctx, schema); err != nil {
		return err
	}
	return t.store.Update(ctx, schema, change)
}

func (t appTables) UpdateDurably(ctx context.Context, schema Schema, change func(*sql.Tx) error) error {
	if _, err := t.Open(ctx, schema); err != nil {
		return err
	}
	return t.store.UpdateDurably(ctx, schema, change)
}
