package results

import (
	"testing"

	"nsx/internal/store"
	"testing/synctest"
	"time"
)

func TestInspectSeesEveryCallerAndNoExpiredResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data := store.New(t.TempDir())
		defer data.Close()
		kept := openFor(data, "")
		savePage(t, kept, "s", 0, 4)
		time.Sleep(8 * 24 * time.Hour)
		recent := savePage(t, Open(kept.store, "ann", kept.settings), "s", 0, 4)
		found, err := Inspect(t.Context(), kept.store)
		if want := (Inspected{ID: recent.ID, Hashes: recent.Hashes}); err != nil || len(found) != 1 || found[0] != want {
			t.Errorf("got %v and %v, want only %v", found, err, want)
		}
	})
}
