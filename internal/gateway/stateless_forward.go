package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
	"nsx/internal/rawjson"
)

// waitingState opens the requestState of a call that waits at the server for the client's answers.
const waitingState = "nsx-call-"

const (
	// signOfLife is how often the replica that has a call says so, and longestSilence how long it may fail to.
	signOfLife     = 2 * time.Second
	longestSilence = 10 * time.Second
)

var errCallLost = errors.New("the call that this requestState belongs to is over, or its gateway has stopped; it may have run in part")

// waitingAddress can be found only with the state, by the same caller, with the same request.
func waitingAddress(state, binding string) string { return state + " " + binding }

// A forwarded try has a new id, which names the addresses of both its sides.
func replyAddress(id jsontext.Value) string      { return "reply " + string(id) }
func withdrawalAddress(id jsontext.Value) string { return "withdraw " + string(id) }

// forward takes a try to the call that waits for it, here or on another replica, and returns its response.
func (b *Bridge) forward(ctx context.Context, address string, try rpc.Message, send Sender) rpc.Message {
	const longestBacklog = 256
	mail, id := b.pool.mail, rawjson.Encode(rand.Text())
	replies := make(chan rpc.Message, longestBacklog)
	defer mail.Listen(replyAddress(id), func(reply rpc.Message) {
		// A slow client loses progress, which leaves room for the one response.
		if reply.IsResponse() || len(replies) < longestBacklog/2 {
			select {
			case replies <- reply:
			default:
			}
		}
	})()
	err := mail.Post(ctx, address, try.With("id", id))
	if errors.Is(err, shared.ErrNobodyListens) {
		return unknownState(try)
	}
	for err == nil {
		select {
		case reply := <-replies:
			if reply.IsResponse() {
				return reply
			}
			if reply.Method != rpc.Ping {
				send(reply)
			}
		case <-time.After(longestSilence):
			err = errCallLost
		case <-b.stopped.Done():
			err = ErrStopped
		case <-ctx.Done():
			err = context.Cause(ctx)
			_ = mail.Post(b.stopped, withdrawalAddress(id), rpc.NewRequest(nil, rpc.Cancelled, jsontext.Value("{}"))) // or it runs to its end
		}
	}
	return failure(try, err)
}

// serveForwarded has serve answer a try that [Bridge.forward] brought.
func (b *Bridge) serveForwarded(try rpc.Message, serve func(context.Context, Sender) rpc.Message) {
	b.work.Add(1) // the call is counted already, so Close is still waiting
	defer b.work.Done()
	mail := b.pool.mail
	send := func(message rpc.Message) bool { return mail.Post(b.stopped, replyAddress(try.ID), message) == nil }
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer mail.Listen(withdrawalAddress(try.ID), func(rpc.Message) { cancel() })()
	go func() {
		for beat := time.Tick(signOfLife); ; {
			select {
			case <-beat:
				send(rpc.NewRequest(nil, rpc.Ping, jsontext.Value("{}")))
			case <-ctx.Done():
				return
			}
		}
	}()
	if response := serve(ctx, send); ctx.Err() == nil {
		send(response.With("id", try.ID))
	}
}
