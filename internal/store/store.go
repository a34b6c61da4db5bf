// Package store opens the SQLite databases of the data folder and migrates
// them. Each package declares its own tables as a [Schema].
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
	"sync"

	"golang.org/x/sync/errgroup"
	"modernc.org/sqlite"
)

// Database names one SQLite file of the data folder.
type Database string

// The audit log has a file of its own, so that it can be handed to an auditor
// and outlives any loss of state.
const (
	State Database = "state.db"
	Audit Database = "audit.db"
)

// Store is the data folder. It opens a database on first use, so a call that
// needs none pays for none. It is safe for concurrent use.
type Store struct {
	dir string

	mu       sync.Mutex
	open     map[Database]*sql.DB
	migrated map[string]bool
}

// New returns the store in dir. It touches nothing yet.
func New(dir string) *Store {
	return &Store{dir: dir, open: map[Database]*sql.DB{}, migrated: map[string]bool{}}
}

// Path returns the path of a file or folder inside the data folder.
func (s *Store) Path(elem ...string) string {
	return filepath.Join(append([]string{s.dir}, elem...)...)
}

// Exists reports whether a database has been created. Look-ups use it to leave
// no trace of a call that nsx does not claim.
func (s *Store) Exists(name Database) bool {
	s.mu.Lock()
	isOpen := s.open[name] != nil
	s.mu.Unlock()
	if isOpen {
		return true
	}
	_, err := os.Stat(s.Path(string(name)))
	return !errors.Is(err, os.ErrNotExist)
}

// Open returns the database that holds the schema's tables, up to date.
// It has one connection: finish reading rows before the next query.
func (s *Store) Open(ctx context.Context, schema Schema) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	db := s.open[schema.Database]
	if db == nil {
		var err error
		if db, err = connect(ctx, s.Path(string(schema.Database))); err != nil {
			return nil, s.Explain(schema.Database, err)
		}
		s.open[schema.Database] = db
	}
	if !s.migrated[schema.Owner] {
		if err := migrate(ctx, db, schema); err != nil {
			return nil, s.Explain(schema.Database, err)
		}
		s.migrated[schema.Owner] = true
	}
	return db, nil
}

// Update runs change in one transaction that holds the write lock from its
// start, so that what it reads is still true when it commits.
func (s *Store) Update(ctx context.Context, schema Schema, change func(*sql.Tx) error) error {
	db, err := s.Open(ctx, schema)
	if err != nil {
		return err
	}
	return s.Explain(schema.Database, transact(ctx, db, change))
}

// UpdateDurably is Update for a change that must outlast a power cut: it
// returns only once the change is on the disk.
func (s *Store) UpdateDurably(ctx context.Context, schema Schema, change func(*sql.Tx) error) error {
	db, err := s.Open(ctx, schema)
	if err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return s.Explain(schema.Database, err)
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, `PRAGMA synchronous = FULL`); err != nil {
		return s.Explain(schema.Database, err)
	}
	defer conn.ExecContext(context.WithoutCancel(ctx), `PRAGMA synchronous = NORMAL`) //nolint:errcheck // staying FULL is only slower
	return s.Explain(schema.Database, transact(ctx, conn, change))
}

// Close closes every open database.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()

	// Closing waits for the disk, so the databases do it side by side.
	var closing errgroup.Group
	for _, db := range s.open {
		closing.Go(db.Close)
	}
	clear(s.open)
	clear(s.migrated)
	return closing.Wait()
}

type transactionStarter interface {
	BeginTx(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error)
}

func transact(ctx context.Context, db transactionStarter, change func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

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

// busyTimeoutMillis is how long a process waits for its turn to write.
const busyTimeoutMillis = 5000

func openFile(path string) (*sql.DB, error) {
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
