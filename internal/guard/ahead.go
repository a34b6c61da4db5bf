package guard

import (
	"bytes"
	"context"
)

// Anticipator is an app that can do a part of its After before the result is there.
type Anticipator interface {
	// Anticipate returns what After will find as [Request.Anticipated], or nil.
	Anticipate(ctx context.Context, request *Request) any
}

// anticipation is an app's work for one call. Follow-ups are copies of the call, so it says which.
type anticipation struct {
	call Call
	work any
}

// Anticipate returns the call with all that [Guard.After] can do without its result.
// A front door runs it while it waits for the server, or reads a large result.
func (g *Guard) Anticipate(ctx context.Context, call Call) Call {
	call.anticipation = nil
	call.anticipation, _ = contain(func() (*anticipation, error) { // After meets any fault again, and reports it
		request, _ := g.NewRequest(call)
		app, _ := g.WithPolicies(nil).claim(ctx, request)
		anticipator, ok := app.(Anticipator)
		if !ok {
			return nil, nil
		}
		return &anticipation{call: request.Call, work: anticipator.Anticipate(ctx, request)}, nil
	})
	return call
}

// Anticipated returns what the app worked out ahead of this call's result.
// It is nil if nothing was, or a policy has since redacted the arguments.
func (r *Request) Anticipated() any {
	a := r.anticipation
	if a == nil || a.call.ID != r.ID || a.call.Connector != r.Connector || a.call.Tool != r.Tool || !bytes.Equal(a.call.Input, r.Input) {
		return nil
	}
	return a.work
}

// WarmLog readies the audit log, if the call will have an event. A process
// that serves one call can have the disk do that while it checks the call.
func (g *Guard) WarmLog(ctx context.Context, call Call) {
	_, _ = contain(func() (none struct{}, err error) { // the event meets any fault again, and reports it
		if g.Guards(ctx, call) {
			err = g.log.Warm(ctx)
		}
		return none, err
	})
}
