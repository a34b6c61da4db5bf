package guard

import (
	"context"

	"nsx/internal/config"
)

// Preparer is an app whose prompt for a call reads better after some other calls.
type Preparer interface {
	// Needs returns those calls, the most useful first. Their answers may change the list.
	Needs(ctx context.Context, request *Request) ([]Next, error)
}

// Needs returns the reads that a front door should make, if it can, before it
// asks for a decision on a call. They only improve the prompt, so a fault gives none.
func (g *Guard) Needs(ctx context.Context, call Call) []Next {
	request, err := g.NewRequest(call)
	app, _ := g.WithPolicies(nil).claim(ctx, request) // the rehearsal has the policies
	preparer, prepares := app.(Preparer)
	if err != nil || !prepares {
		return nil
	}
	needs, err := contain(func() ([]Next, error) { return preparer.Needs(ctx, request) })
	if err != nil || len(needs) == 0 {
		return nil
	}
	if _, decision, err := g.Rehearse(ctx, call); err != nil || decision.Verdict == Deny {
		return nil
	}
	return withPrefix(needs, request.Prefix)
}

// Identifier is an app whose calls can differ and still ask the same, as the pages of a query do.
type Identifier interface {
	// Identity is the same for exactly those calls to one tool.
	Identity(call Call) string
}

// Identify returns what a call asks, and of whose data.
func (g *Guard) Identify(ctx context.Context, call Call) (string, config.Scope) {
	request, _ := g.NewRequest(call) // Before reports broken settings
	app, _ := g.claim(ctx, request)
	if identifier, ok := app.(Identifier); ok {
		return request.Tool + " " + identifier.Identity(request.Call), request.Scope
	}
	args, _ := call.Args() // unreadable arguments count as none
	return request.Tool + " " + string(args.JSON()), request.Scope
}
