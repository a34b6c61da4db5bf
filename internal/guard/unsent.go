package guard

import (
	"context"
	"errors"
)

// Unsent closes a call that Before asked about and that never left, because
// the person declined or could not be asked. A hook is not told of that.
func (g *Guard) Unsent(ctx context.Context, call Call, why string) error {
	return g.closeUnsent(ctx, call, Result{Blocks: []string{why}, Failed: true, Unsent: true})
}

// Held is [Guard.Unsent] for a call that waits for a yes elsewhere. It may be repeated as it is.
func (g *Guard) Held(ctx context.Context, call Call) error {
	return g.closeUnsent(ctx, call, Result{Blocks: []string{"it was held for approval"}, Failed: true, Unsent: true, Held: true})
}

func (g *Guard) closeUnsent(ctx context.Context, call Call, result Result) error {
	if call.Parts != nil {
		var errs []error
		for _, part := range call.Parts {
			errs = append(errs, g.closeUnsent(ctx, part, result))
		}
		return errors.Join(errs...)
	}
	request, _ := g.NewRequest(call) // Before reported broken settings
	app, claim := g.claim(ctx, request)
	if claim == Unclaimed {
		return nil
	}
	request.Input, _, _ = request.redact(ctx, request.Input, nil) // left out if that fails
	reply, err := contain(func() (Reply, error) { return app.After(ctx, request, result) })
	if err != nil {
		return err
	}
	event := afterEvent(request, Result{}, reply)
	event.Arguments = nil // nothing was sent
	return g.record(ctx, event)
}

// Tracker is an [App] that must learn the end of some calls even when it is not shown their result.
type Tracker interface {
	// Lost reports whether the call is one of those, and if so reads it as unanswered.
	Lost(ctx context.Context, request *Request, cause error) (Reply, bool)
}

// lost tells an app that a result was withheld or unreadable, for the reason in the reply.
func lost(ctx context.Context, app App, request *Request, reply Reply) Reply {
	tracker, ok := app.(Tracker)
	if !ok {
		return reply
	}
	tracked, err := contain(func() (Reply, error) {
		if own, ok := tracker.Lost(ctx, request, errors.New(reply.Message)); ok {
			own.Notes, own.Message = append(reply.Notes, own.Notes...), reply.Message
			return own, nil
		}
		return reply, nil
	})
	if err != nil {
		return reply
	}
	return tracked
}

// Rehearse shows a call to the policies as Before would, and records nothing.
// It returns the request that an app would then be asked about.
func (g *Guard) Rehearse(ctx context.Context, call Call) (*Request, Decision, error) {
	request, err := g.NewRequest(call)
	if err != nil {
		return nil, Decision{}, err
	}
	app, _ := g.claim(ctx, request)
	decision, err := check(ctx, rehearsal{app}, request)
	if decision.Input != nil {
		request.Input = decision.Input
	}
	return request, decision, err
}

// rehearsal is an app that does not decide.
type rehearsal struct{ App }

func (rehearsal) Before(context.Context, *Request) (Decision, error) { return Decision{}, nil }
