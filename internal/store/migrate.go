package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// Schema is the tables of one package. Migration n takes them from version n
// to n+1. A released migration is never edited: append another.
//
// Migrations are written for SQLite, with the types INTEGER, REAL, TEXT and BLOB
// in capitals. The store gives PostgreSQL the types that behave alike.
type Schema struct {
	Database   Database
	Owner      string
	Migrations []string
	// Postgres has what PostgreSQL runs after migration n, where the types alone do not make the tables alike.
	Postgres map[int]string
}

// ErrNewer means that a later release of nsx wrote the database.
var ErrNewer = errors.New("it was written by a newer nsx")

const createMigrations = `CREATE TABLE migrations (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID`

func (s *Store) migrate(ctx context.Context, db *sql.DB, schema Schema) error {
	if version, err := s.version(ctx, db, schema); err != nil || version == len(schema.Migrations) {
		return err
	}
	// The store remembers that it has migrated, so no crash may undo that.
	ctx = context.WithValue(ctx, flushedLater{}, false)
	return transact(underLock(ctx, "migrations"), db, func(tx *sql.Tx) error {
		if s.Shared() {
			if _, err := tx.ExecContext(ctx, postgresDDL(strings.Replace(createMigrations, "TABLE", "TABLE IF NOT EXISTS", 1))); err != nil {
				return err
			}
		}
		// Another process may have migrated while this one waited for the lock.
		version, err := s.version(ctx, tx, schema)
		if err != nil {
			return err
		}
		for ; version < len(schema.Migrations); version++ {
			migration := schema.Migrations[version]
			if s.Shared() {
				migration = postgresDDL(migration) + "\n;" + schema.Postgres[version]
			}
			if _, err := tx.ExecContext(ctx, migration); err != nil {
				return fmt.Errorf("migrating %s: %w", schema.Owner, err)
			}
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO migrations VALUES (?, ?) ON CONFLICT (owner) DO UPDATE SET version = excluded.version`, schema.Owner, version)
		return err
	})
}

// version returns how many of a schema's migrations have run.
func (s *Store) version(ctx context.Context, db Querier, schema Schema) (version int, err error) {
	if s.Shared() {
		var isSetUp bool
		if err := db.QueryRowContext(ctx, `SELECT to_regclass('migrations') IS NOT NULL`).Scan(&isSetUp); err != nil || !isSetUp {
			return 0, err
		}
	}
	err = db.QueryRowContext(ctx, `SELECT version FROM migrations WHERE owner = ?`, schema.Owner).Scan(&version)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	if version > len(schema.Migrations) {
		return 0, fmt.Errorf("%w (%s version %d, this one knows %d)", ErrNewer, schema.Owner, version, len(schema.Migrations))
	}
	return max(version, 0), nil
}
