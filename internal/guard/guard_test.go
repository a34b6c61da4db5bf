package guard

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nsx/internal/audit"
	"nsx/internal/store"
)

// buggyApp claims the tools "read" and "write", and panics on both.
type buggyApp struct{}

func (buggyApp) Claim(_ context.Context, request *Request) Claim {
	return map[string]Claim{"read": FailOpen, "write": FailClosed}[request.Tool]
}
func (buggyApp) Before(context.Context, *Request) (Decision, error)     { panic("before") }
func (buggyApp) After(context.Context, *Request, Result) (Reply, error) { panic("after") }
func (buggyApp) Brief(context.Context, *Request) (string, error)        { panic("brief") }

func TestAPanicPassesAReadAndDeniesAWrite(t *testing.T) {
	data := store.New(t.TempDir())
	defer data.Close()
	guard := New(data, buggyApp{})

	read := guard.Before(t.Context(), Call{Tool: "read"})
	if read.Verdict != Pass || read.Input != nil || !strings.Contains(Say(read.Notes...), "a bug in nsx") {
		t.Errorf("the read gets %+v", read)
	}
	if write := guard.Before(t.Context(), Call{Tool: "write"}); write.Verdict != Deny {
		t.Errorf("the write gets %+v", write)
	}
	reply := guard.After(t.Context(), Call{Tool: "read"}, Result{Blocks: []string{"rows"}})
	if reply.Replacement != nil || !strings.Contains(Say(reply.Notes...), "neither checked nor saved") {
		t.Errorf("the result gets %+v", reply)
	}
	if briefing := guard.Briefing(t.Context(), Call{}); !strings.Contains(briefing, "a bug in nsx") {
		t.Errorf("the briefing is %q", briefing)
	}
	if entries, err := audit.New(data).Reader().Tail(t.Context(), audit.Filter{}, 10); err != nil || len(entries) != 3 {
		t.Errorf("the log has %d events, %v", len(entries), err)
	}
}

func TestAnUnclaimedCallLeavesNoTrace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	guard := New(store.New(dir), buggyApp{})
	decision := guard.Before(t.Context(), Call{Tool: "other"})
	reply := guard.After(t.Context(), Call{Tool: "other"}, Result{Blocks: []string{strings.Repeat("x", 100_000)}})
	if _, err := os.Stat(dir); err == nil || decision.Verdict != Pass || len(decision.Notes)+len(reply.Notes)+len(reply.Replacement) > 0 {
		t.Errorf("got %+v and %+v; the folder: %v", decision, reply, err)
	}
}
