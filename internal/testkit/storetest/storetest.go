// Package storetest runs a test on both kinds of store.
package storetest

import (
	"crypto/rand"
	"os"
	"testing"

	"nsx/internal/store"
	"nsx/internal/testkit"
)

// Each runs a test on a folder, and again on PostgreSQL. Every call of open
// gives another handle on the same state, as another process or replica has.
func Each(t *testing.T, test func(t *testing.T, open func() *store.Store)) {
	t.Run("folder", func(t *testing.T) {
		dir := t.TempDir()
		test(t, func() *store.Store { return closing(t, store.New(dir)) })
	})
	t.Run("postgres", func(t *testing.T) {
		url := testkit.Database(t)
		test(t, func() *store.Store { return At(t, url) })
	})
}

// At returns a replica's store in the database at a URL, with a data folder of its own.
func At(t testing.TB, url string) *store.Store {
	t.Helper()
	s, err := store.NewShared(t.TempDir(), url)
	if err != nil {
		t.Fatal(err)
	}
	return closing(t, s)
}

// AllOnPostgres reports whether NSX_TEST_STORE=postgres asks that tests which use a folder use PostgreSQL.
func AllOnPostgres() bool { return os.Getenv("NSX_TEST_STORE") == "postgres" }

// New returns an empty store: a folder, unless [AllOnPostgres].
func New(t testing.TB) *store.Store {
	t.Helper()
	if AllOnPostgres() {
		return At(t, testkit.Database(t))
	}
	return closing(t, store.New(t.TempDir()))
}

func closing(t testing.TB, s *store.Store) *store.Store {
	t.Cleanup(func() { s.Close() })
	return s
}

// LongText returns a name that no B-tree of PostgreSQL holds, even compressed.
func LongText() (text string) {
	for len(text) < 8000 {
		text += rand.Text()
	}
	return text
}
