package store

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Error is a fault of the data folder or the shared database, with the way out.
type Error struct {
	Path   string
	Cause  error
	Remedy string
	// hidden is set after [Store.HidePlace].
	hidden bool
}

func (e *Error) Error() string {
	switch {
	case !e.hidden:
		return e.whole()
	case IsDown(e.Cause): // its cause may name a host or a user
		return fmt.Sprintf("cannot use the gateway's database: %v; try again shortly", ErrDown)
	}
	cause := e.Cause
	if fault, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = fault.Err
	}
	return fmt.Sprintf("cannot use the gateway's database: %v; its admin should %s", cause, e.Remedy)
}

// LogValue hides nothing, since the log is the admin's.
func (e *Error) LogValue() slog.Value { return slog.StringValue(e.whole()) }

func (e *Error) whole() string {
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
	return &Error{Path: s.Path(string(name)), Cause: err, Remedy: remedy, hidden: s.placeHidden.Load()}
}

// HidePlace keeps the data folder's path and the database's address out of later errors and of
// [Store.Locate]. It is for a gateway whose callers are on other machines, and get to read them.
func (s *Store) HidePlace() { s.placeHidden.Store(true) }

// shown takes the folder out of a file's error, if that is hidden.
func (s *Store) shown(err error) error {
	if !s.placeHidden.Load() {
		return err
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: fault.Op, Path: filepath.Base(fault.Path), Err: fault.Err}
	}
	if fault, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: fault.Op, Path: filepath.Base(fault.New), Err: fault.Err}
	}
	return err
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
