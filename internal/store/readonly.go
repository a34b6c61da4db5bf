package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
)

// OpenReadOnly opens a database file that may lie anywhere, even on a medium
// that cannot be written, and never changes it. The caller closes it.
func OpenReadOnly(ctx context.Context, path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	db, err := openChecked(ctx, path, "mode=ro")
	if err == nil {
		return db, nil
	}
	// A reader of a WAL database makes two files beside it. Where it cannot,
	// the main file is read alone, unless that would leave commits out.
	if wal, statErr := os.Stat(path + "-wal"); statErr == nil && wal.Size() > 0 {
		return nil, err
	}
	return openChecked(ctx, path, "mode=ro&immutable=1")
}

func openChecked(ctx context.Context, path, options string) (*sql.DB, error) {
	db, err := openWith(path, options)
	if err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, `SELECT 1 FROM sqlite_schema LIMIT 1`); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
