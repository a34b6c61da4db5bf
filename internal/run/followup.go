package run

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nsx/internal/guard"
	"nsx/internal/table"
)

// maxOtherSteps caps the follow-ups of one call that are not pages.
const maxOtherSteps = 12

// followUp runs what the guard asks for after a call. A step that it may not
// run is left to the agent, in words.
func (r *Runner) followUp(ctx context.Context, first Outcome, notes []string) Transcript {
	t := Transcript{Outcomes: []Outcome{first}, Notes: notes, Pages: 1}
	for at := 0; at < len(t.Outcomes); {
		from := &t.Outcomes[at]
		if len(from.Reply.Next) == 0 {
			at++
			continue
		}
		next := from.Reply.Next[0]
		from.Reply.Next = from.Reply.Next[1:]
		if from.approved && next.Step == guard.Retry {
			continue
		}
		done, ok := r.step(ctx, &t, first.Call, next)
		switch {
		case !ok:
			from.Reply.Notes = append(from.Reply.Notes, next.Words(first.Call))
		case next.Step == guard.Retry:
			done.After, done.parent = from.After, from.parent
			done.Reply.Next = append(done.Reply.Next, from.Reply.Next...)
			*from = done
		default:
			done.After, done.parent = next, at
			t.Outcomes = append(t.Outcomes, done)
		}
	}
	t.Outcomes = withoutCoveredPages(t.Outcomes)
	return t
}

// withoutCoveredPages lets the summary of a page take the place of the pages before it, which it covers.
func withoutCoveredPages(outcomes []Outcome) []Outcome {
	covered := map[int]bool{}
	for at, page := range outcomes {
		if page.After.Step != guard.NextPage || !page.IsSummarised() {
			continue
		}
		for ; outcomes[at].After.Step == guard.NextPage; at = outcomes[at].parent {
			covered[at] = true
		}
		page.After = outcomes[at].After
		outcomes[at] = page
	}
	var kept []Outcome
	for at, o := range outcomes {
		if !covered[at] {
			kept = append(kept, o)
		}
	}
	return kept
}

// step runs one follow-up, and reports whether it did.
func (r *Runner) step(ctx context.Context, t *Transcript, original guard.Call, next guard.Next) (Outcome, bool) {
	if !t.allows(next, r.MaxPages) {
		return Outcome{}, false
	}
	r.announce(next)
	select {
	case <-time.After(next.Delay):
	case <-ctx.Done():
		return Outcome{}, false
	}
	call := original
	call.ID = fmt.Sprintf("%s/%d", original.ID, t.Pages+t.otherSteps)
	call.Tool, call.Input = next.Call.Name(), next.Call.Input
	call.Gathered = next.Step == guard.NextPage || next.Step == guard.Retry && next.Call.Gathered
	call.LastGathered = call.Gathered && t.Pages == r.MaxPages
	// Nobody is asked about a follow-up, so a write can never be one.
	decision := r.Guard.Before(context.WithoutCancel(ctx), call)
	if decision.Verdict != guard.Pass {
		return Outcome{}, false
	}
	if decision.Input != nil {
		call.Input = decision.Input
	}
	done := r.send(ctx, call)
	if next.Step == guard.NextPage || next.Step == guard.Retry {
		t.Notes = table.AppendNew(t.Notes, decision.Notes...)
	} else { // another call, whose notes would mislead beside the first
		done.Reply.Notes = slices.Concat(decision.Notes, done.Reply.Notes)
	}
	return done, true
}

func (r *Runner) announce(next guard.Next) {
	if r.Progress != nil {
		r.Progress(next)
	}
}

// allows counts a follow-up against its cap.
func (t *Transcript) allows(next guard.Next, maxPages int) bool {
	switch {
	case next.Step == guard.NextPage && t.Pages >= maxPages:
		t.Capped = true
		return false
	case next.Step == guard.NextPage:
		t.Pages++
	case t.otherSteps >= maxOtherSteps:
		return false
	default:
		t.otherSteps++
	}
	return true
}

// A person waits for the prompt, so the reads before it are limited in number and time.
const (
	maxReadsFirst  = 16
	readsFirstTime = 30 * time.Second
)

// ReadFirst makes the reads that the guard wants before it decides on a call. It asks
// again after each, since one answer can make other reads needless. The agent is shown none.
func (r *Runner) ReadFirst(ctx context.Context, call guard.Call) {
	ctx, cancel := context.WithTimeout(ctx, readsFirstTime)
	defer cancel()
	made := map[string]bool{}
	identify := func(next guard.Next) string { return next.Call.Name() + string(next.Call.Input) }
	for len(made) < maxReadsFirst && ctx.Err() == nil {
		needs := r.Guard.Needs(ctx, call)
		at := slices.IndexFunc(needs, func(next guard.Next) bool { return !made[identify(next)] && !r.lacks(next.Call) })
		if at < 0 {
			return
		}
		made[identify(needs[at])] = true
		cause := call
		cause.ID = fmt.Sprintf("%s/read%d", call.ID, len(made))
		r.followUp(ctx, Outcome{Call: cause, Reply: guard.Reply{Next: needs[at : at+1]}}, nil)
	}
}

func (r *Runner) lacks(call guard.Call) bool { return r.Lacks != nil && r.Lacks(call.Name()) }
