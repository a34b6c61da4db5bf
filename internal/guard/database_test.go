package guard

import (
	"context"
	"strings"
	"testing"

	"nsx/internal/audit"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
)

// readingApp claims every call as a read, and runs a function while it looks at one.
type readingApp struct{ meanwhile func() }

func (readingApp) Claim(context.Context, *Request) Claim           { return FailOpen }
func (readingApp) Brief(context.Context, *Request) (string, error) { return "", nil }

func (a readingApp) Before(context.Context, *Request) (Decision, error) {
	a.meanwhile()
	return Decision{}, nil
}

func (a readingApp) After(context.Context, *Request, Result) (Reply, error) {
	a.meanwhile()
	return Reply{}, nil
}

func TestAReadThatATeamsDatabaseCannotRecordIsRefused(t *testing.T) {
	cluster := testkit.StartCluster(t)
	data := storetest.At(t, cluster.URL)
	guard := New(data, readingApp{meanwhile: cluster.Crash})
	call := Call{Connector: "erp", Tool: "read", Input: []byte(`{}`)}

	if decision := guard.Before(t.Context(), call); decision.Verdict != Deny || !strings.Contains(decision.Reason, "unavailable") {
		t.Errorf("the call got %+v", decision)
	}
	cluster.Start()
	reply := guard.After(t.Context(), call, Result{Blocks: []string{"rows"}})
	if !reply.Withheld || !strings.Contains(strings.Join(reply.Replacement, ""), "could not record") {
		t.Errorf("its result got %+v", reply)
	}
	cluster.Start()
	if decision := New(data, readingApp{meanwhile: func() {}}).Before(t.Context(), call); decision.Verdict != Pass || decision.Notes != nil {
		t.Errorf("after the outage the call got %+v", decision)
	}
	if chain, err := audit.New(data).Reader().Verify(t.Context(), audit.Head{}); err != nil || chain.Head.Seq != 1 {
		t.Errorf("the log has %+v, %v", chain, err)
	}
}
