package serve_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/apps"
	"nsx/internal/config"
	"nsx/internal/gateway"
	"nsx/internal/gateway/owntools"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	netsuite "nsx/internal/netsuite/app"
	"nsx/internal/ops"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

type word struct {
	Word string `json:"word"`
}

const guarded = "ns_getPathFromId"

// echoServer gives a word back, through a guarded tool and through a prompt.
func echoServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "echo"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: guarded}, func(_ context.Context, _ *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Word}}}, nil, nil
	})
	server.AddPrompt(&mcp.Prompt{Name: "echo"}, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: request.Params.Arguments["word"]}, nil
	})
	return server
}

func prompt(session *mcp.ClientSession, text string) string {
	result, err := session.GetPrompt(context.Background(), &mcp.GetPromptParams{Name: "echo", Arguments: map[string]string{"word": text}})
	if err != nil {
		return err.Error()
	}
	return result.Description
}

func handlerOf(server *mcp.Server) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

// site is a gateway on loopback in front of an HTTP server.
type site struct {
	t       *testing.T
	url     string
	store   *store.Store
	log     *logBuffer
	stop    func()
	gateway *gateway.Gateway
}

type logBuffer struct {
	mu       sync.Mutex
	text     strings.Builder
	stopping chan struct{}
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if strings.Contains(string(line), `"msg":"stopping"`) {
		close(b.stopping)
	}
	// The load test measures the heap.
	if b.text.Len() > 64<<10 {
		return len(line), nil
	}
	return b.text.Write(line)
}

func newSite(t *testing.T, behind http.Handler, options serve.Options) *site {
	t.Helper()
	server := httptest.NewServer(behind)
	t.Cleanup(server.Close)
	return newReplica(t, server.URL, storetest.New(t), options)
}

// newReplica serves the connector "books" from a store, which others may share.
func newReplica(t *testing.T, behind string, state *store.Store, options serve.Options, changes ...func(*gateway.Options)) *site {
	t.Helper()
	s := &site{t: t, store: state, log: &logBuffer{stopping: make(chan struct{})}}
	if err := state.WriteBlob(t.Context(), config.Blob, []byte("read_only = false\n")); err != nil {
		t.Fatal(err)
	}
	options.Address = "0"
	set := apps.NewSet(ops.All, netsuite.Declaration())
	g := set.Guard(s.store)
	relay := gateway.Options{
		Name: "books", Server: upstream.Endpoint{URL: behind, Transport: upstream.NewTransport()},
		Guard: g, Own: owntools.Tools{Operations: set.Operations, Guard: g},
		Log: slog.New(slog.NewJSONHandler(s.log, nil)),
	}
	for _, change := range changes {
		change(&relay)
	}
	s.gateway = gateway.New(relay)
	front, err := serve.Listen(s.gateway, options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- front.Serve(ctx) }()
	s.url, s.stop = front.URL(), sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(s.stop)
	return s
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return pool().RoundTrip(request)
}

var pool = sync.OnceValue(upstream.NewTransport)

func (s *site) connect(token string, options *mcp.ClientOptions) *mcp.ClientSession {
	s.t.Helper()
	return s.connectBy(rpc.Stateless, token, options)
}

func (s *site) connectBy(version, token string, options *mcp.ClientOptions) *mcp.ClientSession {
	s.t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: s.url, HTTPClient: &http.Client{Transport: bearer(token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { session.Close() })
	return session
}

// say returns the text of a call's result or error.
func say(session *mcp.ClientSession, tool, text string) string {
	result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: word{text}})
	if err != nil {
		return err.Error()
	}
	var texts []string
	for _, block := range result.Content {
		texts = append(texts, block.(*mcp.TextContent).Text)
	}
	return strings.Join(texts, "\n")
}

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	ping       = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
)

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes one HTTP request with headers given as names and values in turn.
func (s *site) send(method, path, body string, headers ...string) reply {
	s.t.Helper()
	request, err := http.NewRequest(method, strings.TrimSuffix(s.url, "/mcp")+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (s *site) post(body string, headers ...string) reply {
	s.t.Helper()
	return s.send(http.MethodPost, "/mcp", body, headers...)
}

func (r reply) want(t *testing.T, status int, part string) reply {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, part) {
		t.Errorf("got %d %.300s\nwant %d with %q", r.status, r.body, status, part)
	}
	return r
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in %q", part, text)
		}
	}
}

func TestRequestsThatAreRefused(t *testing.T) {
	s := newSite(t, handlerOf(echoServer()), serve.Options{Hosts: []string{"gate.example"}, Origins: []string{"https://app.example/"}})
	has(t, s.url, "http://127.0.0.1:")
	s.post(initialize, "Host", "other.example").want(t, 403, "--allow-host")
	s.post(initialize, "Host", "localhost.other.example").want(t, 403, "--allow-host")
	s.post(initialize, "Origin", "https://other.example").want(t, 403, "--allow-origin")
	s.post(initialize, "Origin", "null").want(t, 403, "--allow-origin")
	s.post(initialize, "Content-Type", "text/plain").want(t, 415, "application/json")
	s.post(strings.Repeat(" ", gateway.MaxRequestBytes+1)).want(t, 413, "16 MB")
	s.post("["+initialize+"]").want(t, 400, "batch")
	s.post(ping).want(t, 400, "initialize")
	s.post(ping, upstream.SessionHeader, "made-up").want(t, 404, "initialize")
	s.send(http.MethodGet, "/healthz", "", "Host", "other.example").want(t, 200, `{"status":"ok"}`)

	key := s.post(initialize, "Host", "gate.example:443", "Origin", "https://app.example").want(t, 200, "protocolVersion").header.Get(upstream.SessionHeader)
	s.post(strings.ReplaceAll(ping, ",", ",\r\n"), upstream.SessionHeader, key).want(t, 200, `"id":2,"result"`)
	s.send(http.MethodDelete, "/mcp", "", upstream.SessionHeader, key).want(t, 204, "")
	s.post(ping, upstream.SessionHeader, key).want(t, 404, "initialize")
}

func TestAnAddressBeyondLoopbackNeedsAuthentication(t *testing.T) {
	// The port is invalid, so that nothing is bound even if the check fails.
	for _, address := range []string{"0.0.0.0:-1", "[::]:-1"} {
		if _, err := serve.Listen(gateway.New(gateway.Options{}), serve.Options{Address: address}); !errors.Is(err, serve.ErrOpenToAll) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestWhatTheServerSendsUnaskedReachesTheClient(t *testing.T) {
	const burst = 1000
	server, heard := echoServer(), make(chan struct{}, burst)
	s := newSite(t, handlerOf(server), serve.Options{})
	s.connectBy(rpc.LastWithSessions, "", &mcp.ClientOptions{ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { heard <- struct{}{} }})
	for session := range server.Sessions() {
		for range burst {
			if err := session.NotifyProgress(t.Context(), &mcp.ProgressNotificationParams{ProgressToken: "p"}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for range burst {
		receive(t, heard)
	}
}

func TestOnlyAServerKnownAsNetSuiteIsBriefedOn(t *testing.T) {
	s := newSite(t, handlerOf(echoServer()), serve.Options{})
	first := s.connect("", nil)
	if said := first.InitializeResult().Instructions; said != "" {
		t.Errorf("an unknown server's instructions became %q", said)
	}
	if _, err := first.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	has(t, s.connect("", nil).InitializeResult().Instructions, "[nsx]", "NetSuite")
}

func TestEachLocalSessionHasARateOfItsOwn(t *testing.T) {
	s := newSite(t, handlerOf(echoServer()), serve.Options{Rate: 1})
	runaway, other := s.post(initialize).header.Get(upstream.SessionHeader), s.post(initialize).header.Get(upstream.SessionHeader)
	var last reply
	for try := 0; last.status != http.StatusTooManyRequests && try < 100; try++ {
		last = s.post(ping, upstream.SessionHeader, runaway)
	}
	last.want(t, 429, "Slow down")
	s.post(ping, upstream.SessionHeader, other).want(t, 200, "result")
}

func TestAServerThatFailsOrForgetsIsReconnectedTo(t *testing.T) {
	var behind atomic.Pointer[http.Handler]
	set := func(handler http.Handler) { behind.Store(&handler) }
	fail := func(handle http.HandlerFunc) { set(handle) }
	set(handlerOf(echoServer()))
	s := newSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*behind.Load()).ServeHTTP(w, r) }), serve.Options{})
	client := s.connect("", nil)

	fail(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	has(t, prompt(client, "a"), "could not reach the MCP server")
	fail(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/event-stream") })
	has(t, say(client, guarded, "a"), "ended without an answer", "[nsx] The call failed")
	fail(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	has(t, say(client, guarded, "a"), "HTTP 401", "nsx login")
	fail(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	has(t, prompt(client, "a"), "HTTP 307")

	set(handlerOf(echoServer()))
	has(t, prompt(client, "back again"), "back again")
}

func TestAReplyThatBreaksOffIsResumed(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "slow"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, func(_ context.Context, request *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: 1e6})
		return nil, in, nil
	})
	options := &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}
	s := newSite(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options), serve.Options{})
	has(t, say(s.connect("", nil), "echo", "resumed"), "resumed")
}

func TestStoppingLetsOpenCallsFinish(t *testing.T) {
	server, began, finish := echoServer(), make(chan struct{}), make(chan struct{})
	mcp.AddTool(server, &mcp.Tool{Name: "slow"}, func(_ context.Context, _ *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		close(began)
		<-finish
		return nil, in, nil
	})
	s := newSite(t, handlerOf(server), serve.Options{Rate: 1e6})
	client, answered := s.connect("", nil), make(chan string)
	go func() { answered <- say(client, "slow", "private words") }()
	<-began
	go s.stop()
	<-s.log.stopping
	close(finish)
	has(t, <-answered, "private words")
	s.stop()
	has(t, s.log.text.String(), `"msg":"listening"`, `"method":"server/discover"`)
	if strings.Contains(s.log.text.String(), "private words") {
		t.Error("the log holds a call's arguments")
	}
}
