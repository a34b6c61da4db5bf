package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// The headers of streamable HTTP.
const (
	SessionHeader = "Mcp-Session-Id"
	VersionHeader = "Mcp-Protocol-Version"
)

// Endpoint is a server that speaks streamable HTTP. Each connection is an MCP session.
type Endpoint struct {
	URL    string
	Header http.Header
	// Transport carries the requests, and may authorise them.
	Transport http.RoundTripper
}

// NewTransport returns a transport that keeps a connection for each of many callers.
func NewTransport() http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return transport
}

type session struct {
	url    string
	client *http.Client
	listen Listener
	log    *slog.Logger
	alive  context.Context
	lose   context.CancelFunc

	mu     sync.Mutex
	header http.Header
}

// Connect returns a session that begins with its first request.
func (e Endpoint) Connect(listen Listener, log *slog.Logger) (Conn, error) {
	// A redirect could carry credentials elsewhere, or send a write twice.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	s := &session{url: e.URL, client: &http.Client{Transport: e.Transport, CheckRedirect: stay}, listen: listen, log: log}
	s.header = http.Header{"Accept": {"application/json, text/event-stream"}}
	maps.Copy(s.header, e.Header)
	s.alive, s.lose = context.WithCancel(context.Background())
	return s, nil
}

func (s *session) Start(ctx context.Context, request rpc.Message, related Listener) func() (rpc.Message, error) {
	return func() (rpc.Message, error) {
		// The HTTP request outlives the call by a moment: ending it early would cost its TCP connection.
		exchange, end := context.WithCancel(context.WithoutCancel(ctx))
		defer context.AfterFunc(ctx, end)()
		response, err := s.call(exchange, end, request, related)
		if err != nil {
			end()
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			return rpc.Message{}, err
		}
		if request.Method == rpc.Initialize {
			s.setHeader(VersionHeader, rawjson.Members(response.Result).Text("protocolVersion"))
		}
		return response, nil
	}
}

func (s *session) call(ctx context.Context, end func(), request rpc.Message, related Listener) (rpc.Message, error) {
	var response rpc.Message
	key := rpc.Key(request.ID)
	awaited := func(data []byte) bool {
		each(data, s.log, func(message rpc.Message) {
			if !message.IsResponse() {
				related(message)
			} else if rpc.Key(message.ID) == key || message.Failed() && message.ID.Kind() == 'n' {
				response = message
			}
		})
		return response.Raw == nil
	}
	reply, err := s.do(ctx, http.MethodPost, request.Raw, "")
	if refusal, ok := errors.AsType[*statusError](err); ok {
		defer end()
		return s.refused(ctx, request, refusal)
	}
	if err == nil && request.Method == rpc.Initialize {
		s.setHeader(SessionHeader, reply.Header.Get(SessionHeader))
	}
	for stream := new(events); err == nil; {
		err = readReply(reply, stream, awaited)
		if response.Raw != nil {
			go drain(reply.Body, end)
			return response, nil
		}
		reply.Body.Close()
		if errors.Is(err, errTooLarge) {
			break
		}
		if isPage(reply) {
			return response, errors.New("could not reach the MCP server: a web page answered in its place; check the gateway's --url")
		}
		if stream.lastID == "" || !sleep(ctx, stream.pause()) {
			return response, closed(errors.New("the server's reply ended without an answer"))
		}
		// The request has arrived, so a failure from here on must not read as one that left it unrun.
		if reply, err = s.do(ctx, http.MethodGet, nil, stream.lastID); err != nil {
			return response, closed(errors.New("the server's reply broke off and could not be resumed"))
		}
	}
	return response, err
}

func readReply(reply *http.Response, stream *events, handle func([]byte) bool) error {
	if isEventStream(reply) {
		return stream.read(reply.Body, handle)
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxMessageBytes+1))
	if len(body) > maxMessageBytes {
		return errTooLarge
	}
	if err == nil {
		handle(body)
	}
	return err
}

func isEventStream(reply *http.Response) bool { return hasType(reply, "text/event-stream") }
func isPage(reply *http.Response) bool        { return hasType(reply, "text/html") }

func hasType(reply *http.Response, mediaType string) bool {
	return strings.HasPrefix(strings.ToLower(reply.Header.Get("Content-Type")), mediaType)
}

// drain reads a body to its end, so that its connection can be used again.
func drain(body io.ReadCloser, end func()) {
	defer end()
	defer time.AfterFunc(time.Second, end).Stop()
	_, _ = io.Copy(io.Discard, body) // the answer has been read
	body.Close()
}

func (s *session) Send(ctx context.Context, message rpc.Message) error {
	reply, err := s.do(ctx, http.MethodPost, message.Raw, "")
	if refusal, ok := errors.AsType[*statusError](err); ok && s.isForgotten(ctx, refusal) {
		return ErrSessionLost
	}
	if err != nil {
		return err
	}
	if message.Method == rpc.Initialized {
		s.openStandalone(ctx)
	}
	return reply.Body.Close()
}

// openStandalone listens for what belongs to no request. It waits a moment for
// the stream to open, since a server drops what it sends before then.
func (s *session) openStandalone(ctx context.Context) {
	opening, opened := context.WithTimeout(ctx, time.Second)
	go func() {
		defer opened()
		for stream := new(events); ; {
			reply, err := s.do(s.alive, http.MethodGet, nil, stream.lastID)
			opened()
			if refused, ok := errors.AsType[*statusError](err); ok && refused.status < http.StatusInternalServerError {
				return // the server has no such stream
			}
			if err != nil {
				stream.retry = min(2*stream.pause(), time.Minute)
			} else if !s.relayStandalone(reply, stream) {
				return
			}
			if !sleep(s.alive, stream.pause()) {
				return
			}
		}
	}()
	<-opening.Done()
}

// relayStandalone reports whether the reply was a stream, and so is worth asking for again.
func (s *session) relayStandalone(reply *http.Response, stream *events) bool {
	defer reply.Body.Close()
	if !isEventStream(reply) {
		return false
	}
	_ = stream.read(reply.Body, func(data []byte) bool { // however it ends, it is resumed
		each(data, s.log, func(message rpc.Message) {
			if !message.IsResponse() {
				s.listen(message)
			}
		})
		return true
	})
	return true
}

func (s *session) do(ctx context.Context, method string, body []byte, lastEventID string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	request.Header = s.header.Clone()
	s.mu.Unlock()
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if lastEventID != "" {
		request.Header.Set("Last-Event-ID", lastEventID)
	}
	reply, err := s.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, withoutAddress(failure)
	}
	if err != nil || reply.StatusCode < http.StatusMultipleChoices {
		return reply, err
	}
	defer reply.Body.Close()
	return nil, newStatusError(reply)
}

// withoutAddress drops the URL from an error, since its query may hold a key.
// An error that is not the network's, such as an expired sign-in, keeps its own words.
func withoutAddress(failure *url.Error) error {
	_, isNetwork := errors.AsType[*net.OpError](failure)
	if isNetwork || errors.Is(failure, io.EOF) || errors.Is(failure, io.ErrUnexpectedEOF) {
		return fmt.Errorf("could not reach the MCP server: %w", failure.Err)
	}
	return failure.Err
}

func (s *session) setHeader(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value != "" {
		s.header.Set(name, value)
	}
}

func (s *session) Lost() bool { return s.alive.Err() != nil }

func (s *session) hasID() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.header.Get(SessionHeader) != ""
}

func (s *session) Close() {
	open := s.hasID() && !s.Lost()
	s.lose()
	if !open {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if reply, err := s.do(ctx, http.MethodDelete, nil, ""); err == nil {
		reply.Body.Close()
	}
}

// sleep reports whether the whole time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
