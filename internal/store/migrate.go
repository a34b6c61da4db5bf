package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// Schema is the tables of one package. Migration n takes them from version n
// to n+1. A released migration is never edited: append another.
type Schema struct {
	Database   Database
	Owner      string
	Migrations []string
}

// ErrNewer means that a later release of nsx wrote the database.
var ErrNewer = errors.New("it was written by a newer nsx")

const createMigrations = `CREATE TABLE migrations (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID`

func migrate(ctx context.Context, db *sql.DB, schema Schema) error {
	if due, err := pending(ctx, db, schema); err != nil || len(due) == 0 {
		return err
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		// Another process may have migrated while this one waited for the lock.
		due, err := pending(ctx, tx, schema)
		if err != nil {
			return err
		}
		for _, migration := range due {
			if _, err := tx.ExecContext(ctx, migration); err != nil {
				return fmt.Errorf("migrating %s: %w", schema.Owner, err)
			}
		}
		_, err = tx.ExecContext(ctx, `REPLACE INTO migrations VALUES (?, ?)`, schema.Owner, len(schema.Migrations))
		return err
	})
}

func pending(ctx context.Context, db Querier, schema Schema) ([]string, error) {
	var version int
	err := db.QueryRowContext(ctx, `SELECT version FROM migrations WHERE owner = ?`, schema.Owner).Scan(&version)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	if version > len(schema.Migrations) {
		return nil, fmt.Errorf("%w (%s version %d, this one knows %d)", ErrNewer, schema.Owner, version, len(schema.Migrations))
	}
	return schema.Migrations[max(version, 0):], nil
}
