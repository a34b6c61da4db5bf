package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// maxOpenRequests bounds what one client can have the gateway hold.
const maxOpenRequests = 1024

var errStopped = errors.New("connection closed: the gateway is stopping")

// Sender delivers a message to the client, and reports whether it could.
type Sender func(rpc.Message) bool

// Session is one client's conversation with the server. It has a connection of
// its own, so that nothing the server says can reach another client.
type Session struct {
	gateway *Gateway
	// ID names the session in logs. It is no secret and opens nothing.
	ID   string
	log  *slog.Logger
	ctx  context.Context
	stop context.CancelCauseFunc
	work sync.WaitGroup

	link      *link
	questions *questions
	tools     toolList
	// These are known from the handshake.
	canElicit, isClaudeCode atomic.Bool

	mu     sync.Mutex
	closed bool
	open   map[string]context.CancelCauseFunc
	// turn is closed once the client's latest message has gone its way.
	turn chan struct{}
}

// Open begins a session for one caller. Messages that belong to no request go to send.
func (g *Gateway) Open(caller Caller, send Sender) *Session {
	s := &Session{
		gateway: g, ID: "gateway-" + strings.ToLower(rand.Text()[:12]),
		open: map[string]context.CancelCauseFunc{}, turn: make(chan struct{}),
	}
	close(s.turn)
	s.log = g.Log.With("session", s.ID)
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	s.questions = newQuestions(send)
	s.link = newLink(g, caller, s.questions, s.log)
	return s
}

// exchange is one message of the client, on its way through the gateway.
type exchange struct {
	*Session
	request rpc.Message
	caller  Caller
	send    Sender
	// yield lets the session start on the client's next message.
	yield func()
	// progress is the highest figure that the client has been sent, which may only rise.
	progress atomic.Int64
}

// Receive takes one message of the client and never blocks. Messages reach the
// server in the order received, except that a guarded call may be overtaken.
// The response, and what leads up to it, goes to send; then done is closed.
func (s *Session) Receive(message rpc.Message, caller Caller, send Sender) (done <-chan struct{}) {
	finished := make(chan struct{})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		go func() {
			defer close(finished)
			if message.IsRequest() {
				send(failure(message, errStopped))
			}
		}()
		return finished
	}
	handle := func() { s.questions.answer(s.ctx, message) }
	// A response does not queue: the request that holds the turn may be waiting for it.
	if !message.IsResponse() {
		handle = s.queue(&exchange{Session: s, request: message, caller: caller, send: send})
	}
	s.work.Go(func() {
		defer close(finished)
		handle()
	})
	return finished
}

// queue gives a message its turn, and returns the work of handling it.
func (s *Session) queue(x *exchange) func() {
	id := string(x.request.ID)
	if x.request.IsRequest() && (s.open[id] != nil || len(s.open) >= maxOpenRequests) {
		cause := fmt.Errorf("%d requests are open already", maxOpenRequests)
		if s.open[id] != nil {
			cause = errors.New("its id is that of a request still open")
		}
		return func() { x.send(rpc.Refusal(x.request, cause)) }
	}
	previous, mine := s.turn, make(chan struct{})
	s.turn, x.yield = mine, sync.OnceFunc(func() { close(mine) })
	if !x.request.IsRequest() {
		return func() {
			defer x.yield()
			s.await(previous)
			x.notify()
		}
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	s.open[id] = cancel
	return func() {
		defer cancel(nil)
		s.await(previous)
		response := x.respond(ctx)
		x.yield()
		s.mu.Lock()
		delete(s.open, id)
		s.mu.Unlock()
		if !wasWithdrawn(ctx) {
			x.send(response.With("id", x.request.ID))
		}
	}
}

// await waits for a turn, but not for all the messages before it to time out one by one.
func (s *Session) await(turn <-chan struct{}) {
	select {
	case <-turn:
	case <-time.After(s.gateway.Timeout):
	}
}

func (x *exchange) respond(ctx context.Context) (response rpc.Message) {
	defer func() {
		if cause := recover(); cause != nil {
			x.log.Error("a bug in nsx; please report it", "method", x.request.Method, "panic", cause)
			response = failure(x.request, errors.New("a bug in nsx broke off this request, which may have run; please report it"))
		}
	}()
	var err error
	switch x.request.Method {
	case rpc.Discover:
		// Protocol versions that begin this way have no sessions, and the gateway
		// does not speak them. This answer has a client fall back to initialize.
		return rpc.NewError(x.request.ID, rpc.CodeNoSuchMethod, "Method not found")
	case rpc.Initialize:
		response, err = x.initialize(ctx)
	case rpc.ListTools:
		response, err = x.listTools(ctx)
	case rpc.CallTool:
		response, err = x.callTool(ctx)
	default:
		response, err = x.relay(ctx)
	}
	if err != nil {
		return failure(x.request, err)
	}
	return response
}

// relay passes the request on as it came.
func (x *exchange) relay(ctx context.Context) (rpc.Message, error) {
	return x.link.request(ctx, outgoing{request: x.request, keepID: true, related: x.send, started: x.yield})
}

func failure(request rpc.Message, cause error) rpc.Message {
	return rpc.NewError(request.ID, rpc.CodeInternal, fmt.Sprintf("[nsx] %s failed: %v", request.Method, cause))
}

// withdrawn is the cause of a request's end when the client takes it back.
type withdrawn struct{ notice rpc.Message }

func (withdrawn) Error() string { return "the client withdrew the request" }

func wasWithdrawn(ctx context.Context) bool {
	_, ok := errors.AsType[withdrawn](context.Cause(ctx))
	return ok
}

func (x *exchange) notify() {
	switch x.request.Method {
	case rpc.CallTool:
		// A server might run it, and there would be no result to guard and no way to deny it.
		x.log.Warn("dropped a tools/call that has no id")
		return
	case rpc.Cancelled:
		x.mu.Lock()
		cancel := x.open[string(rawjson.Members(x.request.Params).Get("requestId"))]
		x.mu.Unlock()
		if cancel != nil {
			cancel(withdrawn{x.request})
			return
		}
	}
	if err := x.link.send(x.ctx, x.request); err != nil {
		x.log.Warn("a notification did not reach the server", "method", x.request.Method, "error", err)
	}
}

// Close lets open requests finish until ctx ends, fails the rest, and lets go
// of the server. The client is asked nothing more.
func (s *Session) Close(ctx context.Context) {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.questions.abandon()
	defer context.AfterFunc(ctx, func() { s.stop(errStopped) })()
	s.work.Wait()
	s.stop(errStopped)
	s.link.close()
}
