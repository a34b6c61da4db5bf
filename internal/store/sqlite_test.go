package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWarmingBeginsTheLogAndClosingEmptiesIt(t *testing.T) {
	dir := t.TempDir()
	if err := use(t, dir, first, `INSERT INTO notes VALUES ('x')`); err != nil {
		t.Fatal(err)
	}
	s := New(dir)
	if err := s.Warm(t.Context(), first); err != nil {
		t.Fatal(err)
	}
	if log, err := os.Stat(s.Path(string(State) + "-wal")); err != nil || log.Size() == 0 {
		t.Errorf("the write-ahead log was not begun: %v", err)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if log, err := os.Stat(s.Path(string(State) + "-wal")); err != nil || log.Size() != 0 {
		t.Errorf("want an empty write-ahead log, got %v, %v", log, err)
	}
}

func TestAClosedDatabaseIsWholeWithoutTheFilesBesideIt(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	add := func() {
		if err := use(t, dir, first, `INSERT INTO notes VALUES ('x')`); err != nil {
			t.Fatal(err)
		}
	}
	copyAlone := func(from, to string) {
		content, err := os.ReadFile(filepath.Join(from, string(State)))
		if err = errors.Join(err, WriteFile(filepath.Join(to, string(State)), content)); err != nil {
			t.Fatal(err)
		}
		var count int
		if err := use(t, to, first, `SELECT count(*) FROM notes`, &count); err != nil || count != 2 {
			t.Errorf("the copy has %d notes of 2: %v", count, err)
		}
	}
	add()
	add()
	copyAlone(dir, elsewhere)
	add()
	copyAlone(elsewhere, dir) // a backup, put back beside the files of a later state
}

func TestWarmingGivesWayButLaterChangesWait(t *testing.T) {
	dir := t.TempDir()
	writer, s := New(dir), New(dir)
	defer writer.Close()
	defer s.Close()
	var warmErr error
	err := writer.Update(t.Context(), first, func(*sql.Tx) error {
		warmErr = s.Warm(t.Context(), first)
		return nil
	})
	if err != nil || warmErr == nil {
		t.Fatalf("the writer got %v, and warming beside it %v", err, warmErr)
	}
	var patience int
	err = s.Update(t.Context(), first, func(tx *sql.Tx) error { return tx.QueryRow(`PRAGMA busy_timeout`).Scan(&patience) })
	if err != nil || patience != busyTimeoutMillis {
		t.Errorf("a change now waits %d ms: %v", patience, err)
	}
}
