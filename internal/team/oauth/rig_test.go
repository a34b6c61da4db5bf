package oauth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
	"nsx/internal/testkit/storetest"
	"nsx/internal/testkit/teamkit"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// rig is two replicas that take requests in turn, a stand-in for NetSuite, and the web sites of clients.
type rig struct {
	*testing.T
	teamkit.Team
	replicas [2]*Server
	sites    *sites
	// ahead is how far the replicas' clock is set forward.
	ahead atomic.Int64
	// loseAnswer has the next request served, but its answer never sent.
	loseAnswer atomic.Bool
}

// sample is shared, since its books take a while to generate.
var sample = sync.OnceValue(func() *connector.Connector { return connector.New(connector.Options{}) })

func onEachDatabase(t *testing.T, test func(*rig)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open func() *store.Store) { test(newRig(t, open)) })
}

// onOneDatabase is for what is decided before anything is stored.
func onOneDatabase(t *testing.T) *rig {
	t.Parallel()
	s := storetest.New(t)
	return newRig(t, func() *store.Store { return s })
}

func newRig(t *testing.T, open func() *store.Store) *rig {
	r := &rig{T: t, sites: newSites(t)}
	netSuite := httptest.NewServer(standin.New(sample(), standin.Options{}))
	t.Cleanup(netSuite.Close)
	var routes [2]http.ServeMux
	var turn atomic.Int32
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		replica := &routes[turn.Add(1)%2]
		if r.loseAnswer.Swap(false) {
			replica.ServeHTTP(brokenConnection{httptest.NewRecorder()}, request)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		replica.ServeHTTP(w, request)
	}))
	r.Team = teamkit.Team{URL: front.URL, NetSuite: netSuite.URL + standin.ConnectorPath}

	public, ring, log := must(ParsePublicURL(front.URL))(r), must(keys.Parse(keys.New()))(r), slog.Default()
	for i := range r.replicas {
		s, site := open(), web.New(public, log)
		signIns := must(people.New(t.Context(), people.Options{
			Store: s, Keys: ring, Connector: "netsuite", ConnectorURL: r.NetSuite, PublicURL: front.URL,
		}))(r)
		server := New(Options{PublicURL: public, Store: s, People: signIns, Site: site, Connector: upstream.Endpoint{URL: r.NetSuite}, Log: log})
		server.now = func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
		server.awaitTwins = func(context.Context) error { return nil }
		server.fetcher = r.sites.fetcher
		server.Mount(&routes[i])
		routes[i].HandleFunc(people.CallbackPath, signIns.Callback)
		r.replicas[i] = server
	}
	t.Cleanup(front.Close)
	return r
}

type brokenConnection struct{ http.ResponseWriter }

func (brokenConnection) Write([]byte) (int, error) { return 0, errors.New("the replica was killed") }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) wait(d time.Duration) { r.ahead.Add(int64(d)) }

func (r *rig) client() teamkit.Client {
	r.Helper()
	return must(r.Register("Test"))(r)
}

func (r *rig) connect(c teamkit.Client) teamkit.Tokens {
	r.Helper()
	return must(c.Connect(r.Browser(), standin.Cora, standin.Controller))(r)
}

// consented returns an attempt that has its code.
func (r *rig) consented(c teamkit.Client) teamkit.Attempt {
	r.Helper()
	attempt := c.Begin()
	r.check(attempt.Consent(r.Browser(), standin.Cora, standin.Controller))
	return attempt
}

func (r *rig) open(address string) teamkit.Page {
	r.Helper()
	return must(r.Browser().Open(address))(r)
}

// accepts reports whether the replicas take an access token. They must agree, and be sure.
func (r *rig) accepts(token string) bool {
	r.Helper()
	_, first := r.replicas[0].Authenticate(r.Context(), token)
	_, second := r.replicas[1].Authenticate(r.Context(), token)
	if (first == nil) != (second == nil) || errors.Is(first, serve.ErrCannotVerify) {
		r.Fatalf("one replica says %v, and the other %v", first, second)
	}
	return first == nil
}

// codeOf returns the OAuth error of a call.
func codeOf[T any](_ T, err error) string {
	if refusal, ok := errors.AsType[*teamkit.Refusal](err); ok {
		return refusal.Code
	}
	if err != nil {
		return err.Error()
	}
	return "no error"
}

func (r *rig) expect(what, got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func (r *rig) count(schema store.Schema, query string, args ...any) (n int) {
	r.Helper()
	r.check(must(r.replicas[0].store.Open(r.Context(), schema))(r).QueryRowContext(r.Context(), query, args...).Scan(&n))
	return n
}

func decision(word string) url.Values { return url.Values{"decision": {word}} }
