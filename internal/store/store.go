// Package store keeps nsx's state: in the SQLite databases and private files of
// the data folder, or in a PostgreSQL database that replicas share. Each package
// declares its own tables as a [Schema], and writes one text for each statement:
//
//   - Placeholders are ? and ?N. One that meets no column needs a type, as in CAST(? AS BIGINT).
//   - A flag is an INTEGER. It binds and scans as a bool, and is tested with = 1 or = 0.
//   - An upsert is ON CONFLICT (columns) DO UPDATE, and names the old value as table.column.
//   - A key holds at most 2,000 bytes, so one made of outside text is a digest.
//   - A statement that fails ends its transaction.
package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Database names one SQLite file of the data folder. In PostgreSQL each has a pool of connections.
type Database string

// The audit log has a file of its own, so that it can be handed to an auditor
// and outlives any loss of state.
const (
	State Database = "state.db"
	Audit Database = "audit.db"
)

// Store is the data folder, and the shared database if there is one. It connects on
// first use, so a call that needs nothing pays for nothing. It is safe for concurrent use.
type Store struct {
	dir string
	// postgres is nil unless the store is shared.
	postgres    *postgres
	queues      queues
	placeHidden atomic.Bool

	mu       sync.Mutex
	open     map[Database]*sql.DB
	migrated map[string]bool
}

// New returns the store in dir. It touches nothing yet.
func New(dir string) *Store {
	return &Store{dir: dir, queues: queues{byName: map[string]*queue{}}, open: map[Database]*sql.DB{}, migrated: map[string]bool{}}
}

// NewShared returns the store in the PostgreSQL database at a URL. dir is left
// with what belongs to this machine alone. It touches neither yet.
func NewShared(dir, url string) (*Store, error) {
	server, err := newPostgres(url)
	if err != nil {
		return nil, err
	}
	s := New(dir)
	s.postgres, server.placeHidden = server, &s.placeHidden
	return s, nil
}

// Shared reports whether other machines may use the same store. Its blobs are then no files.
func (s *Store) Shared() bool { return s.postgres != nil }

// String says where the state is, for a person. It holds no password.
func (s *Store) String() string {
	if s.Shared() {
		return s.postgres.name
	}
	return s.dir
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
	if isOpen || s.Shared() {
		return true
	}
	_, err := os.Stat(s.Path(string(name)))
	return !errors.Is(err, os.ErrNotExist)
}

// Open returns the database that holds the schema's tables, up to date.
// It may have one connection: finish reading rows before the next query.
func (s *Store) Open(ctx context.Context, schema Schema) (*sql.DB, error) {
	db, err := s.database(ctx, schema.Database)
	if err != nil {
		return nil, s.Explain(schema.Database, err)
	}
	s.mu.Lock()
	isMigrated := s.migrated[schema.Owner]
	s.mu.Unlock()
	if isMigrated {
		return db, nil
	}
	// Not under the mutex: a transaction that holds the connection may be about to open another database.
	if err := s.migrate(ctx, db, schema); err != nil {
		return nil, s.Explain(schema.Database, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.migrated[schema.Owner] = true
	return db, nil
}

func (s *Store) database(ctx context.Context, name Database) (db *sql.DB, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if db = s.open[name]; db != nil {
		return db, nil
	}
	if s.Shared() {
		db = s.postgres.pool(name)
	} else if db, err = connect(ctx, s.Path(string(name))); err != nil {
		return nil, err
	}
	s.open[name] = db
	return db, nil
}

// Update runs change in one transaction that holds the lock of the schema's owner
// from its start, so that no other Update changes what it has read. Inside it,
// use the same [Database] only through the transaction.
func (s *Store) Update(ctx context.Context, schema Schema, change func(*sql.Tx) error) error {
	db, err := s.Open(ctx, schema)
	if err != nil {
		return err
	}
	if s.Shared() {
		// Waiting here leaves the pool's connections to other owners.
		name := "owner " + schema.Owner
		leave, err := s.queues.enter(ctx, name, 1)
		if err != nil {
			return err
		}
		defer leave()
		ctx = underLock(ctx, name)
	}
	return s.Explain(schema.Database, transact(ctx, db, change))
}

// UpdateDurably is Update for a change that must outlast a power cut: it
// returns only once the change is on the disk. In a shared store so does Update, but for [FlushedLater].
func (s *Store) UpdateDurably(ctx context.Context, schema Schema, change func(*sql.Tx) error) error {
	if s.Shared() {
		return s.Update(context.WithValue(ctx, flushedLater{}, false), schema, change)
	}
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
	if s.Shared() {
		closing.Go(s.postgres.session.close)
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
