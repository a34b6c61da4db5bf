package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Everything in the data folder is private to its owner.
const (
	FileMode os.FileMode = 0o600
	DirMode  os.FileMode = 0o700
)

// WriteFile replaces a private file in one step, making its folder if need be.
// A reader sees the old content or the new, never a part.
func WriteFile(path string, data []byte) error { return replaceFile(path, writing(data)) }

func writing(data []byte) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	}
}

func replaceFile(path string, write func(io.Writer) error) error {
	draft, err := createTemp(path)
	if err != nil {
		return err
	}
	if err = errors.Join(write(draft), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		os.Remove(draft.Name())
	}
	return err
}

func createTemp(path string) (*os.File, error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(filepath.Clean(dir), DirMode); err != nil {
		return nil, err
	}
	return os.CreateTemp(filepath.Clean(dir), "."+name+".*")
}
