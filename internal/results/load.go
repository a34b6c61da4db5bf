package results

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"nsx/internal/table"
)

// Load returns a saved table, unless it or its payload has been changed.
func (s *Store) Load(ctx context.Context, id string) (Result, *table.Table, error) {
	result, err := s.Find(ctx, id)
	if err != nil {
		return result, nil, err
	}
	if !result.IsTable {
		return result, nil, fmt.Errorf("%s is %w", result.ID, ErrNotTable)
	}
	t, err := s.tableOf(ctx, result)
	if err != nil {
		return result, nil, unreadable(result, err)
	}
	withStaleDoubt(result, t)
	if result.later != "" {
		t.Doubts = append(t.Doubts, result.later)
	}
	return result, t, nil
}

func (s *Store) tableOf(ctx context.Context, result Result) (*table.Table, error) {
	if err := s.newFileCheck().payloads(ctx, result); err != nil {
		return nil, err
	}
	if result.isDeferred() {
		return s.joinNow(ctx, result)
	}
	t, err := s.readTable(ctx, result)
	if errors.Is(err, os.ErrNotExist) && result.Pages > 0 {
		return s.cutFromLaterPage(ctx, result)
	}
	return t, err
}

// joinNow makes the table of a result whose join was deferred.
func (s *Store) joinNow(ctx context.Context, result Result) (*table.Table, error) {
	if s.Rejoin == nil {
		return nil, errors.New("its pages cannot be joined here")
	}
	run, err := s.joinedBy(ctx, result)
	if err != nil {
		return nil, err
	}
	pages, err := s.withPayloads(ctx, run)
	if err != nil {
		return nil, err
	}
	joiner, err := s.Rejoin(ctx, Received{Result: result, Payload: pages[len(pages)-1].Payload})
	if err != nil {
		return nil, err
	}
	t, err := joiner.Join(inOrder(pages))
	if err == nil && t.Len() != result.Rows {
		return nil, errPagesChanged()
	}
	return t, err
}

func (s *Store) readTable(ctx context.Context, result Result) (*table.Table, error) {
	data, err := s.readUnchanged(ctx, result.ID+tableFile, result.Hashes.Table)
	if err != nil {
		return nil, err
	}
	return table.Decode(data)
}

// sharingTable returns a result's run up to the page whose table has its rows.
// Releases 0.1.0 and 0.2.0 kept a table only for the newest page of a run.
func sharingTable(run []entry, result Result) ([]entry, error) {
	for last := len(run) - 1; last >= result.Pages; last-- {
		if run[last].sharesPagesFile() {
			return run[:last+1], nil
		}
	}
	return nil, missing(result.ID + tableFile)
}

// sharesPagesFile reports whether an earlier release saved it, with one file for all the pages of a run.
func (r Result) sharesPagesFile() bool { return r.fileName == r.run+pagesFile }

// cutFromLaterPage takes a result's rows out of the table of a later page.
func (s *Store) cutFromLaterPage(ctx context.Context, result Result) (*table.Table, error) {
	run, err := s.runOf(ctx, result.run)
	if err != nil {
		return nil, err
	}
	if run, err = sharingTable(run, result); err != nil {
		return nil, err
	}
	whole, err := s.readTable(ctx, run[len(run)-1].Result)
	if err != nil {
		return nil, err
	}
	all, own := positions(pagesOf(run)), positions(pagesOf(run[:result.Pages]))
	if len(all) != whole.Len() {
		return nil, table.ErrDamaged
	}
	for i, position := range own {
		own[i], _ = slices.BinarySearch(all, position) // the run has every row of its first pages
	}
	t := whole.Take(own)
	t.Completeness, t.Missing, t.Doubts = result.Completeness, result.Missing, result.Doubts
	return t, nil
}

// Raw returns a result's payload as it came. Joined pages come in order, one to a line.
func (s *Store) Raw(ctx context.Context, id string) (Result, string, error) {
	result, err := s.Find(ctx, id)
	if err != nil {
		return result, "", err
	}
	if err := s.Check(ctx, result); err != nil {
		return result, "", err
	}
	run, err := s.joinedBy(ctx, result)
	if err != nil {
		return result, "", unreadable(result, err)
	}
	pages, err := s.withPayloads(ctx, run)
	if err != nil {
		return result, "", unreadable(result, err)
	}
	if len(pages) == 1 {
		return result, pages[0].Payload, nil
	}
	var lines strings.Builder
	err = payloadLines(inOrder(pages))(&lines)
	return result, lines.String(), err
}

// AsWritten returns a result's [Draft.AsWritten], or nil if it has none.
func (s *Store) AsWritten(ctx context.Context, result Result) ([]byte, error) {
	if result.Hashes.AsWritten == "" {
		return nil, nil
	}
	text, err := s.readUnchanged(ctx, result.ID+asWrittenFile, result.Hashes.AsWritten)
	return []byte(text), unreadable(result, err)
}

// ErrNoFile means that a result is not in a file that its caller can open.
var ErrNoFile = errors.New("not in a file on this machine")

// WithFile returns a result whose File holds its rows and no others. Pages that have no such file yet are given one.
func (s *Store) WithFile(ctx context.Context, id string) (Result, error) {
	result, err := s.Find(ctx, id)
	switch {
	case err != nil:
		return result, err
	case !s.showsFiles():
		return result, fmt.Errorf("%s is %w", result.ID, ErrNoFile)
	case result.fileName != "" && !result.sharesPagesFile():
		return result, s.Check(ctx, result)
	}
	result, lines, err := s.Raw(ctx, id)
	if err != nil {
		return result, err
	}
	result.File = s.shownPath(result.ID + pagesFile)
	return result, s.store.WriteBlob(ctx, blobName(result.ID+pagesFile), []byte(lines))
}

func unreadable(result Result, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read result %s: %w; fetch or make it again", result.ID, err)
}
