package gateway

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
)

// TakeSlot waits for one of the slots of a call's account.
func (o Options) TakeSlot(ctx context.Context, call guard.Call) (release func(), err error) {
	request, _ := o.Guard.NewRequest(call) // only the scope is needed
	account := request.Scope
	account.Role, account.Caller = "", ""
	return o.Guard.Store().TakeSlot(ctx, "calls to "+account.Key(), cmp.Or(o.MaxInFlight, DefaultMaxInFlight))
}

// inSlot sends a call once it has one of its account's slots, which all replicas share.
func (x *exchange) inSlot(ctx context.Context, call guard.Call, out outgoing) (rpc.Message, error) {
	g := x.gateway
	// A renewal can take half a minute, if the replica that began it has died. Others need the slot meanwhile.
	if x.caller.Renew != nil {
		if err := x.caller.Renew(ctx); err != nil {
			return rpc.Message{}, cmp.Or(context.Cause(ctx), err)
		}
	}
	waiting, cancel := context.WithTimeout(ctx, g.Timeout)
	defer cancel()
	release, err := g.TakeSlot(waiting, call)
	switch {
	case err == nil:
		defer x.holdSlot(call, release)()
		return x.ask(ctx, out)
	case ctx.Err() != nil:
		return rpc.Message{}, context.Cause(ctx)
	case waiting.Err() != nil:
		return rpc.Message{}, fmt.Errorf("could not reach the MCP server: it was busy with %d other calls for %v, so this one was not sent", g.MaxInFlight, g.Timeout)
	}
	return rpc.Message{}, fmt.Errorf("the calls in flight could not be counted, so this one was not sent: %w", err)
}

// slotCheck is how often a slow call asks whether it still needs its slot.
const slotCheck = time.Second

// holdSlot keeps a slot until end is called, except while the server waits for this
// client's answer. Otherwise a few unanswered questions would stop the whole account.
func (x *exchange) holdSlot(call guard.Call, release func()) (end func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	sleep := func() bool {
		select {
		case <-ctx.Done():
		case <-time.After(slotCheck):
		}
		return ctx.Err() == nil
	}
	// Most calls are over before this begins.
	slow := time.AfterFunc(slotCheck, func() {
		defer close(done)
		for open := true; open; open = sleep() {
			if !x.questions.pauseCall() {
				continue
			}
			release()
			for paused := true; paused; {
				paused = sleep() && x.questions.staysPaused()
			}
			x.questions.resumeCall()
			// The server is at work again, so the call counts as soon as there is room.
			if again, err := x.gateway.TakeSlot(ctx, call); err == nil {
				release = again
			}
		}
	})
	return func() {
		cancel()
		if !slow.Stop() {
			<-done
		}
		release()
	}
}
