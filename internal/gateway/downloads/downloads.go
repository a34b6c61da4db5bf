// Package downloads keeps the files that signed-in people fetch from the
// gateway's pages. Each is its caller's alone, under the role that made it, and
// expires as their results do.
package downloads

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/store"
)

// MaxBytes is the largest file. A download holds it in memory.
const MaxBytes = 64 << 20

var schema = store.Schema{Database: store.State, Owner: "downloads", Migrations: []string{`
	CREATE TABLE downloads (
		id        TEXT PRIMARY KEY,
		caller    TEXT NOT NULL,
		role      TEXT NOT NULL,
		role_name TEXT NOT NULL,
		connector TEXT NOT NULL,
		name      TEXT NOT NULL,
		size      INTEGER NOT NULL,
		made      INTEGER NOT NULL
	);
	CREATE INDEX downloads_by_caller ON downloads (caller, made)`,
}}

// File is a file that waits for its owner.
type File struct {
	ID, Name      string
	Size          int64
	Made, Expires time.Time
	// Role is the one that it was made under, and RoleName how people know that.
	Role, RoleName string
}

// Path returns where the gateway's pages offer the file.
func (f File) Path() string { return "/files/" + f.ID }

func (f File) blob() string { return "downloads/" + f.ID }

// MediaType returns the type of a file that an operation made. It is never one that a browser would run.
func MediaType(name string) string {
	switch path.Ext(name) {
	case ".xlsx":
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case ".csv":
		return "text/csv"
	}
	return "application/octet-stream"
}

// ErrNotFound means that the caller has no such file: it has expired, or is another's.
var ErrNotFound = errors.New("there is no such file")

// Store is the files of all callers.
type Store struct{ Guard *guard.Guard }

// Save keeps a file for whoever made a call.
func (s Store) Save(ctx context.Context, call guard.Call, name string, content []byte) (File, error) {
	if len(content) > MaxBytes {
		return File{}, fmt.Errorf("the file has %s, and a download may have %s; filter the result or keep fewer columns first",
			humanize.IBytes(uint64(len(content))), humanize.IBytes(MaxBytes))
	}
	settings, err := s.Guard.Settings(call)
	if err != nil {
		return File{}, err
	}
	file := File{ID: "f_" + strings.ToLower(rand.Text()[:16]), Name: name, Size: int64(len(content)), Made: time.Now().UTC()}
	file.Role, file.RoleName = call.Role, call.Person.RoleName
	file.Expires = expiry(settings, call.Connector, file.Made)
	return file, s.Guard.Store().Update(ctx, schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO downloads (id, caller, role, role_name, connector, name, size, made) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			file.ID, call.Caller, file.Role, file.RoleName, call.Connector, name, file.Size, file.Made.UnixMilli())
		if err != nil {
			return err
		}
		return s.Guard.Store().WriteBlobIn(ctx, tx, file.blob(), func(out io.Writer) error {
			_, err := out.Write(content)
			return err
		})
	})
}

func expiry(settings *config.File, connector string, made time.Time) time.Time {
	return made.AddDate(0, 0, settings.For(connector).RetentionDays)
}

// List returns up to most of a caller's files, newest first.
func (s Store) List(ctx context.Context, caller string, most int) ([]File, error) {
	live, _, err := s.query(ctx, `WHERE caller = ? ORDER BY made DESC LIMIT ?`, caller, most)
	return live, err
}

// Find returns one of a caller's files, or [ErrNotFound].
func (s Store) Find(ctx context.Context, caller, id string) (File, error) {
	live, _, err := s.query(ctx, `WHERE caller = ? AND id = ?`, caller, id)
	if err != nil {
		return File{}, err
	}
	if len(live) == 0 {
		return File{}, ErrNotFound
	}
	return live[0], nil
}

// ErrOtherRole means that a file is the caller's, but holds what another of their roles has read.
var ErrOtherRole = errors.New("the file was made under another role")

// Content returns the bytes of a file that [Store.Find] gave, to its owner under a role.
func (s Store) Content(ctx context.Context, file File, role string) ([]byte, error) {
	if file.Role != role {
		return nil, ErrOtherRole
	}
	content, err := s.Guard.Store().ReadBlob(ctx, file.blob())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	return content, err
}

// Sweep deletes the files that have expired.
func (s Store) Sweep(ctx context.Context) error {
	_, expired, err := s.query(ctx, ``)
	if err != nil || len(expired) == 0 {
		return err
	}
	return s.Guard.Store().Update(ctx, schema, func(tx *sql.Tx) error {
		for _, file := range expired {
			if err := s.Guard.Store().RemoveBlobIn(ctx, tx, file.blob()); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `DELETE FROM downloads WHERE id = ?`, file.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// query goes by today's settings, so that a shorter retention applies to older files too.
func (s Store) query(ctx context.Context, clauses string, args ...any) (live, expired []File, err error) {
	settings, err := s.Guard.Settings(guard.Call{})
	if err != nil {
		return nil, nil, err
	}
	db, err := s.Guard.Store().Open(ctx, schema)
	if err != nil {
		return nil, nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT id, role, role_name, connector, name, size, made FROM downloads `+clauses, args...)
	if err != nil {
		return nil, nil, s.Guard.Store().Explain(store.State, err)
	}
	defer rows.Close()
	for rows.Next() {
		var file File
		var connector string
		var made int64
		if err := rows.Scan(&file.ID, &file.Role, &file.RoleName, &connector, &file.Name, &file.Size, &made); err != nil {
			return nil, nil, err
		}
		file.Made = time.UnixMilli(made).UTC()
		file.Expires = expiry(settings, connector, file.Made)
		if time.Now().Before(file.Expires) {
			live = append(live, file)
		} else {
			expired = append(expired, file)
		}
	}
	return live, expired, s.Guard.Store().Explain(store.State, rows.Err())
}
