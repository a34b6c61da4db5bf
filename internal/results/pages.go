package results

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/table"
)

// JoinWindow is the most time between the first and the last page of one result.
const JoinWindow = 30 * time.Minute

// Page is the rows of one call, as a part of all that its query gives.
type Page struct {
	// Start is the position of its first row, from 0.
	Start int `json:"start"`
	Rows  int `json:"rows"`
	// Size is how many rows were asked for, or 0.
	Size int `json:"size,omitzero"`
	// Total is how many rows the source says there are in all, if it says.
	Total *int `json:"total,omitzero"`
	// Last is set if no row comes after this page, and More if one does.
	Last bool `json:"last,omitzero"`
	More bool `json:"more,omitzero"`
	// Cut is set if the page lost rows on its way here.
	Cut bool `json:"cut,omitzero"`

	// Payload is the call's payload. Skip counts its first rows that other pages hold too.
	Payload string `json:"-"`
	Skip    int    `json:"-"`
}

// End returns the position after the page's last row.
func (p Page) End() int { return p.Start + p.Rows }

// Joiner has read the latest page of a run. Its methods get all the pages, in the order of their rows.
type Joiner interface {
	// Join makes one table of the pages' payloads, without the rows that each says to skip.
	Join(pages []Page) (*table.Table, error)
	// Latest returns the latest page's rows alone, with the completeness of all the pages. It gets no other payload.
	Latest(pages []Page) *table.Table
}

// Rejoin returns the joiner for a result whose join was deferred.
type Rejoin func(ctx context.Context, page Received) (Joiner, error)

// Use says who reads the summary of a page, and so whether a join is worth its time.
type Use int

// The summary of an Unseen page is read only if no page follows. None follows one that is ShownAsLast.
const (
	Shown Use = iota
	Unseen
	ShownAsLast
)

// PageDraft is a page to be saved.
type PageDraft struct {
	Origin Origin
	// Series is any text that all calls for one query share.
	Series string
	Page   Page
	Use    Use
	Joiner Joiner
	// Context is JSON that becomes [Result.Deferred] if the join is left until the result is read.
	Context jsontext.Value
}

// SavePage saves a result that has a page and the earlier pages of its series.
// Pages join only within one scope, one session and the [JoinWindow]. A page that came
// before starts a new result. If the join is deferred, the table is [Joiner.Latest].
func (s *Store) SavePage(ctx context.Context, draft PageDraft) (result Result, t *table.Table, err error) {
	alone := newPlacing(draft)
	// Most queries fit one page, which then has no other to wait for.
	if own := Cover(alone.pages).Completeness; own == table.Complete || own == table.Empty {
		place, err := s.placeInRun(ctx, alone)
		if err != nil {
			return Result{}, nil, err
		}
		if place.previous == nil {
			return s.savePlaced(ctx, draft, place)
		}
	}
	err = s.inTurn(ctx, alone.series, func() error {
		place, err := s.placeInRun(ctx, alone)
		if err == nil {
			result, t, err = s.savePlaced(ctx, draft, place)
		}
		return err
	})
	return result, t, err
}

func (s *Store) savePlaced(ctx context.Context, draft PageDraft, place placing) (Result, *table.Table, error) {
	var err error
	var t *table.Table
	joins := place.layout.takesJoin(place.pages, draft.Use)
	if !joins && s.showsFiles() {
		joins = s.extendRunFile(ctx, &place) != nil // a join copes with a lost page, and writes a file of its own
	}
	if joins {
		// Earlier pages whose files are gone or changed cannot be joined, but this one can still be saved.
		if s.readEarlierPages(ctx, &place) != nil {
			place = newPlacing(draft)
		}
		t, err = draft.Joiner.Join(place.pages)
	} else {
		t, place.deferred = draft.Joiner.Latest(place.pages), draft.Context
	}
	if err != nil {
		return Result{}, nil, err
	}
	place.layout.setPages(place.pages)
	place.layout.addColumns(t.Names())
	if err := table.CheckSize(Cover(place.pages).Rows, len(place.layout.Columns)); err != nil {
		return Result{}, nil, err
	}
	result, err := s.save(ctx, Draft{Origin: draft.Origin, Table: t, Raw: draft.Page.Payload}, place)
	return result, t, err
}

// placing is where a result stands among the pages of its series.
type placing struct {
	series string
	since  int64
	page   Page
	// pages are those of the run so far, in the order of their rows.
	pages  []Page
	layout layout
	// previous is the newest result of the run, if the page joins one.
	previous *entry
	deferred jsontext.Value
}

func newPlacing(draft PageDraft) placing {
	origin := draft.Origin
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", origin.Scope.Key(), origin.Session, origin.Tool, draft.Series))
	return placing{series: fmt.Sprintf("%x", key), since: time.Now().Unix(), page: draft.Page, pages: []Page{draft.Page}}
}

// inTurn makes pages that arrive together take turns, so that the last one sees all the others.
func (s *Store) inTurn(ctx context.Context, series string, save func() error) error {
	const patience = 20 * time.Second
	name := folder
	if s.store.Shared() { // in a folder, each name would leave a file
		name = blobName(series)
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	isLocked := false
	err := s.store.Lock(waiting, name, func() error {
		isLocked = true
		return save()
	})
	if !isLocked {
		return fmt.Errorf("cannot lock the saved results: %w", err)
	}
	return err
}

// placeInRun adds to a page's placing the run that it joins, if there is one.
func (s *Store) placeInRun(ctx context.Context, place placing) (placing, error) {
	found, err := s.query(ctx, "series = ? AND state = 'saved' ORDER BY seq DESC LIMIT 1", place.series)
	if err != nil || len(found) == 0 || time.Since(time.Unix(found[0].since, 0)).Abs() > JoinWindow {
		return place, err
	}
	latest := &found[0]
	earlier := latest.Layout.pages()
	if earlier == nil { // an earlier release saved it
		run, err := s.runOf(ctx, latest.run)
		if err != nil {
			return place, err
		}
		earlier = pagesOf(run)
	}
	if slices.ContainsFunc(earlier, func(page Page) bool { return page.Start == place.page.Start }) {
		return place, nil
	}
	place.previous, place.since, place.layout = latest, latest.since, latest.Layout
	place.pages = inOrder(append(earlier, place.page))
	return place, nil
}

// readEarlierPages gives a placing's pages their payloads.
func (s *Store) readEarlierPages(ctx context.Context, place *placing) error {
	if place.previous == nil {
		return nil
	}
	run, err := s.runOf(ctx, place.previous.run)
	if err != nil {
		return err
	}
	earlier, err := s.withPayloads(ctx, run)
	if err != nil {
		return err
	}
	place.pages = inOrder(append(earlier, place.page))
	return nil
}

func (s *Store) runOf(ctx context.Context, run string) ([]entry, error) {
	return s.query(ctx, "run = ? AND state = 'saved' ORDER BY seq", run)
}

// joinedBy returns the pages that a result joins, in the order that they came. Its own is the last.
func (s *Store) joinedBy(ctx context.Context, result Result) ([]entry, error) {
	if result.Pages < 2 {
		return []entry{{Result: result}}, nil
	}
	run, err := s.runOf(ctx, result.run)
	if err != nil {
		return nil, err
	}
	return upTo(run, result)
}

func upTo(run []entry, result Result) ([]entry, error) {
	if len(run) < result.Pages || run[result.Pages-1].ID != result.ID {
		return nil, errPagesChanged()
	}
	return run[:result.Pages], nil
}

func pagesOf(run []entry) []Page {
	pages := make([]Page, len(run))
	for i, e := range run {
		pages[i] = e.Page
	}
	return pages
}

func (s *Store) withPayloads(ctx context.Context, run []entry) (pages []Page, err error) {
	pages = pagesOf(run)
	for i, e := range run {
		if pages[i].Payload, err = s.readPayload(ctx, e.Result); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// laterPages says which id has more of the pages of a result that lacks rows, or is "".
func (s *Store) laterPages(ctx context.Context, result Result) (string, error) {
	if result.Pages == 0 || result.Completeness == table.Complete {
		return "", nil
	}
	found, err := s.query(ctx, "run = ? AND state = 'saved' ORDER BY seq DESC LIMIT 1", result.run)
	if err != nil || len(found) == 0 || found[0].Rows <= result.Rows {
		return "", err
	}
	newest := found[0]
	return fmt.Sprintf("More pages came after %s: %s has %s (%s).", result.ID, newest.ID, table.Count(newest.Rows, "row"), newest.Completeness), nil
}

// positions returns where each row of the joined pages stands in the whole.
func positions(pages []Page) []int {
	var all []int
	for _, page := range inOrder(pages) {
		for position := page.Start + page.Skip; position < page.End(); position++ {
			all = append(all, position)
		}
	}
	return all
}

// payloadLines writes pages one to a line. It can drop line breaks, since in JSON they are only ever spacing.
func payloadLines(pages []Page) func(io.Writer) error {
	return func(w io.Writer) error {
		unwrap := strings.NewReplacer("\r", "", "\n", "")
		for _, page := range pages {
			if _, err := io.WriteString(w, unwrap.Replace(page.Payload)+"\n"); err != nil {
				return err
			}
		}
		return nil
	}
}
