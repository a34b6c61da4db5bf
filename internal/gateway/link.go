package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/telemetry"
	"nsx/internal/gateway/upstream"
	"nsx/internal/rawjson"
)

// ownIDs opens every id that the gateway makes up. No peer's id that begins so is passed on.
const ownIDs = "nsx-"

// canKeep reports whether a peer's id can travel on as it is: it is not of the
// gateway's kind, and every parser gives it back as it was written.
func canKeep(id jsontext.Value) bool {
	const longestExactInteger = 15
	text := string(id)
	if id.Kind() == '"' {
		return !strings.HasPrefix(text, `"`+ownIDs) && rpc.Key(id) == text
	}
	return len(text) <= longestExactInteger && strings.Trim(text, "0123456789") == ""
}

// link is one caller's way to the server. It replaces a connection that dies or
// hangs, and repeats the client's handshake on the new one.
type link struct {
	gateway *Gateway
	server  upstream.Server
	// caller is the key of the only caller that the link may serve.
	caller string
	log    *slog.Logger
	// greets is set if the link makes the whole handshake itself, since the client's
	// messages may go to other replicas. pooled is set if it also serves many sessions.
	greets, pooled bool

	audience audience
	tools    toolList
	listing  listing
	lastID   atomic.Int64
	// handshake is the client's initialize, and greeting the server's latest answer to it.
	handshake, greeting atomic.Pointer[rpc.Message]
	closing             sync.WaitGroup

	// lock guards current. It is a channel so that waiting for it can time out.
	lock    chan struct{}
	current *connection
}

// connection is closed when it has been replaced and its last user has left.
type connection struct {
	upstream.Conn
	opened  time.Time
	users   atomic.Int64
	suspect atomic.Bool
}

// outgoing is a request for the server.
type outgoing struct {
	request rpc.Message
	// keepID is set if the gateway will not look at the response. Any other request
	// gets an id that is never used again, so that a late answer cannot pass for another's.
	keepID bool
	// once forbids sending it again even where the server says that it did not run it.
	once bool
	// beforeSend, if set, runs when the server is connected and the request is next to leave. An error keeps it back.
	beforeSend func() error
	// from is the session's side of what the server asks meanwhile. It is nil for a request of the link's own.
	from    *questions
	related Sender
	started func()
}

func newLink(g *Gateway, caller Caller, log *slog.Logger) *link {
	server := caller.Server
	if server == nil {
		server = g.Server
	}
	return &link{gateway: g, server: server, caller: caller.Key(), log: log, lock: make(chan struct{}, 1)}
}

func newGreetingLink(g *Gateway, caller Caller, handshake rpc.Message, log *slog.Logger) *link {
	l := newLink(g, caller, log)
	l.greets = true
	l.handshake.Store(&handshake)
	return l
}

// greet returns the server's answer to the handshake, connecting if need be.
func (l *link) greet(ctx context.Context) (rpc.Message, error) {
	ctx, watch := l.watch(ctx)
	defer watch.stop()
	conn, err := l.acquire(ctx, true)
	if err != nil {
		return rpc.Message{}, err
	}
	l.release(conn)
	return *l.greeting.Load(), nil
}

// serverSaid returns a member of the server's answer to the handshake, or nil.
func (l *link) serverSaid(name string) jsontext.Value {
	if greeting := l.greeting.Load(); greeting != nil {
		return rawjson.Members(greeting.Result).Get(name)
	}
	return nil
}

// version returns the revision of MCP that the server chose, for telemetry, which alone needs it.
func (l *link) version() string {
	if l.gateway.Telemetry == nil {
		return ""
	}
	return strings.Trim(string(l.serverSaid("protocolVersion")), `"`)
}

// relay passes on a message of the server. It came with the request out, if that is not empty.
func (l *link) relay(conn *connection, message rpc.Message, out outgoing) {
	if l.greets && message.Method == rpc.ToolsChanged {
		l.listing.done.Store(false)
	}
	if l.pooled {
		l.audience.relay(conn, message, out)
		return
	}
	for _, only := range l.audience.all() {
		only.relay(conn, message, out.related)
	}
}

func (l *link) newID() jsontext.Value { return rawjson.Encode(fmt.Sprint(ownIDs, l.lastID.Add(1))) }

// request sends a request and returns its response.
func (l *link) request(ctx context.Context, out outgoing) (rpc.Message, error) {
	if !out.keepID || l.pooled || !canKeep(out.request.ID) {
		out.request = out.request.With("id", l.newID())
	}
	// An HTTP server says only when asked that it has forgotten a session. This connection
	// may have lain idle while other replicas worked, and an approved call has one try.
	if _, isHTTP := l.server.(upstream.Endpoint); out.once && l.greets && isHTTP {
		l.ping(ctx, 10*time.Second)
	}
	response, err := l.attempt(ctx, out)
	if errors.Is(err, upstream.ErrSessionLost) && !out.once {
		response, err = l.attempt(ctx, out)
	}
	if err != nil && !wasWithdrawn(ctx) {
		l.log.Warn("the server gave no answer", "method", out.request.Method, "error", err)
	}
	return response, err
}

// ping waits a while for the server to answer, and connects again if it has lost the session.
func (l *link) ping(ctx context.Context, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, _ = l.request(ctx, outgoing{request: rpc.NewRequest(nil, rpc.Ping, jsontext.Value("{}"))}) // the next request reports a lasting fault
}

func (l *link) attempt(ctx context.Context, out outgoing) (rpc.Message, error) {
	ctx, watch := l.watch(ctx)
	defer watch.stop()
	conn, err := l.acquire(ctx, l.greets || out.request.Method != rpc.Initialize)
	if err != nil {
		return rpc.Message{}, err
	}
	defer l.release(conn)
	if out.beforeSend != nil {
		if err := out.beforeSend(); err != nil {
			return rpc.Message{}, err
		}
		watch.reset()
	}
	request, end := l.gateway.Telemetry.Send(ctx, out.request, telemetry.Peer{Version: l.version()})
	if l.pooled {
		var stop func()
		request, stop = l.audience.follow(request, func(progress rpc.Message) {
			watch.reset()
			out.from.relay(conn, progress, out.related)
		})
		defer stop()
	}
	wait := conn.Start(ctx, request, func(message rpc.Message) {
		// Logs and pings go on in a server whose tool is stuck.
		if message.Method == rpc.Progress {
			watch.reset()
		}
		l.relay(conn, message, out)
	})
	if out.started != nil {
		out.started()
	}
	response, err := wait()
	end(response, kindOf(err))
	if err != nil && ctx.Err() != nil {
		if errors.Is(err, errSilent) {
			conn.suspect.Store(true)
		}
		l.withdraw(conn, out.request.ID, err)
	}
	return response, err
}

// kindOf returns an error as telemetry tells them apart.
func kindOf(err error) error {
	if _, ok := errors.AsType[withdrawn](err); ok {
		return context.Canceled
	}
	if errors.Is(err, errSilent) {
		return context.DeadlineExceeded
	}
	return err
}

// withdraw tells the server that nobody waits for a request any more, in the client's words if it had any.
func (l *link) withdraw(conn *connection, id jsontext.Value, cause error) {
	notice := rpc.NewRequest(nil, rpc.Cancelled, rawjson.Object{{Name: "reason", Value: rawjson.Encode(cause.Error())}}.JSON())
	if client, ok := errors.AsType[withdrawn](cause); ok {
		notice = client.notice
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = conn.Send(ctx, aboutRequest(notice, id)) // it is only a courtesy
}

// aboutRequest returns a cancellation for another id.
func aboutRequest(notice rpc.Message, id jsontext.Value) rpc.Message {
	params := rawjson.Members(notice.Params)
	if string(params.Get("requestId")) == string(id) {
		return notice
	}
	return notice.With("params", params.With("requestId", id).JSON())
}

// send delivers a notification.
func (l *link) send(ctx context.Context, notification rpc.Message) error {
	ctx, watch := l.watch(ctx)
	defer watch.stop()
	conn, err := l.acquire(ctx, true)
	if err != nil {
		return err
	}
	defer l.release(conn)
	if err = conn.Send(ctx, notification); errors.Is(err, errSilent) {
		conn.suspect.Store(true)
	}
	return err
}

// acquire returns a connection that is fit for use, to be released afterwards.
func (l *link) acquire(ctx context.Context, greet bool) (*connection, error) {
	select {
	case l.lock <- struct{}{}:
		defer func() { <-l.lock }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if l.current != nil && (l.current.Lost() || l.current.suspect.Load()) {
		l.log.Info("reconnecting to the server")
		l.release(l.current)
		l.current = nil
	}
	if l.current == nil {
		conn, err := l.connect(ctx, greet)
		if err != nil {
			return nil, err
		}
		l.current = conn
	}
	l.current.users.Add(1)
	return l.current, nil
}

func (l *link) connect(ctx context.Context, greet bool) (*connection, error) {
	conn, ready := &connection{opened: time.Now()}, make(chan struct{})
	listen := func(message rpc.Message) {
		<-ready
		l.relay(conn, message, outgoing{})
	}
	var err error
	conn.Conn, err = l.server.Connect(listen, l.log)
	close(ready)
	if err != nil {
		return nil, err
	}
	conn.users.Add(1) // the link counts as a user, so the connection stays open between calls
	handshake := l.handshake.Load()
	if handshake == nil || !greet {
		return conn, nil
	}
	request, end := l.gateway.Telemetry.Send(ctx, handshake.With("id", l.newID()), telemetry.Peer{})
	response, err := conn.Start(ctx, request, listen)()
	end(response, kindOf(err))
	if err == nil && response.Failed() {
		err = refusedHandshake{response}
	}
	if err == nil {
		err = conn.Send(ctx, rpc.NewRequest(nil, rpc.Initialized, jsontext.Value("{}")))
	}
	if err != nil {
		l.release(conn)
		return nil, err
	}
	l.greeting.Store(&response)
	l.listing.done.Store(false) // a server that has restarted may have other tools
	return conn, nil
}

// refusedHandshake is the server's error in answer to initialize.
type refusedHandshake struct{ response rpc.Message }

func (r refusedHandshake) Error() string {
	return fmt.Sprintf("could not reach the MCP server: it refused a new session: %.200s", rawjson.Members(r.response.Error).Text("message"))
}

func (l *link) release(conn *connection) {
	if conn.users.Add(-1) == 0 {
		l.audience.forget(conn)
		l.gateway.Telemetry.ConnectionEnded(conn.opened, l.version())
		l.closing.Go(conn.Close)
	}
}

// close lets go of the server. No request may be under way.
func (l *link) close() {
	l.lock <- struct{}{}
	if l.current != nil {
		l.release(l.current)
		l.current = nil
	}
	<-l.lock
	l.closing.Wait()
}
