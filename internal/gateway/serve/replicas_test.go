package serve_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/audit"
	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
)

// cluster is replicas behind a proxy that gives each request to the next one.
type cluster struct {
	*site
	replicas []*site
}

func newCluster(t *testing.T, server *mcp.Server, options serve.Options, changes ...func(*gateway.Options)) cluster {
	t.Helper()
	database := testkit.Database(t)
	behind := httptest.NewServer(handlerOf(server))
	t.Cleanup(behind.Close)
	var c cluster
	var turn atomic.Int64
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			next, _ := url.Parse(strings.TrimSuffix(c.replicas[turn.Add(1)%3].url, "/mcp"))
			r.SetURL(next)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(proxy.Close)
	for range 3 {
		c.replicas = append(c.replicas, newReplica(t, behind.URL, storetest.At(t, database), options, changes...))
	}
	c.site = &site{t: t, url: proxy.URL + "/mcp", store: c.replicas[0].store}
	return c
}

// everyWay runs a test by both kinds of revision, on one gateway and on replicas.
func everyWay(t *testing.T, server func() *mcp.Server, test func(t *testing.T, server *mcp.Server, connect func(*mcp.ClientOptions) *mcp.ClientSession)) {
	for _, version := range []string{rpc.Stateless, rpc.LastWithSessions} {
		for _, where := range []string{"alone", "replicas"} {
			t.Run(version+" "+where, func(t *testing.T) {
				t.Parallel()
				behind, options := server(), serve.Options{Auth: twoCallers(t)}
				var s *site
				if where == "alone" {
					s = newSite(t, handlerOf(behind), options)
				} else {
					s = newCluster(t, behind, options).site
				}
				test(t, behind, func(options *mcp.ClientOptions) *mcp.ClientSession {
					client := s.connectBy(version, controller, options)
					if got := client.InitializeResult().ProtocolVersion; got != version {
						t.Fatalf("the client speaks %s", got)
					}
					return client
				})
			})
		}
	}
}

func asNetSuite(options *gateway.Options) { options.Name = "netsuite" }

func TestASessionGoesOnAtAnyReplicaForItsCallerAlone(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*gateway.Options){"own connections": func(*gateway.Options) {}, "pooled connections": asNetSuite} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, echoServer(), serve.Options{Auth: twoCallers(t)}, change)
			key := c.replicas[0].post(initialize, "Authorization", "Bearer "+controller).want(t, 200, "protocolVersion").header.Get(upstream.SessionHeader)
			as := func(token string) []string {
				return []string{"Authorization", "Bearer " + token, upstream.SessionHeader, key}
			}
			c.replicas[0].stop()
			second, third := c.replicas[1], c.replicas[2]
			second.post(ping, as(analyst)...).want(t, 404, "no such session")
			second.post(toolCall(guarded, `{"word":"resumed"}`, ""), as(controller)...).want(t, 200, "resumed")
			// This replica has not seen the tool's schema either.
			third.post(toolCall(guarded, `{"WORD":"sly"}`, ""), as(controller)...).want(t, 200, "might read this call differently")

			third.send(http.MethodDelete, "/mcp", "", as(analyst)...).want(t, 404, "no such session")
			third.send(http.MethodDelete, "/mcp", "", as(controller)...).want(t, 204, "")
			second.post(ping, as(controller)...).want(t, 404, "no such session")
		})
	}
}

func TestTheLastPageOfToolsIsWholeOnAnyReplica(t *testing.T) {
	t.Parallel()
	server := mcp.NewServer(&mcp.Implementation{Name: "paged"}, &mcp.ServerOptions{PageSize: 1})
	for _, name := range []string{"erp-" + guarded, "weather"} {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, word) (*mcp.CallToolResult, any, error) {
			return nil, nil, nil
		})
	}
	var names []string
	for tool, err := range newCluster(t, server, serve.Options{}).connect("", nil).Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	has(t, strings.Join(names, " "), "weather", "nsx_sql")
}

func TestPeopleWhoNeverEndASessionShareNothingAndFillNothing(t *testing.T) {
	t.Parallel()
	const people, exchanges = 100, 3
	var tokenFile strings.Builder
	for person := range people {
		fmt.Fprintf(&tokenFile, "%020d\n", person)
	}
	tokens, err := serve.ParseTokens(tokenFile.String())
	if err != nil {
		t.Fatal(err)
	}
	server := echoServer()
	var mu sync.Mutex
	callersOn := map[string][]string{}
	mcp.AddTool(server, &mcp.Tool{Name: guarded}, func(_ context.Context, request *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		mu.Lock()
		defer mu.Unlock()
		callersOn[request.Session.ID()] = append(callersOn[request.Session.ID()], in.Word)
		return nil, in, nil
	})
	behind := httptest.NewServer(handlerOf(server))
	t.Cleanup(behind.Close)
	s := newReplica(t, behind.URL, storetest.New(t), serve.Options{Auth: tokens}, asNetSuite)
	for range exchanges {
		for person := range people {
			token := fmt.Sprintf("%020d", person)
			key := s.post(initialize, "Authorization", "Bearer "+token).want(t, 200, "[nsx]").header.Get(upstream.SessionHeader)
			s.post(toolCall(guarded, `{"word":"`+token+`"}`, ""), "Authorization", "Bearer "+token, upstream.SessionHeader, key).want(t, 200, token)
		}
	}
	for connection, callers := range callersOn {
		if len(callers) != exchanges || len(slices.Compact(callers)) != 1 {
			t.Errorf("the connection %s served %q", connection, callers)
		}
	}
	// Pages are joined and failures counted by this id.
	entries, err := audit.New(s.store).Reader().Tail(t.Context(), audit.Filter{}, 2*people*exchanges)
	sessions := map[string]bool{}
	for _, entry := range entries {
		sessions[entry.Session] = true
	}
	if err != nil || len(sessions) != people {
		t.Errorf("the audit log has %d sessions of %d people: %v", len(sessions), people, err)
	}
}

// roles takes a token for the role of one person, who has a server for each.
type roles map[string]upstream.Server

func (r roles) Authenticate(_ context.Context, role string) (gateway.Caller, error) {
	if r[role] == nil {
		return gateway.Caller{}, fmt.Errorf("%w: the directory is down", serve.ErrCannotVerify)
	}
	return gateway.Caller{ID: "cora", Role: role, Server: r[role]}, nil
}

func TestEachRoleOfAPersonHasItsOwnConnectionAndSessions(t *testing.T) {
	t.Parallel()
	servers := roles{}
	for _, role := range []string{"controller", "auditor"} {
		server := mcp.NewServer(&mcp.Implementation{Name: "books"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: guarded}, func(context.Context, *mcp.CallToolRequest, word) (*mcp.CallToolResult, any, error) {
			return nil, word{"as " + role}, nil
		})
		behind := httptest.NewServer(handlerOf(server))
		t.Cleanup(behind.Close)
		servers[role] = upstream.Endpoint{URL: behind.URL}
	}
	s := newSite(t, http.NotFoundHandler(), serve.Options{Auth: servers})
	for _, version := range []string{rpc.Stateless, rpc.LastWithSessions} {
		for role := range servers {
			has(t, say(s.connectBy(version, role, nil), guarded, ""), "as "+role)
		}
	}
	key := s.post(initialize, "Authorization", "Bearer controller").header.Get(upstream.SessionHeader)
	s.post(ping, "Authorization", "Bearer auditor", upstream.SessionHeader, key).want(t, 404, "no such session")
	if got := s.post(ping, "Authorization", "Bearer unknown").want(t, 503, "cannot verify"); strings.Contains(got.body, "directory") {
		t.Errorf("an unverified caller was told %s", got.body)
	}
}

func TestAnIdleConnectionMakesRoomForAnotherCallers(t *testing.T) {
	t.Parallel()
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: twoCallers(t), MaxSessions: 1})
	for _, token := range []string{controller, analyst, controller} {
		s.stateless(toolCall(guarded, `{"word":"room"}`, noForms), "Authorization", "Bearer "+token).want(t, 200, "room")
	}
	s.connect(controller, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}})
	s.stateless(toolCall(guarded, `{"word":"room"}`, noForms), "Authorization", "Bearer "+analyst).want(t, 429, "--max-sessions")
}

func TestAnIdleSessionMakesRoomForAnotherCallersAndCanGoOn(t *testing.T) {
	t.Parallel()
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: twoCallers(t), MaxSessions: 1})
	begin := func(token string) []string {
		key := s.post(initialize, "Authorization", "Bearer "+token).want(t, 200, "result").header.Get(upstream.SessionHeader)
		return []string{"Authorization", "Bearer " + token, upstream.SessionHeader, key}
	}
	first := begin(controller)
	begin(analyst)
	s.post(toolCall(guarded, `{"word":"again"}`, ""), first...).want(t, 200, "again")
}

func TestAnApprovedWriteIsNotLostToASessionThatTheServerForgot(t *testing.T) {
	t.Parallel()
	server := countingWrites(new(atomic.Int64))
	client := newSite(t, handlerOf(server), serve.Options{}).connect("", &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			for session := range server.Sessions() {
				session.Close()
			}
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
		},
	})
	if _, err := client.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	has(t, previewAndWrite(client, "May"), "write number 1")
}

func TestTheLimitOnCallsInFlightHoldsOverAllReplicas(t *testing.T) {
	t.Parallel()
	const limit = 2
	var inFlight, most atomic.Int64
	server := echoServer()
	mcp.AddTool(server, &mcp.Tool{Name: guarded}, func(_ context.Context, _ *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		if now := inFlight.Add(1); now > limit {
			most.Store(now)
		}
		defer inFlight.Add(-1)
		time.Sleep(50 * time.Millisecond)
		return nil, in, nil
	})
	c := newCluster(t, server, serve.Options{Auth: twoCallers(t)}, func(options *gateway.Options) { options.MaxInFlight = limit })
	var calls sync.WaitGroup
	for _, token := range []string{controller, analyst} {
		client := c.connect(token, nil)
		for range 9 {
			calls.Go(func() { has(t, say(client, guarded, "done"), "done") })
		}
	}
	calls.Wait()
	if most.Load() != 0 {
		t.Errorf("%d calls were at the server at once", most.Load())
	}
}

func TestEverythingIsRefusedUntilTheDatabaseIsBack(t *testing.T) {
	t.Parallel()
	database := testkit.StartCluster(t)
	behind := httptest.NewServer(handlerOf(echoServer()))
	t.Cleanup(behind.Close)
	pages := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "a page") })
	s := newReplica(t, behind.URL, storetest.At(t, database.URL), serve.Options{Routes: pages})
	key := s.post(initialize).want(t, 200, "result").header.Get(upstream.SessionHeader)
	expect := func(status int) {
		t.Helper()
		s.send(http.MethodGet, "/readyz", "").want(t, status, "status")
		s.send(http.MethodGet, "/writes", "").want(t, status, "")
		s.post(ping, upstream.SessionHeader, key).want(t, status, "")
		s.stateless(toolCall(guarded, `{"word":"read"}`, noForms)).want(t, status, "")
		s.send(http.MethodGet, "/healthz", "").want(t, 200, "ok")
	}
	expect(200)
	database.Stop()
	expect(503)
	var onStdio strings.Builder
	if err := serve.Stdio(t.Context(), s.gateway, strings.NewReader(toolCall("unclaimed", "{}", "")+"\n"), &onStdio); err != nil {
		t.Error(err)
	}
	has(t, onStdio.String(), "cannot reach its database")
	database.Start()
	expect(200)
}
