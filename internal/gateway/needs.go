package gateway

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nsx/internal/guard"
)

// A person waits for the prompt, so the reads before it are limited in number and time.
const (
	maxReadsFirst  = 16
	readsFirstTime = 30 * time.Second
)

// readFirst makes the reads that the guard wants before it decides on a call. It asks
// again after each, since one answer can make other reads needless. The agent is shown none.
func (x *exchange) readFirst(ctx context.Context, call guard.Call) {
	ctx, cancel := context.WithTimeout(ctx, readsFirstTime)
	defer cancel()
	made := map[string]bool{}
	identify := func(next guard.Next) string { return next.Call.Name() + string(next.Call.Input) }
	for len(made) < maxReadsFirst && ctx.Err() == nil {
		needs := x.gateway.Guard.Needs(ctx, call)
		at := slices.IndexFunc(needs, func(next guard.Next) bool { return !made[identify(next)] && !x.tools.lacks(next.Call.Name()) })
		if at < 0 {
			return
		}
		made[identify(needs[at])] = true
		cause := call
		cause.ID = fmt.Sprintf("%s/read%d", call.ID, len(made))
		x.followUp(ctx, outcome{call: cause, reply: guard.Reply{Next: needs[at : at+1]}}, nil)
	}
}
