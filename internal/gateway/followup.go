package gateway

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/table"
)

// maxOtherSteps caps the follow-ups of one call that are not pages.
const maxOtherSteps = 12

// callChain is a call with its follow-ups.
type callChain struct {
	// outcomes begins with the client's own call.
	outcomes []outcome
	notes    []string
	pages    int
	others   int
	capped   bool
}

// followUp runs what the guard asks for after a call. A step that it may not
// run is left to the agent, in words.
func (x *exchange) followUp(ctx context.Context, first outcome, notes []string) callChain {
	chain := callChain{outcomes: []outcome{first}, notes: notes, pages: 1}
	for at := 0; at < len(chain.outcomes); {
		from := &chain.outcomes[at]
		if len(from.reply.Next) == 0 {
			at++
			continue
		}
		next := from.reply.Next[0]
		from.reply.Next = from.reply.Next[1:]
		if from.once && next.Step == guard.Retry {
			continue
		}
		done, ok := x.step(ctx, &chain, first.call, next)
		switch {
		case !ok:
			from.reply.Notes = append(from.reply.Notes, next.Words(first.call))
		case next.Step == guard.Retry:
			done.after, done.parent = from.after, from.parent
			done.reply.Next = append(done.reply.Next, from.reply.Next...)
			*from = done
		default:
			done.after, done.parent = next, at
			chain.outcomes = append(chain.outcomes, done)
		}
	}
	if chain.pages > 1 {
		chain.notes = append(chain.notes, fmt.Sprintf("The gateway then asked for further pages itself: %d in all.", chain.pages))
	}
	if chain.capped {
		chain.notes = append(chain.notes, fmt.Sprintf("The gateway stopped at its cap of %s for one call.", table.Count(x.gateway.MaxPages, "page")))
	}
	chain.outcomes = withoutCoveredPages(chain.outcomes)
	return chain
}

// withoutCoveredPages lets the summary of a page take the place of the pages before it, which it covers.
func withoutCoveredPages(outcomes []outcome) []outcome {
	covered := map[int]bool{}
	for at, page := range outcomes {
		if page.after.Step != guard.NextPage || !page.isSummarised() {
			continue
		}
		for ; outcomes[at].after.Step == guard.NextPage; at = outcomes[at].parent {
			covered[at] = true
		}
		page.after = outcomes[at].after
		outcomes[at] = page
	}
	var kept []outcome
	for at, o := range outcomes {
		if !covered[at] {
			kept = append(kept, o)
		}
	}
	return kept
}

// step runs one follow-up, and reports whether it did.
func (x *exchange) step(ctx context.Context, chain *callChain, original guard.Call, next guard.Next) (outcome, bool) {
	if !chain.allows(next, x.gateway.MaxPages) {
		return outcome{}, false
	}
	x.report(next)
	select {
	case <-time.After(next.Delay):
	case <-ctx.Done():
		return outcome{}, false
	}
	call := original
	call.ID = fmt.Sprintf("%s/%d", original.ID, chain.pages+chain.others)
	call.Tool, call.Input = next.Call.Name(), next.Call.Input
	call.Gathered = next.Step == guard.NextPage || next.Step == guard.Retry && next.Call.Gathered
	// Nobody is asked about a follow-up, so a write can never be one.
	decision := x.gateway.Guard.Before(context.WithoutCancel(ctx), call)
	if decision.Verdict != guard.Pass {
		return outcome{}, false
	}
	if decision.Input != nil {
		call.Input = decision.Input
	}
	for _, note := range decision.Notes {
		if !slices.Contains(chain.notes, note) {
			chain.notes = append(chain.notes, note)
		}
	}
	params := rpc.Object{}.With("name", rpc.JSON(call.Tool))
	if call.Input != nil {
		params = params.With("arguments", call.Input)
	}
	return x.perform(ctx, call, outgoing{request: rpc.NewRequest(x.request.ID, rpc.CallTool, params.JSON())}), true
}

// allows counts a follow-up against its cap.
func (chain *callChain) allows(next guard.Next, maxPages int) bool {
	switch {
	case next.Step == guard.NextPage && chain.pages >= maxPages:
		chain.capped = true
		return false
	case next.Step == guard.NextPage:
		chain.pages++
	case chain.others >= maxOtherSteps:
		return false
	default:
		chain.others++
	}
	return true
}

// report tells a client that asked for progress which follow-up comes now.
func (x *exchange) report(next guard.Next) {
	token := x.request.ProgressToken()
	if token == nil {
		return
	}
	message := fmt.Sprintf("%s: calling %s", next.Why, next.Call.Name())
	if next.Delay > 0 {
		message += fmt.Sprintf(" in %v", next.Delay)
	}
	params := rpc.Object{}.With("progressToken", token).With("progress", rpc.JSON(x.progress.Add(1))).With("message", rpc.JSON(message))
	x.send(rpc.NewRequest(nil, rpc.Progress, params.JSON()))
}

// noteProgress passes on a message of the server, so that the gateway's own progress can go on from the server's.
func (x *exchange) noteProgress(message rpc.Message) bool {
	if message.Method == rpc.Progress {
		if figure, err := strconv.ParseFloat(string(rpc.Members(message.Params).Get("progress")), 64); err == nil {
			x.progress.Store(int64(math.Ceil(min(figure, 1<<52))))
		}
	}
	return x.send(message)
}
