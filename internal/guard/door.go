package guard

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
	"nsx/internal/store"
)

// Store returns the data folder that the guard works in. It is not for apps, which have [Request.Store].
func (g *Guard) Store() *store.Store { return g.store }

// Guards reports whether Before and After would act on a call. A relay passes
// any other call on as it came.
func (g *Guard) Guards(ctx context.Context, call Call) bool {
	request, _ := g.NewRequest(call) // the defaults are strict enough to claim by
	// An app's claim spares a reading of the policies.
	_, claim := g.WithPolicies(nil).claim(ctx, request)
	return claim != Unclaimed || g.policies != nil && g.policies.Covering(call) != nil
}

// OnlyReads reports whether an app knows a tool to change nothing.
func (g *Guard) OnlyReads(ctx context.Context, call Call) bool {
	request, _ := g.NewRequest(call) // the defaults name no further reads
	_, claim := g.WithPolicies(nil).claim(ctx, request)
	return claim == FailOpen
}

// Recogniser is an app that can tell its kind of server by the tools on offer.
type Recogniser interface {
	Recognise(ctx context.Context, request *Request, tools []string) error
}

// Introduce shows the apps a server's tools, for a front door that sees them
// listed before any is called.
func (g *Guard) Introduce(ctx context.Context, session Call, tools []string) error {
	request, _ := g.NewRequest(session) // Before reports broken settings
	for _, app := range g.apps {
		if recogniser, ok := app.(Recogniser); ok {
			if err := recogniser.Recognise(ctx, request, tools); err != nil {
				return err
			}
		}
	}
	return nil
}

// Refuse denies a call for a reason of the front door's own. Its arguments have
// passed no policy, so they stay out of the audit log.
func (g *Guard) Refuse(ctx context.Context, call Call, rule, reason string) Decision {
	call.Input = nil
	request, _ := g.NewRequest(call) // only the scope is needed
	g.splitPrefix(ctx, request)
	decision := Denied(rule, reason)
	_ = g.record(ctx, beforeEvent(request, decision)) // the denial stands either way
	return decision
}

// Answer is what became of the question that an Ask put to a person.
type Answer struct {
	// Outcome is approved, declined or held.
	Outcome string
	// Means is how the answer came, and By who gave it.
	Means, By string
	// PersonID is set if they were signed in as a [Person].
	PersonID string
}

// Answered audits an answer, for a call and for each of its parts.
func (g *Guard) Answered(ctx context.Context, call Call, answer Answer) error {
	for _, part := range call.Parts {
		if err := g.Answered(ctx, part, answer); err != nil {
			return err
		}
	}
	return g.PrepareAnswered(ctx, call, answer)()
}

// PrepareAnswered returns a function that audits an answer to one call. It reads
// no state, so it can run inside a transaction on the state database.
func (g *Guard) PrepareAnswered(ctx context.Context, call Call, answer Answer) func() error {
	request, _ := g.NewRequest(call) // only the scope is needed
	g.splitPrefix(ctx, request)
	event := newEvent(audit.Approval, request)
	event.Outcome, event.Message, event.By = answer.Outcome, answer.Means, answer.By
	return func() error { return g.record(ctx, event) }
}

// Redacted returns a call's arguments as a front door may store them.
func (g *Guard) Redacted(ctx context.Context, call Call) (jsontext.Value, error) {
	request, _ := g.NewRequest(call) // Before reported broken settings
	g.claim(ctx, request)            // finds the call's policies
	input, _, err := request.redact(ctx, request.Input, nil)
	return input, err
}
