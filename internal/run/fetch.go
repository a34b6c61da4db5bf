package run

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"nsx/internal/guard"
	"nsx/internal/table"
)

// Need is a read that an operation wants made.
type Need struct {
	// Call needs only its tool and input.
	Call guard.Call
	// For names in a few words what it is for: "periods".
	For string
	// MaxAge is how long an earlier result of the same call will do. None from before NotBefore does.
	MaxAge    time.Duration
	NotBefore time.Time
	// Optional marks a call whose tool some connectors lack. The agent is asked for it only once.
	Optional bool
}

// Fetched is what came of a [Need].
type Fetched struct {
	Time time.Time `json:"time"`
	// ResultID names the saved result, with all its pages, if one was saved.
	ResultID string `json:"result_id,omitzero"`
	// Failure says why there is no answer: a denial, or the server's error as the app classed it.
	Failure string `json:"failure,omitzero"`
	// Advice is the next step after a failure.
	Advice string `json:"advice,omitzero"`
}

// Err returns the failure with its next step, or nil.
func (f Fetched) Err() error {
	if f.Failure == "" {
		return nil
	}
	return errors.New(strings.TrimSpace(f.Failure + "\n" + f.Advice))
}

func fetchedFrom(reply guard.Reply) Fetched {
	fetched := Fetched{Time: time.Now(), ResultID: reply.ResultID}
	if reply.Message != "" {
		fetched.Failure, fetched.Advice = table.Line(reply.Message, 0), strings.Join(reply.Notes, " ")
	}
	return fetched
}

// PendingError lists the calls that the agent must make before an operation can go on.
type PendingError struct{ Needs []Need }

func (*PendingError) Error() string { return "the agent has calls to make first" }

// Fetcher serves one run of an operation. Under hooks an operation runs again
// after each batch of calls, and gets as far as the results that have passed.
type Fetcher struct {
	Guard *guard.Guard
	// Resumes is set if a result serves until [Fetcher.Done], even in a later try of the operation. With Fresh, no older one does.
	Resumes, Fresh bool
	// Made lists the reads that were used, each once.
	Made []Made

	used []string
}

// Made is a read with what came of it.
type Made struct {
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
	Fetched
}

const (
	// fetchPages is as many as a query can have, at a thousand rows each.
	fetchPages = 1000
	// fetchedTogether leaves room for others under an account's limit on calls in flight.
	fetchedTogether = 3
)

// Fetch returns what came of each need, for the account of a request. The runner
// makes the calls. With none, the error is a [PendingError] until the agent has.
func (f *Fetcher) Fetch(ctx context.Context, runner *Runner, account *guard.Request, needs []Need) ([]Fetched, error) {
	fetched, err := f.fetch(ctx, runner, account, needs)
	for i := 0; err == nil && i < len(needs); i++ {
		made := Made{Tool: needs[i].Call.Tool, Arguments: needs[i].Call.Input, Fetched: fetched[i]}
		f.Made = append(slices.DeleteFunc(f.Made, func(m Made) bool { return m.Tool == made.Tool && bytes.Equal(m.Arguments, made.Arguments) }), made)
	}
	return fetched, err
}

func (f *Fetcher) fetch(ctx context.Context, runner *Runner, account *guard.Request, needs []Need) ([]Fetched, error) {
	needs = slices.Clone(needs)
	fetched, keys := make([]Fetched, len(needs)), make([]key, len(needs))
	log := fetchLog{store: f.Guard.Store()}
	var due []int
	for i, need := range needs {
		call := account.Call
		call.Tool, call.Prefix, call.Input = account.Prefix+need.Call.Tool, "", need.Call.Input
		needs[i].Call, keys[i] = call, keyOf(ctx, f.Guard, call)
		earlier, err := log.find(ctx, keys[i])
		if err != nil {
			return nil, err
		}
		if f.Fresh {
			need.MaxAge = 0
		}
		f.used = append(f.used, keys[i].call)
		if earlier.serves(need, runner == nil, f.Resumes) && isKept(ctx, account, earlier.Fetched) {
			fetched[i] = earlier.Fetched
		} else {
			due = append(due, i)
		}
	}
	if runner == nil {
		return fetched, f.leaveToAgent(ctx, needs, keys, due, fetched)
	}
	var group errgroup.Group
	group.SetLimit(fetchedTogether)
	for _, i := range due {
		group.Go(func() error {
			fetched[i] = runner.fetch(ctx, needs[i])
			resumes := f.Resumes && fetched[i].ResultID != ""
			if needs[i].MaxAge == 0 && !resumes || fetched[i].Failure != "" {
				return context.Cause(ctx)
			}
			return log.record(ctx, keys[i], logged{Fetched: fetched[i], Used: !resumes})
		})
	}
	return fetched, group.Wait()
}

func isKept(ctx context.Context, account *guard.Request, fetched Fetched) bool {
	if fetched.ResultID == "" {
		return true
	}
	result, err := account.Results().Find(ctx, fetched.ResultID)
	return err == nil && result.Stale == ""
}

// leaveToAgent notes which calls are awaited. Once the agent has passed over none but optional ones, those fail.
func (f *Fetcher) leaveToAgent(ctx context.Context, needs []Need, keys []key, due []int, fetched []Fetched) error {
	log := fetchLog{store: f.Guard.Store()}
	var pending PendingError
	passedOver := true
	for _, i := range due {
		rest, isAwaited := log.awaited(ctx, keys[i])
		passedOver = passedOver && isAwaited && rest == nil && needs[i].Optional
		if rest != nil {
			needs[i].Call.Input = rest
		}
		if err := log.await(ctx, keys[i], rest); err != nil {
			return err
		}
		pending.Needs = append(pending.Needs, needs[i])
		fetched[i] = Fetched{Time: time.Now(), Failure: "the call was not made"}
	}
	if passedOver {
		return nil
	}
	return &pending
}

// Done marks the results that the operation used, so that only their MaxAge keeps them in use.
func (f *Fetcher) Done(ctx context.Context) error {
	return fetchLog{store: f.Guard.Store()}.markUsed(ctx, f.used)
}

func (r Runner) fetch(ctx context.Context, need Need) Fetched {
	if r.Recorded != nil {
		return r.Recorded(ctx, need.Call)
	}
	if r.lacks(need.Call) {
		return Fetched{Time: time.Now(), Failure: "the connector has no tool " + need.Call.Tool}
	}
	// A need is a read, so nobody is asked about it.
	r.MaxPages, r.Approve = fetchPages, nil
	call := need.Call
	call.ID, call.Awaited = "call-"+strings.ToLower(rand.Text()[:16]), true
	r.announce(guard.Next{Call: call, Why: "For the " + need.For})
	t := r.RunDecided(ctx, call, r.Guard.Before(context.WithoutCancel(ctx), call))
	if len(t.Outcomes) == 0 {
		return Fetched{Time: time.Now(), Failure: t.Notes[0]}
	}
	// A page that failed stands after the pages that were joined.
	last := t.Outcomes[0]
	for _, outcome := range t.Outcomes {
		if outcome.After.Step == guard.NextPage {
			last = outcome
		}
	}
	return fetchedFrom(last.Reply)
}

// Before is [guard.Guard.Before] for a call of the agent's. An operation that awaits the call learns of its denial.
func Before(ctx context.Context, g *guard.Guard, call guard.Call) guard.Decision {
	decision := g.Before(ctx, call)
	if decision.Verdict != guard.Deny {
		return decision
	}
	log := fetchLog{store: g.Store()}
	if k, isAwaited := log.awaitedCall(ctx, g, call); isAwaited {
		_ = log.record(ctx, k, logged{Fetched: Fetched{Time: time.Now(), Failure: decision.Reason}}) // at worst it is asked for again
	}
	return decision
}

// After is [guard.Guard.After] for a call of the agent's. If an operation awaits the result, it gets it.
func After(ctx context.Context, g *guard.Guard, call guard.Call, result guard.Result) guard.Reply {
	if call.Awaited {
		return g.After(ctx, call, result)
	}
	log := fetchLog{store: g.Store()}
	k, isAwaited := log.awaitedCall(ctx, g, call)
	call.Awaited = isAwaited
	reply := g.After(ctx, call, result)
	if !isAwaited {
		return reply
	}
	// If either fails, the operation asks for the call again.
	if at := slices.IndexFunc(reply.Next, continues); at >= 0 {
		_ = log.await(ctx, k, reply.Next[at].Call.Input)
	} else {
		_ = log.record(ctx, k, logged{Fetched: fetchedFrom(reply)})
	}
	return reply
}

func continues(next guard.Next) bool { return next.Step == guard.NextPage || next.Step == guard.Retry }
