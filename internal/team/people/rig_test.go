package people

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

// rig is two replicas behind one address, which take requests in turn, and a stand-in for NetSuite.
type rig struct {
	*testing.T
	netSuite *standin.NetSuite
	gateway  *httptest.Server
	replicas [2]*People
	options  Options
	keyText  string
	// open returns one more connection to the replicas' database.
	open func() *store.Store
	log  lockedBuffer
	// busy has the connector refuse every request as too many.
	busy atomic.Bool
	// atToken, if set, stands between nsx and the token endpoint.
	atToken atomic.Pointer[func(w http.ResponseWriter, r *http.Request)]
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(data)
}

// sample is shared, since its books take a while to generate.
var sample = sync.OnceValue(func() *connector.Connector { return connector.New(connector.Options{}) })

func onEachDatabase(t *testing.T, options standin.Options, test func(*rig)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open func() *store.Store) { test(newRig(t, options, open)) })
}

func newRig(t *testing.T, options standin.Options, open func() *store.Store) *rig {
	r := &rig{T: t, netSuite: standin.New(sample(), options), open: open, keyText: keys.New()}
	netSuite := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if between := r.atToken.Load(); between != nil && request.URL.Path == standin.TokenPath {
			(*between)(w, request)
			return
		}
		if r.busy.Load() && request.URL.Path == standin.ConnectorPath {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		r.netSuite.ServeHTTP(w, request)
	}))
	t.Cleanup(netSuite.Close)
	var turn atomic.Int32
	r.gateway = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		serve(r.replicas[turn.Add(1)%2], w, request)
	}))
	t.Cleanup(r.gateway.Close)

	r.options = Options{
		Keys: r.ring(r.keyText), Connector: "netsuite", ConnectorURL: netSuite.URL + standin.ConnectorPath, PublicURL: r.gateway.URL,
		ClientSecret: options.ClientSecret, Log: slog.New(slog.NewTextHandler(&r.log, nil)),
	}
	if options.ClientSecret != "" {
		r.options.ClientID = standin.ClientID
	}
	for i := range r.replicas {
		r.replicas[i] = r.replica(r.options)
	}
	return r
}

func serve(p *People, w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/start":
		p.Start(w, r, r.FormValue("to"))
	case CallbackPath:
		p.Callback(w, r)
	case "/out":
		fmt.Fprint(w, p.SignOut(w, r))
	default:
		session, err := p.Current(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, session.ID)
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) ring(texts ...string) keys.Ring {
	ring, err := keys.Parse(strings.Join(texts, ","))
	r.must(err)
	return ring
}

func (r *rig) replica(options Options) *People {
	r.Helper()
	options.Store = r.open()
	p, err := New(r.Context(), options)
	r.must(err)
	return p
}

// browser keeps cookies, and stops at each redirect.
type browser struct {
	rig *rig
	http.Client
}

type page struct {
	status         int
	location, text string
}

func (r *rig) browser() *browser {
	jar, err := cookiejar.New(nil)
	r.must(err)
	return &browser{r, http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

func (b *browser) open(address string) page {
	b.rig.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.rig.gateway.URL + address
	}
	response, err := b.Get(address)
	b.rig.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	b.rig.must(err)
	return page{response.StatusCode, response.Header.Get("Location"), string(text)}
}

// callback goes as far as NetSuite's answer.
func (b *browser) callback(entity, role int) string {
	return b.open(standin.Choose(b.open("/start?to=/me").location, entity, role)).location
}

func (b *browser) signIn(entity, role int) SignIn {
	b.rig.Helper()
	back := b.open(b.callback(entity, role))
	if back.location != "/me" {
		b.rig.Fatalf("the callback answered %+v; the log has %s", back, &b.rig.log.text)
	}
	signIn, err := b.rig.replicas[0].Lookup(b.rig.Context(), b.open("/me").text)
	b.rig.must(err)
	b.rig.replicas[0].lookedUp.Clear() // as if a second had passed
	return signIn
}

// call calls a tool under a sign-in, through one replica.
func (r *rig) call(p *People, id, tool string, arguments any) (string, error) {
	client := &http.Client{Transport: p.Transport(id, http.DefaultTransport)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(r.Context(), &mcp.StreamableClientTransport{Endpoint: r.options.ConnectorURL, HTTPClient: client, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	result, err := session.CallTool(r.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcp.TextContent).Text, nil
}

// reach sends the connector one request under a sign-in, and fails unless its token was taken.
func (r *rig) reach(ctx context.Context, p *People, id string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, r.options.ConnectorURL, nil)
	if err != nil {
		return err
	}
	response, err := p.Transport(id, http.DefaultTransport).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusMethodNotAllowed {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return nil
}
