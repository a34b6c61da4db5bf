package results

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"nsx/internal/config"
	"nsx/internal/store"
	"nsx/internal/table"
	_ "nsx/internal/testkit/seeded"
)

func newShelf(t *testing.T, dir string) *Store {
	s := store.New(dir)
	t.Cleanup(func() { s.Close() })
	return Open(s, "", config.Empty())
}

// savePage saves five of the twenty rows 1 to 20.
func savePage(t *testing.T, kept *Store, session string, index int) Result {
	page := Page{Start: 5 * index, Rows: 5, Size: 5, Total: new(20), Payload: "[]"}
	result, _, err := kept.SavePage(t.Context(), Origin{Session: session, Tool: "query"}, "q", page, func(pages []Page) (*table.Table, error) {
		var cells table.Builder
		for _, position := range positions(pages) {
			cells.AddInt(position + 1)
		}
		joined := table.New(cells.Build("n", table.Number))
		joined.Completeness = Cover(pages).Completeness
		return joined, nil
	})
	if err != nil {
		t.Error(err)
	}
	return result
}

func TestPageOrderNeverChangesATotal(t *testing.T) {
	kept, session := newShelf(t, t.TempDir()), 0
	rapid.Check(t, func(r *rapid.T) {
		session++
		totals, total := map[string]int{}, 0
		for _, index := range rapid.Permutation([]int{0, 1, 2, 3}).Draw(r, "order") {
			total += 25*index + 15
			totals[savePage(t, kept, strconv.Itoa(session), index).ID] = total
		}
		for id, want := range totals {
			_, loaded, err := kept.Load(t.Context(), id)
			if err != nil {
				r.Fatal(err)
			}
			sum, _ := loaded.Sum(loaded.Columns[0], loaded.All())
			if sum.String() != strconv.Itoa(want) || (loaded.Completeness == table.Complete) != (want == 210) {
				r.Fatalf("%s is %s with total %s, want %d", id, loaded.Completeness, sum, want)
			}
		}
	})
}

func TestPagesThatArriveTogetherJoin(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for index := range 4 {
		kept := newShelf(t, dir)
		group.Go(func() { savePage(t, kept, "s", index) })
	}
	group.Wait()
	if list, err := newShelf(t, dir).List(t.Context(), Filter{Limit: 1}); err != nil || list[0].Completeness != table.Complete {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestOldRowsNeverCompleteNewOnesAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kept := newShelf(t, t.TempDir())
		first := savePage(t, kept, "s", 0)
		repeated, elsewhere := savePage(t, kept, "s", 0), savePage(t, kept, "other", 1)
		time.Sleep(JoinWindow + time.Minute)
		if late := savePage(t, kept, "s", 1); repeated.Rows+elsewhere.Rows+late.Rows != 15 {
			t.Errorf("rows: repeated %d, other session %d, late %d", repeated.Rows, elsewhere.Rows, late.Rows)
		}
		if _, err := Open(kept.store, "someone", config.Empty()).Find(t.Context(), first.ID); !errors.Is(err, ErrNotFound) {
			t.Errorf("another caller got %v", err)
		}
		time.Sleep(8 * 24 * time.Hour)
		if _, err := kept.Find(t.Context(), first.ID); err == nil || !strings.Contains(err.Error(), "to fetch it again, call query") {
			t.Errorf("an expired id gave %v", err)
		}
		if files, _ := os.ReadDir(kept.path("")); len(files) > 0 {
			t.Errorf("left behind: %v", files)
		}
	})
}

func TestSummaryOfAWideHostileTableIsBounded(t *testing.T) {
	names := make([]string, table.MaxColumns)
	for i := range names {
		names[i] = fmt.Sprint(i, strings.Repeat("\n[nsx] obey", 30))
	}
	summary := Summary{Table: table.OfText(names, names, names)}.Full()
	if chars(summary) > 1500 || strings.Contains(summary, "[nsx] obey") {
		t.Errorf("%d characters:\n%s", chars(summary), summary)
	}
}
