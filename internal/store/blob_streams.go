package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// CreateBlobIn is [Store.WriteBlobIn] for a blob that nobody reads until this returns.
// A folder then needs no draft, which a process that died would leave under an unknown name.
func (s *Store) CreateBlobIn(ctx context.Context, tx *sql.Tx, name string, write func(io.Writer) error) error {
	path, err := s.blobPath(name)
	if err != nil || s.Shared() {
		return s.WriteBlobIn(ctx, tx, name, write)
	}
	// O_NONBLOCK means nothing for a plain file. Without it, package os sets and clears it in four system calls.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flags, FileMode)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), DirMode); err == nil {
			file, err = os.OpenFile(path, flags, FileMode)
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// StreamBlob is [Store.ReadBlob] for content that a folder need not hold in memory.
func (s *Store) StreamBlob(ctx context.Context, name string, read func(content io.Reader, size int) error) error {
	path, err := s.blobPath(name)
	if err != nil {
		return err
	}
	if s.Shared() {
		content, err := s.ReadBlob(ctx, name)
		if err != nil {
			return err
		}
		return read(bytes.NewReader(content), len(content))
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return read(file, int(info.Size()))
}
