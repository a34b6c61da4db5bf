package results

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strings"

	"nsx/internal/store"
)

// The files of a result are its id with one of these endings.
const (
	jsonFile  = ".json"
	textFile  = ".txt"
	tableFile = ".table"
	pagesFile = ".pages.jsonl"
)

func (s *Store) path(name string) string { return s.store.Path("results", name) }

func payloadEnding(payload string) string {
	if text := strings.TrimSpace(payload); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return jsonFile
	}
	return textFile
}

// writeFile streams a new private file, and hashes it on the way. Nobody reads it until the index says that it is saved.
func writeFile(path string, write func(io.Writer) error) (hash string, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, store.FileMode)
	if err != nil {
		return "", err
	}
	const bufferSize = 64 << 10
	hasher := sha256.New()
	// Without its WriteString, a large text passes through the buffer and is never copied whole.
	both := struct{ io.Writer }{io.MultiWriter(file, hasher)}
	out := bufio.NewWriterSize(both, bufferSize)
	err = errors.Join(write(out), out.Flush(), file.Close())
	return hex.EncodeToString(hasher.Sum(nil)), err
}

// readFile reads straight into a string, which spares a large file a copy.
func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	_, err = io.Copy(&text, file)
	return text.String(), err
}

// readUnchanged returns a file if it has the hash that it was saved with, or was saved with none.
func (s *Store) readUnchanged(name, hash string) (string, error) {
	text, err := readFile(s.path(name))
	if err != nil || hash == "" {
		return text, err
	}
	if got, _ := hashOf(strings.NewReader(text)); got != hash { // a string can always be read
		return "", changed(name)
	}
	return text, nil
}

// readPayload returns what one call gave, without any pages that it joined.
func (s *Store) readPayload(result Result) (string, error) {
	return s.readUnchanged(s.payloadName(result.ID), result.Hashes.Payload)
}

func (s *Store) payloadName(id string) string {
	if _, err := os.Stat(s.path(id + textFile)); err == nil {
		return id + textFile
	}
	return id + jsonFile
}

func (s *Store) removeFiles(id string) error {
	for _, ending := range []string{jsonFile, textFile, tableFile, pagesFile} {
		if err := os.Remove(s.path(id + ending)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}
