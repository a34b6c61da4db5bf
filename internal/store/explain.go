package store

import (
	"errors"
	"fmt"
	"io/fs"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Error is a fault of the data folder or the shared database, with the way out.
type Error struct {
	Path   string
	Cause  error
	Remedy string
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot use %s: %v; %s", e.Path, e.Cause, e.Remedy)
}

func (e *Error) Unwrap() error { return e.Cause }

// Explain adds the place and the next step to a fault of the disk or of the database.
// It returns any other error, and nil, as they are.
func (s *Store) Explain(name Database, err error) error {
	if _, explained := errors.AsType[*Error](err); explained {
		return err
	}
	if s.Shared() {
		return s.postgres.explain(err)
	}
	remedy := remedyFor(err)
	if remedy == "" {
		return err
	}
	return &Error{Path: s.Path(string(name)), Cause: err, Remedy: remedy}
}

func remedyFor(err error) string {
	const checkFolder = "check that the folder can be written and the disk has room, or set NSX_DATA_DIR to another folder"
	const restore = "restore it from a backup, or move it aside and nsx starts a new one"
	if errors.Is(err, ErrDamaged) {
		return restore
	}
	if errors.Is(err, ErrNewer) {
		return "upgrade nsx; the file was left as it is"
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return checkFolder
	}
	fault, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return ""
	}
	const primaryCode = 0xff
	switch fault.Code() & primaryCode {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return "close the program that holds it open, then try again"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return restore
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PERM:
		return checkFolder
	}
	return ""
}
