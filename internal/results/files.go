package results

import (
	"bufio"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
)

// The files of a result are its id with one of these endings.
const (
	jsonFile      = ".json"
	textFile      = ".txt"
	tableFile     = ".table"
	pagesFile     = ".pages.jsonl"
	asWrittenFile = ".written"
)

const folder = "results"

func blobName(name string) string { return folder + "/" + name }

// showsFiles reports whether the caller can open the files. A person who has signed in is on another machine.
func (s *Store) showsFiles() bool { return s.Role == "" && !s.store.Shared() }

// shownFile returns [Result.File].
func (s *Store) shownFile(result Result) string {
	if result.isDeferred() {
		return s.shownPath(runFile(result.run))
	}
	return s.shownPath(result.fileName)
}

// shownPath returns the path of a file, or "" if the caller cannot open it.
func (s *Store) shownPath(name string) string {
	if name == "" || !s.showsFiles() {
		return ""
	}
	return s.store.Locate(blobName(name))
}

// fileError names a file without its folder, which a caller on another machine is not told.
type fileError struct {
	name  string
	cause error
}

func (e fileError) Unwrap() error { return e.cause }

func (e fileError) Error() string {
	if errors.Is(e.cause, fs.ErrNotExist) {
		return "its file " + e.name + " is missing"
	}
	return "its file " + e.name + ": " + e.cause.Error()
}

func missing(name string) error { return fileError{name: name, cause: fs.ErrNotExist} }

func (s *Store) faultOf(name string, err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok && (!s.showsFiles() || errors.Is(err, fs.ErrNotExist)) {
		return fileError{name: name, cause: fault.Err}
	}
	return err
}

func payloadEnding(payload string) string {
	if text := strings.TrimSpace(payload); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return jsonFile
	}
	return textFile
}

// writeFile streams a new file, and hashes it on the way. Nobody reads it until the index says that it is saved.
func (s *Store) writeFile(ctx context.Context, tx *sql.Tx, name string, write func(io.Writer) error) (hash string, err error) {
	hasher := sha256.New()
	err = s.store.CreateBlobIn(ctx, tx, blobName(name), func(file io.Writer) error {
		out := takeBuffer(io.MultiWriter(file, hasher))
		defer buffers.Put(out)
		return errors.Join(write(out), out.Flush())
	})
	return hex.EncodeToString(hasher.Sum(nil)), s.faultOf(name, err)
}

// buffers spare a gateway a new one for each file of each call.
var buffers sync.Pool

func takeBuffer(to io.Writer) *bufio.Writer {
	const size = 64 << 10
	out, ok := buffers.Get().(*bufio.Writer)
	if !ok {
		out = bufio.NewWriterSize(nil, size)
	}
	// Without its WriteString, a large text passes through the buffer and is never copied whole.
	out.Reset(struct{ io.Writer }{to})
	return out
}

// readFile reads straight into a string, which spares a large file a copy.
func (s *Store) readFile(ctx context.Context, name string) (string, error) {
	var text strings.Builder
	err := s.store.StreamBlob(ctx, blobName(name), func(content io.Reader, size int) error {
		text.Grow(size)
		_, err := io.Copy(&text, content)
		return err
	})
	return text.String(), s.faultOf(name, err)
}

func (s *Store) hashFile(ctx context.Context, name string) (hash string, err error) {
	err = s.store.StreamBlob(ctx, blobName(name), func(content io.Reader, _ int) (err error) {
		hash, err = hashOf(content)
		return err
	})
	return hash, s.faultOf(name, err)
}

// readUnchanged returns a file if it has the hash that it was saved with, or was saved with none.
func (s *Store) readUnchanged(ctx context.Context, name, hash string) (string, error) {
	text, err := s.readFile(ctx, name)
	if err != nil || hash == "" {
		return text, err
	}
	if got, _ := hashOf(strings.NewReader(text)); got != hash { // a string can always be read
		return "", changed(name)
	}
	return text, nil
}

// readPayload returns what one call gave, without any pages that it joined.
func (s *Store) readPayload(ctx context.Context, result Result) (payload string, err error) {
	err = withPayloadName(result, func(name string) (err error) {
		payload, err = s.readUnchanged(ctx, name, result.Hashes.Payload)
		return err
	})
	return payload, err
}

// withPayloadName calls use with the name of a result's own payload. The index does not say how a joined page's ends.
func withPayloadName(result Result, use func(name string) error) error {
	if result.Pages < 2 {
		return use(result.fileName)
	}
	err := use(result.ID + jsonFile)
	if errors.Is(err, fs.ErrNotExist) {
		if asText := use(result.ID + textFile); !errors.Is(asText, fs.ErrNotExist) {
			return asText
		}
	}
	return err
}

func (s *Store) removeFiles(ctx context.Context, tx *sql.Tx, id string) error {
	for _, ending := range []string{jsonFile, textFile, tableFile, pagesFile, asWrittenFile} {
		if err := s.store.RemoveBlobIn(ctx, tx, blobName(id+ending)); err != nil {
			return s.faultOf(id+ending, err)
		}
	}
	if s.store.Shared() {
		return nil
	}
	return s.faultOf(runFile(id), s.store.RemoveBlob(ctx, blobName(runFile(id))))
}
