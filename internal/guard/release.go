package guard

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// Approved is a call that a person has said yes to.
type Approved struct {
	// Call has the input that they were shown.
	Call Call
	// Original is the input before policies rewrote it, or nil if that is not known.
	Original jsontext.Value
	Answer   Answer
}

// Releaser is an [App] that has the last word on an approved call.
type Releaser interface {
	// Release checks the call again. Unless it denies it, it has recorded on the disk that the call is sent.
	Release(ctx context.Context, request *Request) (Decision, error)
}

// Release decides on an approved call just before it leaves, since settings and
// policies may have changed while the person thought. If the call then stays
// back, for this or any other reason, [Guard.Unsent] closes it.
func (g *Guard) Release(ctx context.Context, approved Approved) Decision {
	approved.Call.settings = nil
	request, err := g.NewRequest(approved.Call)
	app, _ := g.claim(ctx, request)
	var decision Decision
	if err == nil {
		decision, err = contain(func() (Decision, error) { return g.release(ctx, app, request, approved) })
	}
	if err != nil {
		decision = unchecked(decision, FailClosed, err)
	}
	if decision.Verdict != Deny {
		return Decision{}
	}
	decision, event := concealed(ctx, request, decision)
	_ = g.record(ctx, event) // the denial stands either way
	return decision
}

func (g *Guard) release(ctx context.Context, app App, request *Request, approved Approved) (Decision, error) {
	if refusal := request.CheckApprover(approved.Answer.PersonID); refusal != nil {
		return Denied(SecondPersonRule, "Denied, and nothing was sent: "+refusal.Error()+". Tell the user."), nil //nolint:nilerr // a refusal is no fault
	}
	decision, err := g.screenAgain(ctx, app, request, approved.Original)
	if err != nil || decision.Verdict == Deny {
		return decision, err
	}
	switch app := app.(type) {
	case Releaser:
		return app.Release(ctx, request)
	case nil, policyOnly:
		return Denied("changed-since-approval", "Denied, and nothing was sent: the settings no longer say what kind of server this is. Tell the user."), nil
	}
	return Decision{}, nil
}

// screenAgain runs today's policies on the original input, and denies the call unless they give what was approved.
func (g *Guard) screenAgain(ctx context.Context, app App, request *Request, original jsontext.Value) (Decision, error) {
	if request.screen == nil {
		return Decision{}, nil
	}
	asked := request.Call
	if original != nil {
		asked.Input = original
	}
	screen := g.policies.Covering(asked)
	if screen == nil {
		return Decision{}, nil
	}
	decision, err := screen.Call(ctx, tablesOf(ctx, app, request))
	if err != nil || decision.Verdict == Deny {
		return decision, err
	}
	if original != nil && decision.Input != nil && !bytes.Equal(decision.Input, request.Input) {
		return Denied("changed-since-approval", "Denied, and nothing was sent: a policy now rewrites this call, so it is not the one that was approved. Preview it again."), nil
	}
	return Decision{}, nil
}
