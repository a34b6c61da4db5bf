// Package evidence keeps a run of a recipe as one zip file, and checks such a
// bundle offline: by the hashes in its audit events, and by running the recipe
// again on the payloads that it holds. It knows no app.
package evidence

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
	"nsx/internal/table"
)

// The files of a bundle. The seal is the run's audit event, which has the hash of every other.
const (
	workbookFile = "workbook.xlsx"
	recipeFile   = "recipe.yaml"
	runFile      = "run.json"
	listsFile    = "lists.json"
	settingsFile = "settings.toml"
	eventsFile   = "events.jsonl"
	sealFile     = "seal.json"
)

func payloadFile(id string) string { return "payloads/" + id + ".json" }
func tableFile(id string) string   { return "tables/" + id + ".table" }

// A bundle is held in memory, so these bound what it unpacks to.
const (
	MaxBytes = 512 << 20
	maxFiles = 20_000
)

// ErrTooLarge is the refusal of a bundle past its limits.
var ErrTooLarge = errors.New("a bundle holds at most 512 MiB unpacked, in 20,000 files")

// nameWidth is the most of a name from a bundle that a message repeats.
const nameWidth = 80

// bundle has each file by its name. A name is only ever a key, and never a path on this machine.
type bundle map[string][]byte

func (b bundle) names() []string { return slices.Sorted(maps.Keys(b)) }

func (b bundle) hashes() (files []audit.File) {
	for _, name := range b.names() {
		files = append(files, audit.FileOf(name, b[name]))
	}
	return files
}

func (b bundle) file(name string) ([]byte, error) {
	data, isThere := b[name]
	if !isThere {
		return nil, fmt.Errorf("%s is missing", table.Cell(name, nameWidth))
	}
	return data, nil
}

func (b bundle) putJSON(name string, value any) error {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true), jsontext.WithIndent("  "))
	b[name] = append(data, '\n')
	return err
}

func (b bundle) readJSON(name string, value any) error {
	data, err := b.file(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value, jsontext.AllowInvalidUTF8(true)); err != nil {
		return fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return nil
}

func (b bundle) pack(made time.Time) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	size := 0
	for _, name := range b.names() {
		size += len(b[name])
		if size > MaxBytes || len(b) > maxFiles {
			return nil, ErrTooLarge
		}
		out, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: made})
		if err != nil {
			return nil, err
		}
		if _, err := out.Write(b[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// unpack goes by the sizes that the archive states, since the reader fails on a file that is longer.
func unpack(packed []byte) (bundle, error) {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	var size uint64
	for _, file := range archive.File {
		size += min(file.UncompressedSize64, MaxBytes+1)
	}
	if size > MaxBytes || len(archive.File) > maxFiles {
		return nil, ErrTooLarge
	}
	b := bundle{}
	for _, file := range archive.File {
		if file.FileInfo().IsDir() && file.UncompressedSize64 == 0 {
			continue
		}
		if _, isTaken := b[file.Name]; isTaken {
			return nil, fmt.Errorf("it has two files called %s", table.Quote(file.Name, nameWidth))
		}
		if b[file.Name], err = readAll(file); err != nil {
			return nil, fmt.Errorf("%s: %w", table.Cell(file.Name, nameWidth), err)
		}
	}
	return b, nil
}

func readAll(file *zip.File) ([]byte, error) {
	from, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer from.Close()
	return io.ReadAll(from)
}
