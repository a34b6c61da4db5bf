package results

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/advice"
	"nsx/internal/config"
	"nsx/internal/table"
)

// Change is a write that was made through nsx, or may have been.
type Change struct {
	Time time.Time
	// Record is the type of record that was written.
	Record string
	// Reaches reports whether it could change what a call returned.
	Reaches func(Result) bool
}

// Changes lists the changes to the account of a scope, the latest first.
type Changes func(ctx context.Context, scope config.Scope) ([]Change, error)

// Watching returns the store, which then marks each result that a later change could have touched.
func (s *Store) Watching(changes Changes) *Store {
	s.changes = changes
	return s
}

// staleOpening is how a stale result's doubt is known again in the tables made from it.
const staleOpening = "Out of date: "

func isStaleDoubt(doubt string) bool { return strings.HasPrefix(doubt, staleOpening) }

// markStale sets [Result.Stale], and warns of it first.
func (s *Store) markStale(ctx context.Context, entries []entry) error {
	if s.changes == nil {
		return nil
	}
	check := staleCheck{store: s, changes: map[string][]Change{}, reasons: map[string]string{}}
	for i := range slices.Backward(entries) { // sources are older, so they come first
		reason, err := check.reasonFor(ctx, entries[i])
		if err != nil {
			return err
		}
		entries[i].Warnings = slices.DeleteFunc(entries[i].Warnings, isStaleDoubt)
		if reason != "" {
			entries[i].Stale = reason
			entries[i].Warnings = slices.Insert(entries[i].Warnings, 0, staleOpening+reason)
		}
	}
	return nil
}

// withStaleDoubt gives a table its result's doubt, in place of any that it inherited.
func withStaleDoubt(result Result, t *table.Table) {
	t.Doubts = slices.DeleteFunc(slices.Clone(t.Doubts), isStaleDoubt)
	t.WaysOut = slices.DeleteFunc(t.WaysOut, func(way table.WayOut) bool { return isStaleDoubt(way.Doubt) })
	if result.Stale != "" {
		doubt := staleOpening + result.Stale
		t.Doubts = slices.Insert(t.Doubts, 0, doubt)
		t.WaysOut = append(t.WaysOut, table.WayOut{Doubt: doubt, Suggestion: advice.Suggest("results refresh").With("id", result.ID)})
	}
}

// staleCheck looks at each account and each result once.
type staleCheck struct {
	store   *Store
	changes map[string][]Change
	reasons map[string]string
}

func (c staleCheck) reasonFor(ctx context.Context, e entry) (reason string, err error) {
	if e.Tool != "" {
		reason, err = c.ofCall(ctx, e)
	} else {
		reason, err = c.ofSources(ctx, e.Sources)
	}
	c.reasons[e.ID] = reason
	return reason, err
}

func (c staleCheck) ofSources(ctx context.Context, ids []string) (string, error) {
	for _, id := range ids {
		if _, isKnown := c.reasons[id]; !isKnown {
			found, err := c.store.query(ctx, "id = ?", id)
			if err == nil && len(found) > 0 {
				_, err = c.reasonFor(ctx, found[0])
			}
			if err != nil {
				return "", err
			}
		}
		if c.reasons[id] != "" {
			return c.reasons[id], nil
		}
	}
	return "", nil
}

func (c staleCheck) ofCall(ctx context.Context, e entry) (string, error) {
	const width = 40
	changes, isKnown := c.changes[e.Scope.Key()]
	if !isKnown {
		var err error
		if changes, err = c.store.changes(ctx, e.Scope); err != nil {
			return "", err
		}
		c.changes[e.Scope.Key()] = changes
	}
	for _, change := range changes {
		if e.wasReadBefore(change.Time) && change.Reaches(e.Result) {
			return fmt.Sprintf("it was read before a write (%s, %s) that may have changed it.",
				table.Cell(change.Record, width), change.Time.UTC().Format("2006-01-02 15:04 MST")), nil
		}
	}
	return "", nil
}

// wasReadBefore goes by the oldest page. A result of release 0.1.0 has only whole seconds.
func (e entry) wasReadBefore(moment time.Time) bool {
	if e.Pages > 1 && e.since < e.Time.Unix() {
		return e.since <= moment.Unix()
	}
	return e.Time.UnixMilli()+int64(e.Millisecond) < moment.UnixMilli()
}
