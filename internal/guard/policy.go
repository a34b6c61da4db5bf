package guard

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
)

// Policies are an organisation's own rules, for any server.
type Policies interface {
	// Covering returns the policies of one call, or nil if it has none. If they
	// cannot be read, the screen's methods say so.
	Covering(call Call) Screen
}

// Screen is the policies that cover one call.
type Screen interface {
	// Call may deny the call or rewrite its input.
	Call(ctx context.Context, tables TablesOf) (Decision, error)
	// Result may refuse the result or change it.
	Result(ctx context.Context, result Result) (PolicyResult, error)
	// Redact takes from the texts what the policies would take from a result.
	Redact(ctx context.Context, texts []string) ([]string, error)
}

// TablesOf returns the tables that the call touches if it has this input.
type TablesOf func(input jsontext.Value) ([]string, error)

// PolicyResult is what policies made of a result.
type PolicyResult struct {
	// Changed is nil if the result may be shown as it came.
	Changed *Result
	// Refusal is why it may not be shown at all.
	Refusal string
	Notes   []string
	Rules   []string
}

// TableReader is an [App] that can tell policies which tables a call touches.
type TableReader interface {
	Tables(ctx context.Context, request *Request) ([]string, error)
}

// WithPolicies returns a guard that runs the policies around its apps.
func (g *Guard) WithPolicies(policies Policies) *Guard {
	changed := *g
	changed.policies = policies
	return &changed
}

// TablesOf returns what the call's app can tell a policy of its tables.
func (g *Guard) TablesOf(ctx context.Context, call Call) TablesOf {
	request, _ := g.NewRequest(call) // the defaults are strict enough to claim by
	app, _ := g.claim(ctx, request)
	return tablesOf(ctx, app, request)
}

func tablesOf(ctx context.Context, app App, request *Request) TablesOf {
	return func(input jsontext.Value) ([]string, error) {
		reader, ok := app.(TableReader)
		if !ok {
			return nil, nil
		}
		changed := *request
		changed.Input = input
		return reader.Tables(ctx, &changed)
	}
}

// policyOnly stands in for an app where only a policy claims a call.
type policyOnly struct{}

func (policyOnly) Claim(context.Context, *Request) Claim              { return FailClosed }
func (policyOnly) Before(context.Context, *Request) (Decision, error) { return Decision{}, nil }
func (policyOnly) Brief(context.Context, *Request) (string, error)    { return "", nil }

func (policyOnly) After(_ context.Context, _ *Request, result Result) (Reply, error) {
	if result.Failed {
		return Reply{Outcome: "error", Message: fmt.Sprintf("%.500s", result.Text())}, nil
	}
	return Reply{Outcome: "unknown"}, nil
}

// check runs the policies, then the app on the arguments that will really be sent.
func check(ctx context.Context, app App, request *Request) (Decision, error) {
	if request.screen == nil {
		return app.Before(ctx, request)
	}
	decision, err := request.screen.Call(ctx, tablesOf(ctx, app, request))
	if err != nil || decision.Verdict == Deny {
		return decision, err
	}
	rewritten := *request
	if decision.Input != nil {
		rewritten.Input = decision.Input
	}
	later, err := app.Before(ctx, &rewritten)
	return decision.Then(later), err
}

// Redacted returns the texts without what the call's policies keep from the
// agent. Before a call, an app passes through it whatever it stores of the
// arguments. After one, it is given them redacted.
func (r *Request) Redacted(ctx context.Context, texts ...string) ([]string, error) {
	_, texts, err := r.redact(ctx, r.Input, texts)
	return texts, err
}

func (r *Request) redact(ctx context.Context, input jsontext.Value, texts []string) (jsontext.Value, []string, error) {
	if r.screen == nil {
		return input, texts, nil
	}
	redacted, err := contain(func() ([]string, error) {
		return r.screen.Redact(ctx, slices.Concat([]string{string(input)}, texts))
	})
	if err != nil {
		return nil, nil, err
	}
	if len(input) > 0 {
		input = jsontext.Value(redacted[0])
	}
	return input, redacted[1:], nil
}

// concealed returns a decision as it may be shown, and its event as it may be
// kept. What cannot be redacted stays out of the log; the agent still hears it,
// since it holds only what the agent sent.
func concealed(ctx context.Context, request *Request, decision Decision) (Decision, audit.Event) {
	event := beforeEvent(request, decision)
	if request.screen == nil {
		return decision, event
	}
	var write audit.Write
	if event.Write != nil {
		write = *event.Write
		event.Write = &write
	}
	// The texts are redacted as one list, in which these are their places.
	const (
		claimsAt = iota
		externalIDAt
		reasonAt
		notesAt
	)
	texts := []string{claimsAt: string(Args(event.Claims).JSON()), externalIDAt: write.ExternalID, reasonAt: decision.Reason}
	texts = append(texts, decision.Notes...)
	event.Claims, write.ExternalID = nil, ""
	input, texts, err := request.redact(ctx, event.Arguments, texts)
	if err != nil {
		event.Arguments, event.Message = nil, fmt.Sprintf("Arguments and reason left out, because they could not be redacted: %v.", err)
		return decision, event
	}
	event.Claims, _ = Call{Input: jsontext.Value(texts[claimsAt])}.Args() // left out if a policy garbled them
	write.ExternalID = texts[externalIDAt]
	decision.Reason = texts[reasonAt]
	decision.Notes = texts[notesAt:]
	event.Arguments, event.Message = input, decision.Reason
	return decision, event
}

// screenResult runs the policies on a result, and redacts the request's
// arguments in place: what is stored from here on is taken from these two.
func screenResult(ctx context.Context, request *Request, result Result) PolicyResult {
	if request.screen == nil {
		return PolicyResult{}
	}
	policed, err := contain(func() (PolicyResult, error) { return request.screen.Result(ctx, result) })
	if err != nil {
		request.Input = nil
		return unscreened(err)
	}
	input, texts, err := request.redact(ctx, request.Input, append([]string{policed.Refusal}, policed.Notes...))
	request.Input = input
	if err != nil {
		return unscreened(err)
	}
	if policed.Refusal != "" {
		policed.Refusal = cmp.Or(texts[0], "Withheld by a policy.")
	}
	policed.Notes = texts[1:]
	return policed
}

func unscreened(cause error) PolicyResult {
	return PolicyResult{
		Refusal: fmt.Sprintf("This result was withheld, because nsx could not check it against the policies: %v. The call itself was made. Tell the user.", cause),
		Rules:   []string{"unchecked"},
	}
}

// applyTo makes a reading of the changed result into a reply that stands in for the original.
func (s PolicyResult) applyTo(reply Reply) Reply {
	switch {
	case s.Refusal != "":
		reply.Redacted, reply.Withheld = new(Failure(Say(s.Refusal))), true
		reply.Replacement = reply.Redacted.Blocks
	case s.Changed != nil:
		reply.Redacted = s.Changed
		if reply.Replacement == nil {
			reply.Replacement = append([]string{}, s.Changed.Blocks...)
		}
	}
	reply.Notes = slices.Concat(s.Notes, reply.Notes)
	return reply
}

// restored gives follow-ups back the arguments that were redacted before the app saw them.
func restored(follow []Next, sent, redacted Call) []Next {
	if bytes.Equal(sent.Input, redacted.Input) {
		return follow
	}
	original, _ := sent.Args() // unreadable arguments count as none
	seen, _ := redacted.Args()
	for i, next := range follow {
		args, _ := next.Call.Args()
		for name, value := range args {
			if bytes.Equal(value, seen[name]) && original[name] != nil {
				args[name] = original[name]
			}
		}
		follow[i].Call = next.Call.With(args)
	}
	return follow
}
