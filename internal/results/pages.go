package results

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"nsx/internal/store"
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

// Join makes one table of pages, which come in the order of their rows. It
// must leave out the rows that each page says to skip.
type Join func(pages []Page) (*table.Table, error)

// SavePage saves a page together with the earlier pages of its series, which is
// any text that all calls for one query share. Pages join only within one scope,
// one session and the [JoinWindow]. A page that came before starts a new result.
func (s *Store) SavePage(ctx context.Context, origin Origin, series string, page Page, join Join) (Result, *table.Table, error) {
	unlock, err := s.lockPages(ctx)
	if err != nil {
		return Result{}, nil, err
	}
	defer unlock()

	place := newPlacing(origin, series, page)
	run, err := s.openRun(ctx, place.series, page)
	if err != nil {
		return Result{}, nil, err
	}
	// Earlier pages whose files are gone or changed cannot be joined, but this one can still be saved.
	if earlier, err := s.withPayloads(run); err == nil && len(run) > 0 {
		place.run, place.since, place.pages = run[0].ID, run[0].since, earlier
	}
	place.pages = inOrder(append(place.pages, page))
	t, err := join(place.pages)
	if err != nil {
		return Result{}, nil, err
	}
	result, err := s.save(ctx, Draft{Origin: origin, Table: t, Raw: page.Payload}, place)
	if err == nil && result.Pages > 1 {
		os.Remove(s.path(run[len(run)-1].ID + tableFile)) // if it stays, it expires with the rest
	}
	return result, t, err
}

// KeepPage saves a page as a payload alone, for [Store.SavePage] to join with the
// last. Joining at every page would take time that grows with the square of the pages.
func (s *Store) KeepPage(ctx context.Context, origin Origin, series string, page Page) (Result, error) {
	unlock, err := s.lockPages(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	place := newPlacing(origin, series, page)
	run, err := s.openRun(ctx, place.series, page)
	if err != nil {
		return Result{}, err
	}
	if len(run) > 0 {
		place.run, place.since = run[0].ID, run[0].since
	}
	return s.save(ctx, Draft{Origin: origin, Raw: page.Payload}, place)
}

func newPlacing(origin Origin, series string, page Page) placing {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", origin.Scope.Key(), origin.Session, origin.Tool, series))
	return placing{series: fmt.Sprintf("%x", key), since: time.Now().Unix(), page: page}
}

// lockPages makes pages that arrive together take turns, so that the last one sees all the others.
func (s *Store) lockPages(ctx context.Context) (unlock func(), err error) {
	const retry, patience = 5 * time.Millisecond, 20 * time.Second
	if err := os.MkdirAll(s.path(""), store.DirMode); err != nil {
		return nil, fmt.Errorf("cannot save the result: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	savingPage.Lock()
	lock := flock.New(s.store.Path("results.lock"), flock.SetPermissions(store.FileMode))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		savingPage.Unlock()
		return nil, fmt.Errorf("cannot lock the saved results: %w", err)
	}
	return func() {
		lock.Close()
		savingPage.Unlock()
	}, nil
}

// openRun returns the results that a page joins, oldest first, or none.
func (s *Store) openRun(ctx context.Context, series string, page Page) ([]entry, error) {
	latest, err := s.query(ctx, "series = ? AND state = 'saved' ORDER BY seq DESC LIMIT 1", series)
	if err != nil || len(latest) == 0 || latest[0].Page.Start == page.Start || time.Since(time.Unix(latest[0].since, 0)).Abs() > JoinWindow {
		return nil, err
	}
	run, err := s.runOf(ctx, latest[0].run)
	if slices.ContainsFunc(run, func(e entry) bool { return e.Page.Start == page.Start }) {
		return nil, err
	}
	return run, err
}

func (s *Store) runOf(ctx context.Context, run string) ([]entry, error) {
	return s.query(ctx, "run = ? AND state = 'saved' ORDER BY seq", run)
}

func pagesOf(run []entry) []Page {
	pages := make([]Page, len(run))
	for i, e := range run {
		pages[i] = e.Page
	}
	return pages
}

func (s *Store) withPayloads(run []entry) (pages []Page, err error) {
	pages = pagesOf(run)
	for i, e := range run {
		if pages[i].Payload, err = s.readPayload(e.Result); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// inOrder sorts pages by position, and marks the rows that they repeat.
func inOrder(pages []Page) []Page {
	slices.SortFunc(pages, func(a, b Page) int { return cmp.Compare(a.Start, b.Start) })
	reached := 0
	for i, page := range pages {
		pages[i].Skip = min(max(reached-page.Start, 0), page.Rows)
		if page.Rows > 0 {
			reached = max(reached, page.End())
		}
	}
	return pages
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

// payloadLines can drop line breaks, since in JSON they are only ever spacing.
func payloadLines(pages []Page) []byte {
	var lines []byte
	unwrap := strings.NewReplacer("\r", "", "\n", "")
	for _, page := range pages {
		lines = append(append(lines, unwrap.Replace(page.Payload)...), '\n')
	}
	return lines
}

// savingPage queues the callers of one process, who would otherwise poll for the file lock.
var savingPage sync.Mutex
