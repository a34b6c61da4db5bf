package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Blob is stored bytes under a name such as "recipes/close.yaml": a private
// file of the data folder, or a row of the shared database. Blobs may be used
// inside [Store.Update], though a file is no part of its transaction.
type Blob struct {
	Name     string
	Size     int64
	Modified time.Time
}

func blobSchema() Schema {
	return Schema{Database: blobPool, Owner: "blobs", Migrations: []string{
		`CREATE TABLE blobs (name TEXT PRIMARY KEY, modified INTEGER NOT NULL, content BLOB NOT NULL)`,
	}}
}

// largestBlob keeps clear of the gigabyte that PostgreSQL takes in one message.
const largestBlob = 1000 << 20

func (s *Store) blobPath(name string) (string, error) {
	local, err := filepath.Localize(name)
	if err != nil || name == "." {
		return "", fmt.Errorf("%q cannot be the name of something stored", name)
	}
	return s.Path(local), nil
}

// Locate says where a blob is, for a person: in a folder, its path.
func (s *Store) Locate(name string) string {
	if s.placeHidden.Load() {
		return "the gateway's " + name
	}
	if s.Shared() {
		return name + " in " + s.postgres.name
	}
	return s.Path(filepath.FromSlash(name))
}

// ReadBlob returns a blob's content. For one that is absent, the error is [fs.ErrNotExist].
func (s *Store) ReadBlob(ctx context.Context, name string) ([]byte, error) {
	file, err := s.blobPath(name)
	if err != nil {
		return nil, err
	}
	if !s.Shared() {
		content, err := os.ReadFile(file)
		return content, s.shown(err)
	}
	db, err := s.Open(ctx, blobSchema())
	if err != nil {
		return nil, err
	}
	var content []byte
	err = db.QueryRowContext(ctx, `SELECT content FROM blobs WHERE name = ?`, name).Scan(&content)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, &fs.PathError{Op: "read", Path: s.Locate(name), Err: fs.ErrNotExist}
	}
	return content, s.Explain(blobPool, err)
}

// WriteBlob makes or replaces a blob in one step. A reader sees the old content or the new, never a part.
func (s *Store) WriteBlob(ctx context.Context, name string, content []byte) error {
	return s.WriteBlobIn(ctx, nil, name, writing(content))
}

// WriteBlobIn is [Store.WriteBlob] for content that write produces, and which a
// folder never holds in memory. In a shared store it is part of tx, unless that is nil.
func (s *Store) WriteBlobIn(ctx context.Context, tx *sql.Tx, name string, write func(io.Writer) error) error {
	file, err := s.blobPath(name)
	if err != nil {
		return err
	}
	if !s.Shared() {
		return s.shown(replaceFile(file, write))
	}
	content := bytes.NewBuffer([]byte{}) // nil would be NULL
	if err := write(content); err != nil {
		return err
	}
	if content.Len() > largestBlob {
		return fmt.Errorf("%s has %d MiB, and the database keeps at most %d; ask for less at a time", name, content.Len()>>20, largestBlob>>20)
	}
	return s.changeBlobs(ctx, tx, `INSERT INTO blobs VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE SET modified = excluded.modified, content = excluded.content`,
		name, time.Now().UnixMilli(), content.Bytes())
}

// RemoveBlob removes a blob. That it is absent is no error.
func (s *Store) RemoveBlob(ctx context.Context, name string) error {
	return s.RemoveBlobIn(ctx, nil, name)
}

// RemoveBlobIn is [Store.RemoveBlob]. In a shared store it is part of tx, unless that is nil.
func (s *Store) RemoveBlobIn(ctx context.Context, tx *sql.Tx, name string) error {
	file, err := s.blobPath(name)
	if err != nil {
		return err
	}
	if s.Shared() {
		return s.changeBlobs(ctx, tx, `DELETE FROM blobs WHERE name = ?`, name)
	}
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return s.shown(err)
	}
	return nil
}

func (s *Store) changeBlobs(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	db, err := s.Open(ctx, blobSchema())
	if err != nil {
		return err
	}
	if tx != nil {
		_, err = tx.ExecContext(ctx, statement, args...)
	} else {
		_, err = db.ExecContext(ctx, statement, args...)
	}
	return s.Explain(blobPool, err)
}

// ListBlobs returns the blobs whose names begin with prefix, at any depth, sorted by name.
func (s *Store) ListBlobs(ctx context.Context, prefix string) ([]Blob, error) {
	if _, err := s.blobPath(prefix + "x"); err != nil {
		return nil, err
	}
	if !s.Shared() {
		blobs, err := s.listFiles(path.Dir(prefix+"x"), prefix)
		slices.SortFunc(blobs, func(a, b Blob) int { return strings.Compare(a.Name, b.Name) })
		return blobs, s.shown(err)
	}
	db, err := s.Open(ctx, blobSchema())
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT name, length(content), modified FROM blobs WHERE name >= ? AND name < ? ORDER BY name`, prefix, prefix+"\U0010FFFF")
	if err != nil {
		return nil, s.Explain(blobPool, err)
	}
	defer rows.Close()
	var blobs []Blob
	for rows.Next() {
		var blob Blob
		var modified int64
		if err := rows.Scan(&blob.Name, &blob.Size, &modified); err != nil {
			return nil, err
		}
		blob.Modified = time.UnixMilli(modified)
		blobs = append(blobs, blob)
	}
	return blobs, rows.Err()
}

// listFiles leaves out locks, and the drafts of [WriteFile].
func (s *Store) listFiles(dir, prefix string) (blobs []Blob, err error) {
	entries, err := os.ReadDir(s.Path(filepath.FromSlash(dir)))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !strings.HasPrefix(name, prefix) || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, ".lock") {
			continue
		}
		if entry.IsDir() {
			inside, insideErr := s.listFiles(name, prefix)
			blobs, err = append(blobs, inside...), errors.Join(err, insideErr)
		} else if info, err := entry.Info(); err == nil { // otherwise it has just been removed
			blobs = append(blobs, Blob{Name: name, Size: info.Size(), Modified: info.ModTime()})
		}
	}
	return blobs, err
}
