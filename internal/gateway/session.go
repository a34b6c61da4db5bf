package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"nsx/internal/clients"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
	"nsx/internal/gateway/telemetry"
	"nsx/internal/rawjson"
)

// maxOpenRequests bounds what one client can have the gateway hold.
const maxOpenRequests = 1024

// ErrStopped means that the gateway takes no more requests.
var ErrStopped = errors.New("connection closed: the gateway is stopping")

// ErrIDInUse is why a request is refused whose response could be taken for another's.
var ErrIDInUse = errors.New("its id is that of a request still open")

// Sender delivers a message to the client, and reports whether it could.
type Sender func(rpc.Message) bool

// Session is one client's conversation with the server. Its link serves no
// other caller, so that nothing the server says can reach one.
type Session struct {
	gateway *Gateway
	// ID names the session in logs. It is no secret and opens nothing.
	ID   string
	log  *slog.Logger
	ctx  context.Context
	stop context.CancelCauseFunc
	work sync.WaitGroup

	link *link
	// letGo is called once the session has no more use for the link.
	letGo     func()
	questions *questions
	tools     *toolList
	// mail is set if the client's messages may reach other replicas, and round if the session is one stateless request.
	mail  *shared.Mail
	round *round
	// These are known from the handshake.
	canElicit  atomic.Bool
	introduced atomic.Pointer[clients.Client]

	mu     sync.Mutex
	closed bool
	open   map[string]context.CancelCauseFunc
	// turn is closed once the client's latest message has gone its way.
	turn chan struct{}
}

// Open begins a session for one caller. Messages that belong to no request go to send.
func (g *Gateway) Open(caller Caller, send Sender) *Session {
	id := NewSessionID()
	return g.newSession(id, newQuestions(send), newLink(g, caller, g.Log.With("session", id)))
}

// NewSessionID returns an id for [Session.ID].
func NewSessionID() string { return sessionID(rand.Text()) }

func sessionID(of ...string) string { return "gateway-" + digest(of...)[:16] }

// newSession returns a session that closes its link when it ends.
func (g *Gateway) newSession(id string, questions *questions, link *link) *Session {
	s := &Session{
		gateway: g, ID: id, log: g.Log.With("session", id), link: link, questions: questions, tools: &link.tools,
		open: map[string]context.CancelCauseFunc{}, turn: make(chan struct{}),
	}
	close(s.turn)
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	began := time.Now()
	s.letGo = func() {
		if link.greeting.Load() != nil {
			g.Telemetry.SessionEnded(began, link.version())
		}
		link.close()
	}
	if handshake := link.handshake.Load(); handshake != nil {
		s.noteClient(*handshake)
	}
	link.audience.join(questions)
	return s
}

// useMail has the session get the answers and cancellations that its client sends to other replicas, and pass on theirs.
func (s *Session) useMail(mail *shared.Mail) {
	s.mail = mail
	context.AfterFunc(s.ctx, mail.Listen(s.address("answer", s.questions.mailbox), func(response rpc.Message) {
		go s.questions.answer(s.ctx, response)
	}))
}

func (s *Session) address(kind, of string) string { return kind + " " + s.ID + " " + of }

// post leaves a message for the replica that waits for it. If none does, it is dropped.
func (s *Session) post(address string, message rpc.Message) {
	if err := s.mail.Post(s.ctx, address, message); err != nil && !errors.Is(err, shared.ErrNobodyListens) {
		s.log.Warn("a message did not reach the replica that waits for it", "error", err)
	}
}

func (s *Session) answer(response rpc.Message) {
	if mailbox := mailboxIn(response.ID); !s.questions.answer(s.ctx, response) && s.mail != nil && mailbox != "" {
		s.post(s.address("answer", mailbox), response)
	}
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
	// decidedUnlisted is set if the server's tools could not be listed before the guard decided.
	decidedUnlisted bool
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
				send(failure(message, ErrStopped))
			}
		}()
		return finished
	}
	handle := func() { s.answer(message) }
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
			cause = ErrIDInUse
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
		if s.mail != nil {
			defer s.mail.Listen(s.address("cancel", id), func(notice rpc.Message) { cancel(withdrawn{notice}) })()
		}
		ctx, end := s.gateway.Telemetry.Receive(ctx, x.request, s.peer())
		s.await(previous)
		response := x.respond(ctx)
		end(response, kindOf(withdrawal(ctx)))
		x.yield()
		s.mu.Lock()
		delete(s.open, id)
		s.mu.Unlock()
		if !wasWithdrawn(ctx) {
			x.send(response.With("id", x.request.ID))
		}
	}
}

func (s *Session) peer() telemetry.Peer {
	if s.round != nil {
		return telemetry.Peer{Version: rpc.Stateless}
	}
	return telemetry.Peer{Session: s.ID, Version: s.link.version()}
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
		response, err = x.discover(ctx)
	case rpc.Initialize:
		response, err = x.initialize(ctx)
	case rpc.ListTools:
		response, err = x.listPage(ctx)
	case rpc.CallTool:
		response, err = x.callTool(ctx)
		response = x.orForm(ctx, response)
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
	return x.ask(ctx, outgoing{request: x.request, keepID: true, related: x.send, started: x.yield})
}

// ask sends a request to the server on this session's behalf.
func (s *Session) ask(ctx context.Context, out outgoing) (rpc.Message, error) {
	out.from = s.questions
	return s.link.request(ctx, out)
}

func failure(request rpc.Message, cause error) rpc.Message {
	return rpc.NewError(request.ID, rpc.CodeInternal, fmt.Sprintf("[nsx] %s failed: %v", request.Method, cause))
}

// withdrawn is the cause of a request's end when the client takes it back.
type withdrawn struct{ notice rpc.Message }

func (withdrawn) Error() string { return "the client withdrew the request" }

// withdrawal returns the cause of a request's end if that is the client, and else nil.
func withdrawal(ctx context.Context) error {
	if cause, ok := errors.AsType[withdrawn](context.Cause(ctx)); ok {
		return cause
	}
	return nil
}

func wasWithdrawn(ctx context.Context) bool { return withdrawal(ctx) != nil }

// withdraw ends the request that a cancellation names, and reports whether that was open here.
func (s *Session) withdraw(notice rpc.Message) bool {
	s.mu.Lock()
	cancel := s.open[cancelledID(notice)]
	s.mu.Unlock()
	if cancel != nil {
		cancel(withdrawn{notice})
	}
	return cancel != nil
}

func cancelledID(notice rpc.Message) string {
	return string(rawjson.Members(notice.Params).Get("requestId"))
}

func (x *exchange) notify() {
	switch x.request.Method {
	case rpc.CallTool:
		// A server might run it, and there would be no result to guard and no way to deny it.
		x.log.Warn("dropped a tools/call that has no id")
		return
	case rpc.Cancelled:
		if x.withdraw(x.request) {
			return
		}
		if x.mail != nil {
			x.post(x.address("cancel", cancelledID(x.request)), x.request)
			return
		}
	case rpc.Initialized:
		if x.link.greets {
			return // the link has said so itself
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
	defer context.AfterFunc(ctx, func() { s.stop(ErrStopped) })()
	s.work.Wait()
	s.stop(ErrStopped)
	s.link.audience.leave(s.questions)
	s.letGo()
}

// Connect opens the connection, for a client that only listens here for what the server sends unasked.
func (s *Session) Connect(ctx context.Context) {
	if s.link.greets {
		_, _ = s.link.greet(ctx) // the client's next request reports a server that cannot be reached
	}
}
