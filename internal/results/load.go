package results

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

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
	if err := s.newFileCheck().payloads(ctx, result); err != nil {
		return result, nil, unreadable(result, err)
	}
	t, err := s.readTable(result)
	if errors.Is(err, os.ErrNotExist) && result.Pages > 0 {
		t, err = s.loadFromRun(ctx, result)
	}
	if err == nil {
		withStaleDoubt(result, t)
	}
	return result, t, unreadable(result, err)
}

func (s *Store) readTable(result Result) (*table.Table, error) {
	data, err := s.readUnchanged(result.ID+tableFile, result.Hashes.Table)
	if err != nil {
		return nil, err
	}
	return table.Decode(data)
}

// loadFromRun cuts a result's rows out of the table of a later page. Only the
// newest page of a run keeps a table, or disk use would grow with the square of the pages.
func (s *Store) loadFromRun(ctx context.Context, result Result) (*table.Table, error) {
	unlock, err := s.lockPages(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	run, err := s.runOf(ctx, result.run)
	if err != nil {
		return nil, err
	}
	if len(run) <= result.Pages {
		return nil, os.ErrNotExist
	}
	whole, err := s.readTable(run[len(run)-1].Result)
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
	if result.Pages < 2 {
		payload, err := s.readPayload(result)
		return result, payload, unreadable(result, err)
	}
	run, err := s.runOf(ctx, result.run)
	if err != nil {
		return result, "", err
	}
	pages, err := s.withPayloads(run[:min(result.Pages, len(run))])
	return result, string(payloadLines(inOrder(pages))), unreadable(result, err)
}

func unreadable(result Result, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read result %s: %w; fetch or make it again", result.ID, err)
}
