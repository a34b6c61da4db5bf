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

	"github.com/go-json-experiment/json"

	"nsx/internal/rawjson"
)

// Hashes are the SHA-256 of a result's files as they were written. A result of release 0.1.0 has none.
type Hashes struct {
	Payload string `json:"payload,omitzero"`
	Table   string `json:"table,omitzero"`
	// Pages is that of the file of joined pages. For pages with no such file, it is [Result.Link].
	Pages     string `json:"pages,omitzero"`
	AsWritten string `json:"as_written,omitzero"`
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

func errPagesChanged() error { return fmt.Errorf("the list of its pages %w", ErrChanged) }

// link binds a page to all that its join is made from: its payload and place, its
// call, and the page before. It spells them as the index does.
func link(previous, page Result) string {
	hash := sha256.New()
	parts := []any{previous.Link, page.Hashes.Payload, page.Page, page.Tool, page.Arguments, page.Deferred}
	_ = json.MarshalWrite(hash, parts, rawjson.Tolerant()) // what cannot be encoded is never saved
	return hex.EncodeToString(hash.Sum(nil))
}

// isLinkedTo reports whether a page has the link that the pages before it give. One of an earlier release has none.
func (r Result) isLinkedTo(earlier []entry) bool {
	var previous Result
	if len(earlier) > 0 {
		previous = earlier[len(earlier)-1].Result
	}
	if r.fileName == "" && r.Hashes.Pages != r.Link {
		return false
	}
	return r.Link == "" && previous.Link == "" || r.Link == link(previous, r)
}

// fileCheck reads each file and each run of pages once, however many results share it.
type fileCheck struct {
	store  *Store
	hashes map[string]string
	runs   map[string][]entry
	// sound counts the first pages of each run that have passed.
	sound map[string]int
}

func (s *Store) newFileCheck() fileCheck {
	return fileCheck{store: s, hashes: map[string]string{}, runs: map[string][]entry{}, sound: map[string]int{}}
}

func (c fileCheck) all(ctx context.Context, result Result) error {
	if err := c.payloads(ctx, result); err != nil {
		return err
	}
	if err := c.file(ctx, result.ID+asWrittenFile, result.Hashes.AsWritten); err != nil {
		return err
	}
	err := c.file(ctx, result.ID+tableFile, result.Hashes.Table)
	if !errors.Is(err, os.ErrNotExist) || result.Pages == 0 {
		return err
	}
	run, err := c.run(ctx, result)
	if err != nil {
		return err
	}
	if run, err = sharingTable(run, result); err != nil {
		return err
	}
	holder := run[len(run)-1]
	return c.file(ctx, holder.ID+tableFile, holder.Hashes.Table)
}

// payloads checks a result's own payload, those of the pages that it joined, and the file that has them all.
func (c fileCheck) payloads(ctx context.Context, result Result) error {
	if err := c.payload(ctx, result); err != nil || result.Pages < 2 || result.Hashes.Pages == "" && !result.isDeferred() {
		return err
	}
	run, err := c.run(ctx, result)
	if err != nil {
		return err
	}
	if _, err := upTo(run, result); err != nil {
		return err
	}
	for at := c.sound[result.run]; at < result.Pages; at++ {
		page := run[at]
		if err := c.payload(ctx, page.Result); err != nil {
			return err
		}
		if !page.isLinkedTo(run[:at]) {
			return errPagesChanged()
		}
		c.sound[result.run] = at + 1
	}
	switch {
	case result.sharesPagesFile():
		return c.sharedFile(ctx, result.fileName, run[result.Pages-1:])
	case result.fileName != "":
		return c.file(ctx, result.fileName, result.Hashes.Pages)
	}
	return nil
}

// sharedFile checks a file that each of some pages replaced. One that release 0.1.0 saved has no hash to go by.
func (c fileCheck) sharedFile(ctx context.Context, name string, pages []entry) error {
	got, err := c.hash(ctx, name)
	if err == nil && !slices.ContainsFunc(pages, func(page entry) bool { return page.Hashes.Pages == got || page.Hashes.Pages == "" }) {
		return changed(name)
	}
	return err
}

func (c fileCheck) payload(ctx context.Context, result Result) error {
	return withPayloadName(result, func(name string) error { return c.file(ctx, name, result.Hashes.Payload) })
}

func (c fileCheck) file(ctx context.Context, name, want string) error {
	if want == "" {
		return nil
	}
	got, err := c.hash(ctx, name)
	if err == nil && got != want {
		return changed(name)
	}
	return err
}

func (c fileCheck) hash(ctx context.Context, name string) (string, error) {
	if hash, isKnown := c.hashes[name]; isKnown {
		return hash, nil
	}
	hash, err := c.store.hashFile(ctx, name)
	if err == nil {
		c.hashes[name] = hash
	}
	return hash, err
}

func (c fileCheck) run(ctx context.Context, result Result) (run []entry, err error) {
	if c.runs[result.run] == nil {
		c.runs[result.run], err = c.store.runOf(ctx, result.run)
	}
	return c.runs[result.run], err
}
