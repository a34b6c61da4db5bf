package serve

import (
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"time"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
)

const (
	// ioTimeout is how long a client may take to send a body or to read a message.
	ioTimeout = 30 * time.Second
	// heartbeat keeps proxies from closing a quiet stream.
	heartbeat = 15 * time.Second
	// streamLifetime lets a client that has gone quiet show that it is still there.
	streamLifetime = 15 * time.Minute
)

// post takes one message, and streams back what answers it.
func (s *Server) post(v *visit) *refusal {
	if refused := v.readMessage(); refused != nil {
		return refused
	}
	if refused := v.checkVersion(); refused != nil {
		return refused
	}
	if v.isStateless() {
		return s.postStateless(v)
	}
	ctx, key := v.request.Context(), v.request.Header.Get(upstream.SessionHeader)
	opens := key == "" && v.message.IsRequest() && v.message.Method == rpc.Initialize
	enter := func() (*session, *refusal) { return s.sessions.enter(ctx, key, v.caller) }
	if opens {
		enter = func() (*session, *refusal) { return s.sessions.begin(ctx, v.caller, v.message) }
	}
	session, refused := enter()
	if refused != nil {
		return refused
	}
	v.session = session.ID
	v.Header().Set(upstream.SessionHeader, session.key)

	if !v.message.IsRequest() {
		defer s.sessions.leave(session)
		<-session.Receive(v.message, v.caller, session.standalone.send)
		v.WriteHeader(http.StatusAccepted)
		return nil
	}
	reply := newReply(v)
	// The request goes on if the client hangs up: only a cancellation withdraws it.
	done := session.Receive(v.message, v.caller, reply.send)
	reply.hold(done)
	if opens && !reply.succeeded {
		s.sessions.end(ctx, session) // if the store is down, it expires there
	}
	if ctx.Err() == nil {
		s.sessions.leave(session)
		return nil
	}
	go func() {
		<-done
		s.sessions.leave(session)
	}()
	return nil
}

func (v *visit) readMessage() *refusal {
	// A page of another origin can post plain text without the browser asking first, but not JSON.
	if kind, _, _ := mime.ParseMediaType(v.request.Header.Get("Content-Type")); kind != "application/json" {
		return refuse(http.StatusUnsupportedMediaType, "The body must be application/json.")
	}
	control := http.NewResponseController(v.ResponseWriter)
	_ = control.SetReadDeadline(time.Now().Add(ioTimeout)) // every connection of net/http has deadlines
	body, err := io.ReadAll(http.MaxBytesReader(v.ResponseWriter, v.request.Body, gateway.MaxRequestBytes))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return refuse(http.StatusRequestEntityTooLarge, "The message was not passed on: %v.", errTooLong)
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "The body could not be read: %v.", err)
	}
	_ = control.SetReadDeadline(time.Time{})
	if v.message, err = rpc.ParseStrict(body); err != nil {
		return &refusal{status: http.StatusBadRequest, answer: rpc.Refusal(v.message, err)}
	}
	return nil
}

// enter finds the session of a GET or a DELETE.
func (s *Server) enter(v *visit) (*session, *refusal) {
	if refused := v.checkVersion(); refused != nil {
		return nil, refused
	}
	key := v.request.Header.Get(upstream.SessionHeader)
	if key == "" && v.request.Header.Get(upstream.VersionHeader) == rpc.Stateless {
		v.Header().Set("Allow", http.MethodPost)
		return nil, refuse(http.StatusMethodNotAllowed, "MCP %s uses only POST.", rpc.Stateless)
	}
	return s.sessions.enter(v.request.Context(), key, v.caller)
}

// get streams what belongs to no request.
func (s *Server) get(v *visit) *refusal {
	session, refused := s.enter(v)
	if refused != nil {
		return refused
	}
	defer s.sessions.leave(session)
	v.session = session.ID
	s.whileAdmitted(v)
	reply := newReply(v)
	if !reply.streams {
		return refuse(http.StatusNotAcceptable, "The request must accept text/event-stream.")
	}
	reply.deadline = time.After(streamLifetime)
	// The stream is attached before the client sees it open, or a burst in between would overflow the backlog.
	session.standalone.attach(reply)
	defer session.standalone.detach(reply)
	// A client takes a stream that ends without an event id for a failure.
	reply.write("id: " + rand.Text() + "\n\n")
	if ctx := v.request.Context(); session.kept {
		go s.sessions.watch(ctx, session)
		if session.standalone.mail != nil {
			go session.standalone.collect(ctx, reply)
		}
		session.Connect(ctx)
	}
	reply.hold(session.ended)
	return nil
}

func (s *Server) delete(v *visit) *refusal {
	session, refused := s.enter(v)
	if refused != nil {
		return refused
	}
	v.session = session.ID
	if refused := s.sessions.end(v.request.Context(), session); refused != nil {
		return refused
	}
	v.WriteHeader(http.StatusNoContent)
	return nil
}

// reply is the body of an HTTP response: an event stream, or for a client that
// takes none, the response alone.
type reply struct {
	visit    *visit
	streams  bool
	deadline <-chan time.Time
	// statusOf, if set, gives the status of a response that nothing has come before.
	statusOf func(rpc.Message) int

	mu        sync.Mutex
	begun     bool
	closed    bool
	succeeded bool
}

func newReply(v *visit) *reply {
	r := &reply{visit: v, streams: strings.Contains(strings.Join(v.request.Header.Values("Accept"), ","), "text/event-stream")}
	v.Header().Set("Content-Type", "application/json")
	if r.streams {
		v.Header().Set("Content-Type", "text/event-stream")
		v.Header().Set("X-Accel-Buffering", "no")
	}
	v.Header().Set("Cache-Control", "no-store")
	return r
}

// hold keeps the reply open until done is closed or the client hangs up.
func (r *reply) hold(done <-chan struct{}) {
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.closed = true
	}()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case <-beat.C:
			if r.streams {
				r.write(":\n\n")
			}
		case <-done:
			return
		case <-r.deadline:
			return
		case <-r.visit.request.Context().Done():
			return
		}
	}
}

func (r *reply) send(message rpc.Message) bool {
	r.mu.Lock()
	streams := r.streams
	if !r.closed && message.IsResponse() {
		r.succeeded = !message.Failed()
		if r.statusOf != nil && !r.begun && r.statusOf(message) != http.StatusOK {
			r.visit.Header().Set("Content-Type", "application/json")
			r.visit.WriteHeader(r.statusOf(message))
			streams = false
		}
	}
	r.mu.Unlock()
	if streams {
		return r.write("event: message\ndata: " + string(message.Raw) + "\n\n")
	}
	return message.IsResponse() && r.write(string(message.Raw))
}

func (r *reply) write(text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return false
	}
	r.begun = true
	control := http.NewResponseController(r.visit.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(ioTimeout)) // every connection of net/http has deadlines
	defer control.SetWriteDeadline(time.Time{})             //nolint:errcheck // likewise
	_, err := io.WriteString(r.visit, text)
	return err == nil && control.Flush() == nil
}
