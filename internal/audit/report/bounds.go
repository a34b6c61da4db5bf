package report

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
	"nsx/internal/table"
)

// Bounds limit what a report costs a server that makes it on request.
type Bounds struct {
	// Events is how many of the latest are read, and Writes how many are listed.
	Events, Writes int
}

// SummariseWithin is [Summarise] within bounds. The page says what they leave out.
func SummariseWithin(ctx context.Context, log audit.Reader, filter audit.Filter, bounds Bounds, words ...Words) (*Summary, error) {
	latest, err := log.Latest(ctx, bounds.Events)
	if err != nil {
		return nil, err
	}
	s := newSummary(filter)
	s.mostWrites = bounds.Writes
	if err := s.read(ctx, latest, audit.Head{}, words); err != nil {
		return nil, err
	}
	return s, nil
}

// Skipped reports whether the start of the log was not read.
func (s *Summary) Skipped() bool { return s.mostWrites > 0 && s.FirstRead > 1 }

// Listed returns the writes that the page shows, in order. Past the bound, those that need attention go before the latest.
func (s *Summary) Listed() []*Write {
	if s.mostWrites == 0 || len(s.writes) <= s.mostWrites {
		return s.writes
	}
	var concerns, others []*Write
	for _, w := range slices.Backward(s.writes) {
		if w.Concern() != "" {
			concerns = append(concerns, w)
		} else {
			others = append(others, w)
		}
	}
	listed := append(concerns, others...)[:s.mostWrites]
	slices.SortFunc(listed, func(a, b *Write) int { return int(a.Opening.Seq - b.Opening.Seq) })
	return listed
}

// UnlistedConcerns counts the writes that need attention and are not shown.
func (s *Summary) UnlistedConcerns() int { return len(concerning(s.writes)) - len(s.Concerns()) }

// shorten keeps a write small in memory and on the page. One may have 4 MB.
func (w *Write) shorten() {
	const mostChanges, valueWidth, argumentsWidth = 40, 200, 2000
	cut := func(text string, width int) string {
		short := table.Line(text, width)
		w.IsCut = w.IsCut || len(text) > width && short != table.Line(text, 0)
		return short
	}
	w.IsCut = len(w.Changes) > mostChanges
	w.Changes = slices.Clone(w.Changes[:min(len(w.Changes), mostChanges)])
	for at, c := range w.Changes {
		w.Changes[at] = audit.Change{Field: cut(c.Field, valueWidth), Old: cut(c.Old, valueWidth), New: cut(c.New, valueWidth), Note: c.Note}
	}
	arguments := w.Opening.Arguments
	w.Opening.Write, w.Opening.Arguments = nil, nil
	if len(w.Changes) == 0 {
		w.Opening.Arguments = jsontext.Value(cut(string(arguments), argumentsWidth))
	}
}
