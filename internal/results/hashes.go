package results

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// Hashes are the SHA-256 of a result's files as they were written. A result of release 0.1.0 has none.
type Hashes struct {
	Payload string `json:"payload,omitzero"`
	Table   string `json:"table,omitzero"`
	// Pages is that of the file of joined pages, until the next page replaces it.
	Pages string `json:"pages,omitzero"`
}

// ErrChanged means that a file of a result is not as it was written.
var ErrChanged = errors.New("was changed after it was saved")

// hashOf reads through a small buffer, so that a large text is never copied whole.
func hashOf(content io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, struct{ io.Reader }{content})
	return hex.EncodeToString(hash.Sum(nil)), err
}

func changed(name string) error { return fmt.Errorf("its file %s %w", name, ErrChanged) }

// Check returns an error if any file of a result is not as it was written.
func (s *Store) Check(ctx context.Context, result Result) error {
	return unreadable(result, s.newFileCheck().all(ctx, result))
}

// fileCheck reads each file and each run of pages once, however many results share it.
type fileCheck struct {
	store  *Store
	hashes map[string]string
	runs   map[string][]entry
}

func (s *Store) newFileCheck() fileCheck {
	return fileCheck{store: s, hashes: map[string]string{}, runs: map[string][]entry{}}
}

func (c fileCheck) all(ctx context.Context, result Result) error {
	if err := c.payloads(ctx, result); err != nil {
		return err
	}
	err := c.file(result.ID+tableFile, result.Hashes.Table)
	if !errors.Is(err, os.ErrNotExist) || result.Pages == 0 {
		return err
	}
	// Only the newest page keeps a table.
	run, err := c.store.runOf(ctx, result.run)
	if err != nil {
		return err
	}
	newest := result
	if len(run) > 0 {
		newest = run[len(run)-1].Result
	}
	return c.file(newest.ID+tableFile, newest.Hashes.Table)
}

// payloads checks a result's own payload, those of the pages that it joined, and the file that has them all.
func (c fileCheck) payloads(ctx context.Context, result Result) error {
	if err := c.payload(result); err != nil || result.Pages < 2 || result.Hashes.Pages == "" {
		return err
	}
	// The file is read before the index, which then knows of any page that replaced it.
	joined, err := c.hash(result.run + pagesFile)
	if err != nil {
		return err
	}
	run, err := c.run(ctx, result.run)
	if err != nil {
		return err
	}
	for _, page := range run[:min(result.Pages, len(run))] {
		if err := c.payload(page.Result); err != nil {
			return err
		}
	}
	// A page that is still being saved, or that release 0.1.0 saved, has no hash to go by.
	wroteIt := func(page entry) bool { return page.Hashes.Pages == joined || page.Hashes.Pages == "" }
	if !slices.ContainsFunc(run[min(result.Pages-1, len(run)):], wroteIt) {
		return changed(result.run + pagesFile)
	}
	return nil
}

func (c fileCheck) payload(result Result) error {
	return c.file(c.store.payloadName(result.ID), result.Hashes.Payload)
}

func (c fileCheck) file(name, want string) error {
	if want == "" {
		return nil
	}
	got, err := c.hash(name)
	if err == nil && got != want {
		return changed(name)
	}
	return err
}

func (c fileCheck) hash(name string) (string, error) {
	if hash, isKnown := c.hashes[name]; isKnown {
		return hash, nil
	}
	file, err := os.Open(c.store.path(name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash, err := hashOf(file)
	if err == nil {
		c.hashes[name] = hash
	}
	return hash, err
}

func (c fileCheck) run(ctx context.Context, id string) (run []entry, err error) {
	if c.runs[id] == nil {
		c.runs[id], err = c.store.query(ctx, "run = ? AND state <> 'expired' ORDER BY seq", id)
	}
	return c.runs[id], err
}
