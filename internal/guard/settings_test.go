package guard

import (
	"context"
	"os"
	"testing"

	"nsx/internal/config"
	"nsx/internal/store"
)

// writer denies a call if read_only is on, both before the question and after it.
type writer struct{ policyOnly }

func (w writer) Release(ctx context.Context, request *Request) (Decision, error) {
	return w.Before(ctx, request)
}

func (writer) Before(_ context.Context, request *Request) (Decision, error) {
	if request.Settings.ReadOnly {
		return Denied("read-only", "Denied."), nil
	}
	return Decision{Verdict: Ask}, nil
}

func TestSettingsAreReadOnceACallAndAgainAfterAnAnswer(t *testing.T) {
	data := store.New(t.TempDir())
	defer data.Close()
	set := func(settings string) {
		if err := os.WriteFile(config.Path(data.Path()), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	g, write := New(data, writer{}), Call{Connector: "erp", Tool: "write"}
	set("read_only = false")
	begun := g.Begin(write)
	set("read_only = true")

	if got := g.Before(t.Context(), begun); got.Verdict != Ask {
		t.Errorf("a call that had begun got %+v", got)
	}
	if got := g.Release(t.Context(), Approved{Call: begun}); got.Verdict != Deny {
		t.Errorf("after the answer it got %+v", got)
	}
	if got := g.Before(t.Context(), write); got.Verdict != Deny {
		t.Errorf("the next call got %+v", got)
	}
}
