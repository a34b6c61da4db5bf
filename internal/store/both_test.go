package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

var (
	notes = store.Schema{Database: store.State, Owner: "notes", Migrations: []string{
		`CREATE TABLE notes (seq INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, amount INTEGER NOT NULL DEFAULT 0);
		CREATE TABLE tags (name TEXT PRIMARY KEY) WITHOUT ROWID`,
		`ALTER TABLE notes ADD COLUMN done INTEGER NOT NULL DEFAULT 0; ALTER TABLE notes ADD COLUMN body BLOB`,
	}}
	trail = store.Schema{Database: store.Audit, Owner: "trail", Migrations: []string{`CREATE TABLE trail (amount INTEGER NOT NULL UNIQUE)`}}
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func column[T any](t *testing.T, s *store.Store, schema store.Schema, query string, args ...any) (values []T) {
	t.Helper()
	db, err := s.Open(t.Context(), schema)
	check(t, err)
	rows, err := db.QueryContext(t.Context(), query, args...)
	check(t, err)
	defer rows.Close()
	for rows.Next() {
		var value T
		check(t, rows.Scan(&value))
		values = append(values, value)
	}
	check(t, rows.Err())
	return values
}

func TestValuesComeBackAsTheyWereAndSortByBytes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		s := open()
		sorted := []string{"", "?1", "B", "Z", "_", "a", "a\x00", "a\x00b", "a\x01", "a\x0100", "a b", "ab", "é", "\ufffd"}
		names := append([]string{"\xff\xfe", "caf\xe9"}, sorted...)
		for i, name := range names {
			column[int](t, s, notes, `INSERT INTO notes (name, amount, done, body) VALUES (?, ?, ?, ?) RETURNING seq`, name, int64(1)<<40, i > 1, []byte(name+"\x00"))
		}
		for _, name := range names {
			got := column[string](t, s, notes, `SELECT name FROM notes WHERE name = ?2 AND '?' <> ?1 AND amount = ? AND body = ?`, "x", name, int64(1)<<40, []byte(name+"\x00"))
			if !slices.Equal(got, []string{name}) {
				t.Errorf("%q came back as %q", name, got)
			}
		}
		if got := column[string](t, s, notes, `SELECT name FROM notes WHERE done = 1 ORDER BY name`); !slices.Equal(got, sorted) {
			t.Errorf("sorted as %q", got)
		}
		if got := column[bool](t, s, notes, `SELECT done FROM notes ORDER BY seq LIMIT 3`); !slices.Equal(got, []bool{false, false, true}) {
			t.Errorf("flags came back as %v", got)
		}
	})
}

// count adds one by reading and then writing, and records it in the other database meanwhile.
func count(ctx context.Context, s *store.Store) error {
	return s.Update(ctx, notes, func(tx *sql.Tx) error {
		var amount int
		if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(amount), 0) + 1 FROM notes`).Scan(&amount); err != nil {
			return err
		}
		if _, err := s.ReadBlob(ctx, "absent"); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("reading a blob: %w", err)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO notes (name, amount) VALUES ('n', ?) ON CONFLICT (name) DO UPDATE SET amount = excluded.amount`, amount); err != nil {
			return err
		}
		return s.Update(ctx, trail, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `INSERT INTO trail VALUES (?)`, amount)
			return err
		})
	})
}

func TestReplicasStartTogetherAndLoseNoUpdate(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		replicas := []*store.Store{open(), open(), open()}
		const callers = 150
		var group errgroup.Group
		for i := range callers {
			s := replicas[i%len(replicas)]
			group.Go(func() error {
				return s.Lock(t.Context(), fmt.Sprint("people/", i), func() error { return count(t.Context(), s) })
			})
		}
		check(t, group.Wait())
		if got := column[int](t, open(), trail, `SELECT max(amount) FROM trail`); got[0] != callers {
			t.Errorf("counted to %d", got[0])
		}
	})
}

func TestAFailedUpdateOrMigrationLeavesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		s, refused := open(), errors.New("refused")
		err := s.UpdateDurably(t.Context(), notes, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(t.Context(), `INSERT INTO tags VALUES ('a')`)
			return errors.Join(err, refused)
		})
		if got := column[string](t, s, notes, `SELECT name FROM tags`); !errors.Is(err, refused) || got != nil {
			t.Errorf("got %v and %q", err, got)
		}
		later := notes
		later.Migrations = append(slices.Clone(notes.Migrations), `CREATE TABLE more (a TEXT); nonsense`)
		if _, err := open().Open(t.Context(), later); err == nil {
			t.Error("a broken migration ran")
		}
		later.Migrations[2] = `CREATE TABLE more (a TEXT)`
		_, err = open().Open(t.Context(), later)
		check(t, err)
		if _, err := open().Open(t.Context(), notes); !errors.Is(err, store.ErrNewer) {
			t.Errorf("an older nsx got %v", err)
		}
	})
}

func TestAReplicaGoesOnAfterAnotherMigrates(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		s, later := open(), notes
		check(t, count(t.Context(), s))
		db, err := s.Open(t.Context(), notes)
		check(t, err)
		readAll := func() {
			_, err := db.ExecContext(t.Context(), `SELECT * FROM tags WHERE name = ?`, "a")
			check(t, err)
		}
		readAll()
		later.Migrations = append(slices.Clone(notes.Migrations), `ALTER TABLE tags ADD COLUMN colour TEXT`)
		_, err = open().Open(t.Context(), later)
		check(t, err)
		readAll()
	})
}

func TestBlobs(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		ctx, s, other := t.Context(), open(), open()
		for _, name := range []string{"a/b", "a/B2", "a/c/d", "a/c.x", "a_/e", "ab", "a/b"} {
			check(t, s.WriteBlob(ctx, name, []byte("\x00\xff"+name)))
		}
		check(t, s.WriteBlob(ctx, "a/empty", nil))
		check(t, s.Lock(ctx, "a/b", func() error { return nil }))
		if got, err := other.ReadBlob(ctx, "a/c/d"); err != nil || string(got) != "\x00\xffa/c/d" {
			t.Errorf("read %q, %v", got, err)
		}
		check(t, errors.Join(s.RemoveBlob(ctx, "ab"), s.RemoveBlob(ctx, "ab")))
		if _, err := other.ReadBlob(ctx, "ab"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a removed blob gave %v", err)
		}
		for prefix, want := range map[string]string{"a/": "[a/B2:6 a/b:5 a/c.x:7 a/c/d:7 a/empty:0]", "a/c": "[a/c.x:7 a/c/d:7]", "a_": "[a_/e:6]", "none/": "[]"} {
			blobs, err := other.ListBlobs(ctx, prefix)
			check(t, err)
			var got []string
			for _, blob := range blobs {
				got = append(got, fmt.Sprint(blob.Name, ":", blob.Size))
			}
			if fmt.Sprint(got) != want {
				t.Errorf("under %q: %v", prefix, got)
			}
		}
		for _, name := range []string{"", ".", "../x", "/x", "a/../b", "a//b", "a\x00", "\xff"} {
			if err := s.WriteBlob(ctx, name, nil); err == nil {
				t.Errorf("%q was taken as a name", name)
			}
		}
	})
}

// crowd counts how many are inside at once.
type crowd struct {
	mu        sync.Mutex
	now, most int
}

func (c *crowd) visit() {
	c.add(1)
	time.Sleep(time.Millisecond)
	c.add(-1)
}

func (c *crowd) add(count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now += count
	c.most = max(c.most, c.now)
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestALockHasOneHolder(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		replicas := []*store.Store{open(), open()}
		var inside crowd
		var group errgroup.Group
		for i := range 20 {
			group.Go(func() error { return replicas[i%2].Lock(t.Context(), "x", func() error { inside.visit(); return nil }) })
		}
		check(t, group.Wait())
		if inside.most != 1 {
			t.Errorf("%d held it at once", inside.most)
		}
		check(t, replicas[0].Lock(t.Context(), "x", func() error {
			for _, s := range replicas {
				if err := s.Lock(briefly(t), "x", func() error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("a second holder got %v", err)
				}
			}
			return replicas[1].Lock(t.Context(), "y", func() error { return nil })
		}))
	})
}

func TestSlotsLimitTheirHolders(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		const limit = 3
		replicas := []*store.Store{open()}
		if replicas[0].Shared() {
			replicas = append(replicas, open(), open())
		}
		var inside crowd
		var group errgroup.Group
		for i := range 100 {
			group.Go(func() error {
				release, err := replicas[i%len(replicas)].TakeSlot(t.Context(), "account", limit)
				if err == nil {
					inside.visit()
					release()
					release()
				}
				return err
			})
		}
		check(t, group.Wait())
		if inside.most > limit {
			t.Errorf("%d held a slot at once", inside.most)
		}
		for range limit {
			_, err := replicas[0].TakeSlot(t.Context(), "account", limit)
			check(t, err)
		}
		last := replicas[len(replicas)-1]
		if _, err := last.TakeSlot(briefly(t), "account", limit); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("one too many got %v", err)
		}
		if last.Shared() {
			replicas[0].Close() // to the server, this is a killed process
			_, err := last.TakeSlot(t.Context(), "account", limit)
			check(t, err)
		}
	})
}
