package op

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"nsx/internal/table"
)

// Inputs are the files that an operation has read, by the names that it was given.
type Inputs struct {
	Files map[string][]byte
	// IsClosed is set if no other file may be read.
	IsClosed bool
}

// ReadFile returns a file that the request names. A command may name any, or "-"
// for standard input. A tool may name only one inside [Env.ImportDir].
func (e *Env) ReadFile(name string, limit int) ([]byte, error) {
	if e.Inputs == nil {
		return e.readFile(name, limit)
	}
	if data, isKept := e.Inputs.Files[name]; isKept {
		return data, nil
	}
	if e.Inputs.IsClosed {
		return nil, errors.New("the file is not among those that were kept")
	}
	data, err := e.readFile(name, limit)
	if err == nil {
		e.Inputs.Files[name] = data
	}
	return data, err
}

func (e *Env) readFile(name string, limit int) ([]byte, error) {
	switch {
	case e.Shell != nil:
		data, err := e.Shell.Read(name, limit)
		if err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		}
		return data, nil
	case e.UploadURL != "":
		return nil, fmt.Errorf("the gateway cannot see the user's files; ask them to upload it at %s and to tell you the result's id, or pass the file's text", e.UploadURL)
	case e.ImportDir == "":
		return nil, errors.New("no folder is open to this caller; pass the file's text instead, or a user who runs the gateway can name a folder for their own files with --import-dir")
	}
	root, err := os.OpenRoot(e.ImportDir)
	if err != nil {
		return nil, fmt.Errorf("%w; the user can check the gateway's --import-dir", err)
	}
	defer root.Close()
	if inside, err := filepath.Rel(e.ImportDir, name); err == nil && filepath.IsAbs(name) {
		name = inside
	}
	// The root refuses what leads out of it, and the folder may hold nsx's own data.
	info, err := root.Stat(name)
	if err != nil || !info.Mode().IsRegular() || e.Guard.Store().CheckUserFile(e.ImportDir+string(filepath.Separator)+name) != nil {
		const width = 100
		return nil, fmt.Errorf("%s is not a file of the user's in %s, %s", table.Quote(name, width), e.ImportDir, contents(root))
	}
	if info.Size() > int64(limit) {
		return nil, ErrTooLarge
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)+1))
}

// contents names a folder's files for a caller who has no other way to list them.
func contents(root *os.Root) string {
	const listed = 20
	entries, _ := fs.ReadDir(root.FS(), ".") // a folder that cannot be listed shows as empty
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && entry.Name()[0] != '.' {
			names = append(names, entry.Name())
		}
	}
	if names == nil {
		return "which has no files"
	}
	return "which has " + table.List(names, listed)
}
