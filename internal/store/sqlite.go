package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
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
	db, err := openWith(draft.Name(), forWriting)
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

// forWriting are the options of a database that nsx changes.
const forWriting = "mode=rw&_txlock=immediate&_synchronous=NORMAL"

// openFile opens a database of the folder. Whoever closes it last moves all into
// the main file, as usual, but then empties its WAL in place of deleting it.
func openFile(path string) (*sql.DB, error) {
	// It is as durable as fsync, and does not wait for the file's times. A system without it keeps fsync.
	_, _ = sqlite.Fdatasync(true)
	// A kept WAL is emptied only if it has a limit. This one is well above what a gateway's reaches.
	connector, err := newConnector(path, forWriting+"&_pragma=journal_size_limit(16777216)")
	if err != nil {
		return nil, err
	}
	return openDB(walKeeper{connector}), nil
}

// walKeeper spares each hook creating and deleting four files.
type walKeeper struct{ driver.Connector }

func (k walKeeper) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := k.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.(sqlite.FileControl).FileControlPersistWAL("main", 1); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func openWith(path, options string) (*sql.DB, error) {
	connector, err := newConnector(path, options)
	if err != nil {
		return nil, err
	}
	return openDB(connector), nil
}

func newConnector(path, options string) (driver.Connector, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: fmt.Sprintf("%s&_busy_timeout=%d", options, busyTimeoutMillis),
	}
	return sqlite.NewConnector(address.String())
}

func openDB(connector driver.Connector) *sql.DB {
	db := sql.OpenDB(cachingConnector{connector})
	db.SetMaxOpenConns(1)
	return db
}
