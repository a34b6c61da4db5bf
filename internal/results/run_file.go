package results

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"nsx/internal/store"
)

// runFile names the file that each page with a deferred join is added to, so that its summary
// can name a file with all rows so far at the cost of one page. nsx itself never reads it.
// The name holds no id, which a reader would take for that of the rows.
func runFile(run string) string {
	hash := sha256.Sum256([]byte(run))
	return fmt.Sprintf("pages-%x.jsonl", hash[:6])
}

// extent is how many of a run's pages, in the order that they came, fill how many bytes.
type extent struct {
	Pages int   `json:"pages"`
	Bytes int64 `json:"bytes"`
}

// extendRunFile adds a page to its run's file, after any earlier ones that the file lacks.
func (s *Store) extendRunFile(ctx context.Context, place *placing) (err error) {
	file, err := os.OpenFile(s.shownPath(runFile(place.previous.run)), os.O_WRONLY|os.O_CREATE, store.FileMode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	// The user may have changed it, or a process may have died before its page was saved.
	held := place.layout.RunFile
	if size, err := file.Seek(0, io.SeekEnd); err != nil || size != held.Bytes {
		held = extent{}
		if err := file.Truncate(0); err != nil {
			return err
		}
	}
	var lacking []Page
	if held.Pages < len(place.pages)-1 {
		run, err := s.runOf(ctx, place.previous.run)
		if err != nil {
			return err
		}
		if lacking, err = s.withPayloads(ctx, run[min(held.Pages, len(run)):]); err != nil {
			return err
		}
	}
	out := io.NewOffsetWriter(file, held.Bytes)
	if err := payloadLines(append(lacking, place.page))(out); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	place.layout.RunFile = extent{Pages: len(place.pages), Bytes: size}
	return err
}
