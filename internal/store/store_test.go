package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

var (
	first  = Schema{Database: State, Owner: "notes", Migrations: []string{`CREATE TABLE notes (text TEXT)`}}
	second = Schema{Database: State, Owner: "notes", Migrations: append(first.Migrations[:1:1], `ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody'`)}
)

// use opens the folder afresh, as another process would, and runs one statement.
func use(t *testing.T, dir string, schema Schema, statement string, into ...any) error {
	s := New(dir)
	defer s.Close()
	return s.Update(t.Context(), schema, func(tx *sql.Tx) error {
		if into != nil {
			return tx.QueryRow(statement).Scan(into...)
		}
		_, err := tx.Exec(statement)
		return err
	})
}

func TestManyCanCreateTheFolderAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "50% of a?name #1")
	var writers errgroup.Group
	for range 16 {
		writers.Go(func() error { return use(t, dir, first, `INSERT INTO notes VALUES ('x')`) })
	}
	var count int
	if err := errors.Join(writers.Wait(), use(t, dir, first, `SELECT count(*) FROM notes`, &count)); err != nil || count != 16 {
		t.Fatalf("%d rows, %v", count, err)
	}
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), "*", "*"))
	for _, path := range append(files, dir) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
}

func TestAMigrationKeepsRowsAndAnOlderReleaseLeavesThemAlone(t *testing.T) {
	dir := t.TempDir()
	var row string
	err := errors.Join(use(t, dir, first, `INSERT INTO notes VALUES ('kept')`), use(t, dir, second, `SELECT text || author FROM notes`, &row))
	if err != nil || row != "keptnobody" {
		t.Fatalf("got %q, %v", row, err)
	}
	if err := use(t, dir, first, `DELETE FROM notes`); !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), "upgrade nsx") {
		t.Errorf("the older release gets %v", err)
	}
	if err := use(t, dir, second, `SELECT text FROM notes`, &row); err != nil {
		t.Error(err)
	}
}

func TestACorruptFileIsNamedAndKept(t *testing.T) {
	dir := t.TempDir()
	path, junk := filepath.Join(dir, string(State)), strings.Repeat("not a database ", 100)
	if err := WriteFile(path, []byte(junk)); err != nil {
		t.Fatal(err)
	}
	if err := use(t, dir, first, `SELECT 1`); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "move it aside") {
		t.Errorf("got %v", err)
	}
	if data, _ := os.ReadFile(path); string(data) != junk {
		t.Error("the file was changed")
	}
}

func TestALockedFileGivesUpWithTheWayOut(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	holder := New(dir)
	defer holder.Close()
	err := holder.Update(t.Context(), first, func(*sql.Tx) error { return use(t, dir, first, `SELECT 1`) })
	if err == nil || !strings.Contains(err.Error(), "close the program that holds it") {
		t.Errorf("got %v", err)
	}
}
