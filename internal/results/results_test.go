package results

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"nsx/internal/store"
	"nsx/internal/table"
	"nsx/internal/testkit/storetest"
)

func TestResultsAreTheirCallersAlone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		ann, bob, ctx := openFor(open(), "ann"), openFor(open(), "bob"), t.Context()
		savePage(t, ann, "s", 0, 4)
		anns, bobs := savePage(t, ann, "s", 1, 4), savePage(t, bob, "s", 2, 4)
		if anns.Pages != 2 || bobs.Pages != 1 {
			t.Errorf("pages: ann %d, bob %d", anns.Pages, bobs.Pages)
		}
		for _, other := range []*Store{bob, openFor(open(), "")} {
			_, _, loadErr := other.Load(ctx, anns.ID)
			_, _, rawErr := other.Raw(ctx, anns.ID)
			_, fileErr := other.WithFile(ctx, anns.ID)
			_, receivedErr := other.Received(ctx, anns.ID)
			for _, err := range []error{loadErr, rawErr, fileErr, receivedErr} {
				if !errors.Is(err, ErrNotFound) {
					t.Errorf("caller %q got %v", other.caller, err)
				}
			}
		}
		if list, err := bob.List(ctx, Filter{}); err != nil || len(list) != 1 || list[0].ID != bobs.ID {
			t.Errorf("bob lists %v, %v", list, err)
		}
		if (anns.File == "") != ann.store.Shared() {
			t.Errorf("a caller with a token is told of the file %q", anns.File)
		}
		signedIn := openFor(open(), "ann")
		signedIn.Role = "3"
		found, loaded, err := signedIn.Load(ctx, anns.ID)
		if err != nil || loaded.Len() != 10 {
			t.Fatalf("on another replica: %v", err)
		}
		if summary := (Summary{Result: found, Table: loaded}).Full(); found.File != "" || strings.Contains(summary, "→") {
			t.Errorf("a caller on another machine is told of a file: %s", summary)
		}
	})
}

func TestLargeAndRawResultsComeBackAsSaved(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		for _, payload := range []string{"text \x00\xff", strings.Repeat("[1]", 100_000)} {
			saved, err := openFor(open(), "").Save(t.Context(), Draft{Origin: Origin{Session: "s", Title: "a\x00b"}, Raw: payload})
			if err != nil {
				t.Fatal(err)
			}
			kept := openFor(open(), "")
			if _, got, err := kept.Raw(t.Context(), saved.ID); err != nil || got != payload {
				t.Errorf("got %.20q, %v", got, err)
			}
			if _, err := kept.WithFile(t.Context(), saved.ID); errors.Is(err, ErrNoFile) != kept.store.Shared() {
				t.Errorf("its file: %v", err)
			}
			if list, err := kept.List(t.Context(), Filter{Session: "s", Limit: 1}); err != nil || list[0].ID != saved.ID {
				t.Errorf("listed %v, %v", list, err)
			}
		}
	})
}

func TestOldRowsNeverCompleteNewOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data := store.New(t.TempDir())
		defer data.Close()
		kept := openFor(data, "")
		savePage(t, kept, "s", 0, 4)
		repeated, elsewhere := savePage(t, kept, "s", 0, 4), savePage(t, kept, "other", 1, 4)
		time.Sleep(JoinWindow + time.Minute)
		if late := savePage(t, kept, "s", 1, 4); repeated.Rows+elsewhere.Rows+late.Rows != 15 {
			t.Errorf("rows: repeated %d, other session %d, late %d", repeated.Rows, elsewhere.Rows, late.Rows)
		}
	})
}

func TestExpiryLeavesOnlyTheCall(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		kept, ctx := openFor(open(), ""), t.Context()
		var last Result
		for index := range 7 {
			last = savePage(t, kept, "s", index, 9)
		}
		_, _ = kept.WithFile(ctx, last.ID) // only a folder makes one
		db, err := kept.store.Open(ctx, schema())
		if err == nil {
			_, err = db.ExecContext(ctx, "UPDATE results SET since = since - ?", 8*secondsPerDay)
		}
		if err != nil {
			t.Fatal(err)
		}
		_, err = openFor(open(), "").Find(ctx, last.ID)
		if expired, ok := errors.AsType[*ExpiredError](err); !ok || expired.Result.Warnings != nil || !strings.Contains(err.Error(), "to fetch it again, call query") {
			t.Errorf("an expired id gave %v", err)
		}
		if files, err := kept.store.ListBlobs(ctx, blobName("")); err != nil || len(files) > 0 {
			t.Errorf("left behind: %v, %v", files, err)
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

func TestDistinctCountsEachValueOnce(t *testing.T) {
	for _, values := range []int{1, 2, 3, 7, 1000} {
		var cells table.Builder
		for row := range values + values/2 {
			cells.AddInt(row % values)
		}
		if got := distinct(cells.Build("n", table.Text)); got != values {
			t.Errorf("got %d, want %d", got, values)
		}
	}
}
