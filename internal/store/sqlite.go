package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

func connect(ctx context.Context, path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		if err := create(ctx, path); err != nil {
			return nil, err
		}
	}
	return openFile(path)
}

// create builds the database under another name and links it into place.
// Switching to WAL does not wait for a lock, so processes that start together
// must never meet on a file that has not been switched yet.
func create(ctx context.Context, path string) error {
	draft, err := createTemp(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := draft.Close(); err != nil {
		return err
	}
	db, err := openFile(draft.Name())
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL; "+createMigrations)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// Connect opens a database of the folder ahead of its first use, if it exists.
func (s *Store) Connect(ctx context.Context, name Database) error {
	if s.Shared() || !s.Exists(name) {
		return nil
	}
	db, err := s.database(ctx, name)
	if err != nil {
		return err
	}
	return db.PingContext(ctx)
}

// Warm opens a database and begins its write-ahead log, which otherwise the
// first change does: that waits for the disk twice. It changes no data.
func (s *Store) Warm(ctx context.Context, schema Schema) error {
	db, err := s.Open(ctx, schema)
	if err != nil || s.Shared() {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Any write will do, and nsx has no use for user_version. It gives way to another writer at once.
	_, err = conn.ExecContext(ctx, `PRAGMA busy_timeout = 0; PRAGMA user_version = 0`)
	_, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf(`PRAGMA busy_timeout = %d`, busyTimeoutMillis))
	return errors.Join(err, restoreErr)
}

// busyTimeoutMillis is how long a process waits for its turn to write.
const busyTimeoutMillis = 5000

func openFile(path string) (*sql.DB, error) {
	// It is as durable as fsync, and does not wait for the file's times. A system without it keeps fsync.
	_, _ = sqlite.Fdatasync(true)
	return openWith(path, "mode=rw&_txlock=immediate&_synchronous=NORMAL")
}

func openWith(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: fmt.Sprintf("%s&_busy_timeout=%d", options, busyTimeoutMillis),
	}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(cachingConnector{connector})
	db.SetMaxOpenConns(1)
	return db, nil
}
