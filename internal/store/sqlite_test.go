package store

import (
	"database/sql"
	"errors"
	"os"
	"testing"
)

func TestWarmingBeginsTheLogAndLeavesOneFile(t *testing.T) {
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
	if files, err := os.ReadDir(dir); err != nil || len(files) != 1 {
		t.Errorf("want the database alone, got %v, %v", files, err)
	}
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

func TestConnectingCreatesNothing(t *testing.T) {
	s := New(t.TempDir())
	if err := errors.Join(s.Connect(t.Context(), State), s.Close()); err != nil || s.Exists(State) {
		t.Errorf("it exists: %v, %v", s.Exists(State), err)
	}
}
