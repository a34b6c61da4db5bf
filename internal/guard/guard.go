package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/store"
)

// Claim says whether a call is an app's, and what happens if it cannot be checked.
type Claim int

// A call that no app or policy claims is neither touched nor recorded.
const (
	Unclaimed Claim = iota
	FailOpen
	FailClosed
)

// App is what the guard knows of one kind of server.
type App interface {
	// Claim cannot fail: where stored state is unreadable, it goes by names.
	Claim(ctx context.Context, request *Request) Claim
	Before(ctx context.Context, request *Request) (Decision, error)
	After(ctx context.Context, request *Request, result Result) (Reply, error)
	// Brief returns what a new session should know. The request has no tool,
	// and no connector unless the front door serves only one.
	Brief(ctx context.Context, request *Request) (string, error)
}

// Guard decides on calls and shapes their results. It is safe for concurrent use.
type Guard struct {
	store    *store.Store
	log      audit.Log
	apps     []App
	policies Policies
	declared Declared
}

// Declared is what a guard is told of the apps and operations around it.
type Declared struct {
	// Settings are those of the apps.
	Settings []config.Setting
	// OwnTools names the tools that the gateway adds to a server. No app claims them.
	OwnTools []string
	// ToolOpenings are how the names of apps' tools begin, where they begin alike.
	ToolOpenings []string
}

// New returns a guard over a data folder. The first app to claim a call gets it.
func New(s *store.Store, apps ...App) *Guard {
	return &Guard{store: s, log: audit.New(s), apps: apps}
}

// With returns a guard that knows what is declared.
func (g *Guard) With(declared Declared) *Guard {
	changed := *g
	changed.declared = declared
	return &changed
}

// AppSettings lists the settings that the apps declare.
func (g *Guard) AppSettings() []config.Setting { return g.declared.Settings }

// IsOwnTool reports whether the gateway answers a tool itself.
func (g *Guard) IsOwnTool(name string) bool { return slices.Contains(g.declared.OwnTools, name) }

// Before decides on a call that is about to leave.
func (g *Guard) Before(ctx context.Context, call Call) Decision {
	request, settingsErr := g.NewRequest(call)
	app, claim := g.claim(ctx, request)
	if refusal, isRefused := g.screenOwnTool(ctx, request); isRefused {
		return refusal
	}
	if claim == Unclaimed {
		return Decision{}
	}
	decision, err := contain(func() (Decision, error) { return check(ctx, app, request) })
	if settingsErr != nil {
		err = settingsErr
	}
	if err != nil {
		decision = unchecked(decision, claim, err)
	}
	decision, event := concealed(ctx, request, withKnownAsker(request, decision))
	if auditErr := g.record(ctx, event); auditErr != nil && err == nil {
		if decision.Write != nil {
			_ = g.Unsent(ctx, call, "it could not be audited") // the denial reports the fault
		}
		decision = unchecked(decision, claim, auditErr)
	}
	return decision
}

// Unreadable decides on a call of which only the name could be read.
func (g *Guard) Unreadable(ctx context.Context, call Call, cause error) Decision {
	request, _ := g.NewRequest(call) // the defaults are strict enough to claim by
	_, claim := g.claim(ctx, request)
	if claim == Unclaimed {
		return Decision{}
	}
	decision, event := concealed(ctx, request, unchecked(Decision{}, claim, cause))
	_ = g.record(ctx, event) // the decision already reports a fault
	return decision
}

// unchecked is what becomes of a decision when nsx itself fails: a denial
// stands, a read goes through untouched, and anything else is denied.
// Without a team's database nobody can be verified, so a read is then denied too.
func unchecked(reached Decision, claim Claim, cause error) Decision {
	switch {
	case reached.Verdict == Deny:
		reached.Notes = append(reached.Notes, fmt.Sprintf("nsx also met a fault of its own: %v.", cause))
		return reached
	case claim == FailOpen && !store.IsDown(cause):
		return Decision{
			Rules: []string{"unchecked"},
			Notes: []string{fmt.Sprintf("This read went through as it was, unguarded: %v. Tell the user.", cause)},
		}
	}
	denial := Denied("unchecked", fmt.Sprintf("Denied, because nsx could not check and record this call: %v. Nothing was sent. Tell the user.", cause))
	denial.Input = reached.Input // audited, in place of what a policy took out
	return denial
}

// After shapes the result of a call, or gives the next step for its failure.
func (g *Guard) After(ctx context.Context, call Call, result Result) Reply {
	request, _ := g.NewRequest(call) // Before reported broken settings; the defaults serve here
	app, claim := g.claim(ctx, request)
	if claim == Unclaimed {
		return Reply{}
	}
	policed := screenResult(ctx, request, result)
	shown := result
	if policed.Changed != nil {
		shown = *policed.Changed
	}
	reply, err := contain(func() (Reply, error) {
		if policed.Refusal != "" {
			return Reply{Outcome: "withheld", Message: policed.Refusal}, nil
		}
		return g.read(store.FlushedLater(ctx), app, request, shown) // the event follows
	})
	if err != nil {
		reply = Reply{Outcome: "unchecked", Message: err.Error()}
		reply.Notes = []string{fmt.Sprintf("This result was neither checked nor saved: %v. Tell the user.", err)}
	}
	if err != nil || policed.Refusal != "" {
		reply = lost(ctx, app, request, reply)
	}
	reply = policed.applyTo(reply)
	reply.Next = withPrefix(restored(reply.Next, call, request.Call), request.Prefix)

	event := afterEvent(request, result, reply)
	event.Rules = append(event.Rules, policed.Rules...)
	switch auditErr := g.record(ctx, event); {
	case store.IsDown(auditErr) && reply.Write == nil && !reply.Withheld:
		// A team's log has every result that was shown. Only a write's outcome matters more than that.
		refusal := fmt.Sprintf("This result was withheld, because nsx could not record it: %v. The call itself was made. Tell the user.", auditErr)
		return PolicyResult{Refusal: refusal}.applyTo(Reply{Outcome: "withheld"})
	case auditErr != nil && err == nil:
		reply.Notes = append(reply.Notes, fmt.Sprintf("This result is missing from the audit log: %v. Tell the user.", auditErr))
	}
	return reply
}

// Briefing returns what the apps want a new session to know.
func (g *Guard) Briefing(ctx context.Context, session Call) string {
	request, fault := g.NewRequest(session)
	var parts []string
	for _, app := range g.apps {
		brief, err := contain(func() (string, error) { return app.Brief(ctx, request) })
		parts = append(parts, brief)
		if err != nil {
			fault = err
		}
	}
	if fault != nil {
		parts = append(parts, fmt.Sprintf("Reads are unguarded and writes are denied: %v. Tell the user.", fault))
	}
	return Say(parts...)
}

// claim finds a request's app and its policies. Under a policy, even a read fails closed.
func (g *Guard) claim(ctx context.Context, request *Request) (App, Claim) {
	if g.policies != nil {
		request.screen = g.policies.Covering(request.Call)
	}
	g.splitPrefix(ctx, request)
	for _, app := range g.apps {
		if g.IsOwnTool(request.Tool) {
			break
		}
		switch claim := app.Claim(ctx, request); {
		case claim != Unclaimed && request.screen != nil:
			return app, FailClosed
		case claim != Unclaimed:
			return app, claim
		}
	}
	if request.screen != nil {
		return policyOnly{}, FailClosed
	}
	return nil, Unclaimed
}

func (g *Guard) record(ctx context.Context, event audit.Event) error {
	_, err := contain(func() (struct{}, error) { return struct{}{}, g.log.Append(ctx, event) })
	return err
}

// contain turns a panic into an error, so that a bug decides a call no
// differently from a broken disk.
func contain[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			summary, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			err = fmt.Errorf("a bug in nsx (%s); please report it", summary)
		}
	}()
	return work()
}
