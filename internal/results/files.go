package results

import (
	"bufio"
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

// writeFile streams a new private file. Nobody reads it until the index says that it is saved.
func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, store.FileMode)
	if err != nil {
		return err
	}
	const bufferSize = 16 << 10
	out := bufio.NewWriterSize(file, bufferSize)
	return errors.Join(write(out), out.Flush(), file.Close())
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

// readPayload returns what one call gave, without any pages that it joined.
func (s *Store) readPayload(id string) (string, error) {
	payload, err := readFile(s.path(id + jsonFile))
	if errors.Is(err, os.ErrNotExist) {
		return readFile(s.path(id + textFile))
	}
	return payload, err
}

func (s *Store) removeFiles(id string) error {
	for _, ending := range []string{jsonFile, textFile, tableFile, pagesFile} {
		if err := os.Remove(s.path(id + ending)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}
