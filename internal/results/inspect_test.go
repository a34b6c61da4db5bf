package results

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestInspectSeesEveryCallerAndNoExpiredResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kept := newShelf(t, t.TempDir())
		savePage(t, kept, "s", 0)
		time.Sleep(8 * 24 * time.Hour)
		recent := savePage(t, Open(kept.store, "ann", kept.settings), "s", 0)
		found, err := Inspect(t.Context(), kept.store)
		if want := (Inspected{ID: recent.ID, Hashes: recent.Hashes}); err != nil || len(found) != 1 || found[0] != want {
			t.Errorf("got %v and %v, want only %v", found, err, want)
		}
	})
}
