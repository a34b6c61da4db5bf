package results

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/config"
	"nsx/internal/store"
	"nsx/internal/table"
	_ "nsx/internal/testkit/seeded"
	"nsx/internal/testkit/storetest"
)

func openFor(data *store.Store, caller string) *Store {
	kept := Open(data, caller, config.Empty())
	kept.Rejoin = func(context.Context, Received) (Joiner, error) { return numbers{}, nil }
	return kept
}

// numbers joins payloads that are lists of numbers.
type numbers struct{}

func (numbers) Join(pages []Page) (*table.Table, error) { return numbers{}.Latest(pages), nil }

func (numbers) Latest(pages []Page) *table.Table {
	var cells table.Builder
	for _, page := range pages {
		for _, number := range strings.FieldsFunc(page.Payload, func(r rune) bool { return r < '0' || r > '9' }) {
			cells.Add(number)
		}
	}
	t, coverage := table.New(cells.Build("n", table.Number)), Cover(pages)
	t.Completeness, t.Missing = coverage.Completeness, coverage.Missing
	return t
}

// savePage saves one of so many pages of the numbers from 1, five to a page.
func savePage(t *testing.T, kept *Store, session string, index, pages int) Result {
	return savePageFor(t, kept, session, index, pages, Shown)
}

func savePageFor(t *testing.T, kept *Store, session string, index, pages int, use Use) Result {
	first := 5*index + 1
	page := Page{Start: 5 * index, Rows: 5, Size: 5, Total: new(5 * pages), Payload: fmt.Sprintf("[%d,%d,%d,%d,%d]", first, first+1, first+2, first+3, first+4)}
	origin := Origin{Session: session, Tool: "query", Arguments: []byte(`{ "q": "\u00e9" }`)}
	result, _, err := kept.SavePage(t.Context(), PageDraft{Origin: origin, Series: "q", Page: page, Use: use, Joiner: numbers{}, Context: []byte("{}")})
	if err != nil {
		t.Error(err)
	}
	return result
}

func TestPageOrderNeverChangesATotal(t *testing.T) {
	kept, session := openFor(storetest.New(t), ""), 0
	rapid.Check(t, func(r *rapid.T) {
		session++
		totals, total := map[string]int{}, 0
		for _, index := range rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6, 7}).Draw(r, "order") {
			total += 25*index + 15
			// Unseen pages are deferred however few they are.
			use := rapid.SampledFrom([]Use{Shown, Unseen}).Draw(r, "use")
			totals[savePageFor(t, kept, strconv.Itoa(session), index, 8, use).ID] = total
		}
		for id, want := range totals {
			result, loaded, err := kept.Load(t.Context(), id)
			if err != nil {
				r.Fatal(err)
			}
			sum, _ := loaded.Sum(loaded.Columns[0], loaded.All())
			isWhole := want == total
			if sum.String() != strconv.Itoa(want) || (loaded.Completeness == table.Complete) != isWhole || result.Missing != loaded.Missing || (result.later == "") != isWhole {
				r.Fatalf("%s is %s with total %s, want %d", id, loaded.Completeness, sum, want)
			}
		}
	})
}

func TestPagesThatArriveTogetherJoin(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		const pages = 8
		var group sync.WaitGroup
		for index := range pages {
			kept := openFor(open(), "")
			group.Go(func() { savePage(t, kept, "s", index, pages) })
		}
		group.Wait()
		if list, err := openFor(open(), "").List(t.Context(), Filter{Limit: 1}); err != nil || list[0].Completeness != table.Complete {
			t.Errorf("got %v, %v", list, err)
		}
	})
}

func TestJoinsReadEachPageAFewTimes(t *testing.T) {
	const count = 500
	shuffled := rand.New(rand.NewPCG(1, 2)).Perm(count)
	for name, pageAt := range map[string]func(int) Page{
		"in order":          func(i int) Page { return Page{Start: 5 * i, Rows: 5, Total: new(5 * count)} },
		"shuffled":          func(i int) Page { return Page{Start: 5 * shuffled[i], Rows: 5, Total: new(5 * count)} },
		"each says last":    func(i int) Page { return Page{Start: 5 * i, Rows: 5, Last: true} },
		"a growing count":   func(i int) Page { return Page{Start: 5 * i, Rows: 5, Total: new(5*i + 5)} },
		"long past the end": func(i int) Page { return Page{Start: 5 * i, Rows: 5 - 5*min(i/100, 1), Total: new(500)} },
	} {
		for _, use := range []Use{Shown, Unseen, ShownAsLast} {
			var run layout
			read := 0
			for i := range count {
				pages := inOrder(append(run.pages(), pageAt(i)))
				if run.takesJoin(pages, use) {
					read += len(pages)
				}
				run.setPages(pages)
			}
			if read > 3*count || len(run.pages()) != count {
				t.Errorf("%s: %d pages were read for %d", name, read, len(run.pages()))
			}
		}
	}
}

func TestADeferredJoinRestsOnEveryPage(t *testing.T) {
	for name, edit := range map[string]string{
		"a page's place":   `UPDATE results SET detail = replace(detail, '"start":10,', '"start":100,') WHERE seq = 3`,
		"a lost page":      `DELETE FROM results WHERE seq = 2`,
		"how it is joined": `UPDATE results SET detail = replace(detail, '"deferred":{}', '"deferred":{"a":1}') WHERE seq = 22`,
		"a payload":        "",
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Each(t, func(t *testing.T, open func() *store.Store) {
				kept, ctx := openFor(open(), ""), t.Context()
				var saved []Result
				for index := range 22 {
					saved = append(saved, savePage(t, kept, "s", index, 30))
				}
				if err := kept.Check(ctx, saved[21]); err != nil || !saved[21].isDeferred() {
					t.Fatalf("before the edit: %v", err)
				}
				db, err := kept.store.Open(ctx, schema())
				if edit == "" {
					err = kept.store.WriteBlob(ctx, blobName(saved[1].ID+jsonFile), []byte("[9,9,9,9,9]"))
				} else if err == nil {
					_, err = db.ExecContext(ctx, edit)
				}
				if err != nil {
					t.Fatal(err)
				}
				if _, _, err := kept.Load(ctx, saved[21].ID); !errors.Is(err, ErrChanged) {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}

func TestEveryPageNamesAFileWithAllRowsSoFar(t *testing.T) {
	data := store.New(t.TempDir())
	defer data.Close()
	kept, want := openFor(data, ""), ""
	for index := range 26 {
		saved := savePage(t, kept, "s", index, 26)
		want += fmt.Sprintf("[%d,%d,%d,%d,%d]\n", 5*index+1, 5*index+2, 5*index+3, 5*index+4, 5*index+5)
		got, err := os.ReadFile(saved.File)
		if err != nil || strings.TrimSpace(string(got)) != strings.TrimSpace(want) || saved.isDeferred() != (index >= 20 && index < 25) {
			t.Fatalf("page %d, deferred %v: %v\n%s", index, saved.isDeferred(), err, got)
		}
		if found, err := kept.Find(t.Context(), saved.ID); err != nil || found.File != saved.File {
			t.Fatalf("page %d is found with the file %q, %v", index, found.File, err)
		}
		if index == 22 {
			if err := os.Remove(saved.File); err != nil {
				t.Fatal(err)
			}
		}
	}

	db, err := data.Open(t.Context(), schema())
	if err == nil {
		_, err = db.ExecContext(t.Context(), `UPDATE results SET since = 1`)
	}
	if err := errors.Join(err, kept.Expire(t.Context())); err != nil {
		t.Fatal(err)
	}
	if left, err := data.ListBlobs(t.Context(), folder+"/"); err != nil || len(left) > 0 {
		t.Errorf("expiry left %v, %v", left, err)
	}
}
