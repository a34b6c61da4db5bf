package gateway_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync/atomic"
	"testing"

	"nsx/internal/gateway"
	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
)

const ticked = `{"action":"accept","content":{"approve":true}}`

// changingPolicy decides as a test last told it to.
type changingPolicy struct {
	censor
	decision atomic.Value
}

func (p *changingPolicy) Covering(guard.Call) guard.Screen { return p }

func (p *changingPolicy) Call(context.Context, guard.TablesOf) (guard.Decision, error) {
	decision, _ := p.decision.Load().(guard.Decision)
	return decision, nil
}

func (p *changingPolicy) install(o *gateway.Options) { o.Guard = o.Guard.WithPolicies(p) }

func TestPoliciesAreCheckedAgainAfterTheAnswer(t *testing.T) {
	rewrite := guard.Decision{Input: []byte(`{"a":2}`)}
	for _, test := range []struct {
		atPrompt, atAnswer guard.Decision
		denial             string
	}{
		{guard.Decision{}, guard.Denied("freeze", "The books are frozen."), "The books are frozen."},
		{guard.Decision{}, rewrite, "a policy now rewrites this call"},
		{rewrite, rewrite, ""},
	} {
		policy := new(changingPolicy)
		policy.decision.Store(test.atPrompt)
		withRig(t, canElicit, func(r *rig) {
			r.client.call(1, "ledger_write", `{"a":1}`)
			form := r.client.hear("elicitation/create")
			policy.decision.Store(test.atAnswer)
			r.client.answer(form, ticked)
			if test.denial == "" {
				r.server.hear(`{"a":2}`)
				return
			}
			r.client.hear(`"isError":true`, "checked again", test.denial)
			r.server.hearNothing()
		}, policy.install)
	}
}

func TestAYesDoesNotCoverAWarningThatWasNotShown(t *testing.T) {
	policy := new(changingPolicy)
	withRig(t, `{}`, func(r *rig) {
		r.answerHeld(r.held(1, `{}`), approval.Approved)
		policy.decision.Store(guard.Decision{Rules: []string{"repeated-write"}})
		r.answerHeld(r.held(2, `{}`), approval.Approved)
		r.client.call(3, "ledger_write", `{}`)
		r.server.hear("ledger_write")
	}, policy.install)
}

// unreachable is a server that cannot be dialled for a call of a tool.
type unreachable struct {
	upstream.Server
	upstream.Conn
}

func (u unreachable) Connect(listen upstream.Listener, log *slog.Logger) (upstream.Conn, error) {
	conn, err := u.Server.Connect(listen, log)
	return unreachable{Conn: conn}, err
}

func (u unreachable) Start(ctx context.Context, request rpc.Message, related upstream.Listener) func() (rpc.Message, error) {
	if request.Method != rpc.CallTool {
		return u.Conn.Start(ctx, request, related)
	}
	return func() (rpc.Message, error) {
		return rpc.Message{}, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	}
}

func TestACallThatNeverLeftIsNotInDoubt(t *testing.T) {
	withRig(t, canElicit, func(r *rig) {
		r.client.call(1, "ledger_write", `{}`)
		r.client.answer(r.client.hear("elicitation/create"), ticked)
		r.client.hear(`"isError":true`, "approved but not sent", "connection refused")
	}, func(o *gateway.Options) { o.Server = unreachable{Server: o.Server} })
}
