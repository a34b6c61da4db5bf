package e2e

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/teamkit"
)

// teamGateway is the real binary behind a proxy, in front of the stand-in for NetSuite.
type teamGateway struct {
	teamkit.Team
	t        *testing.T
	netSuite *standin.NetSuite
	// env gives a command the gateway's state.
	env []string
}

// startTeam starts one replica on a data folder, or two in turn on a database. They fetch no client's document.
func startTeam(t *testing.T, database string, flags ...string) teamGateway {
	t.Helper()
	sample := connector.New(connector.Options{})
	t.Cleanup(func() { sample.Close() })
	standIn := standin.New(sample, standin.Options{})
	netSuite := httptest.NewServer(standIn)
	t.Cleanup(netSuite.Close)
	front := httptest.NewUnstartedServer(nil)
	t.Cleanup(front.Close)
	g := teamGateway{
		Team: teamkit.Team{URL: "http://" + front.Listener.Addr().String(), NetSuite: netSuite.URL + standin.ConnectorPath}, t: t, netSuite: standIn,
		env: []string{"NSX_DATA_DIR=" + t.TempDir(), keys.Variable + "=" + keys.New(), store.DatabaseVariable + "=" + database},
	}
	replicas := make([]string, 1, 2)
	if database != "" {
		replicas = replicas[:2]
	}
	command := append([]string{
		testkit.Binary(t), "gateway", "--name", "netsuite", "--url", g.NetSuite, "--listen", "0", "--public-url", g.URL, "--no-client-documents",
	}, flags...)
	for i := range replicas {
		address, err := url.Parse(gjson.Get(daemon(t, g.env, `"listening"`, command...), "url").Str)
		if err != nil {
			t.Fatal(err)
		}
		replicas[i] = address.Host
	}
	var turn atomic.Uint32
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", replicas[int(turn.Add(1))%len(replicas)]
		},
		ErrorLog: log.New(io.Discard, "", 0), // the replicas stop before their clients
	}
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Or net/http closes the request's body once a streamed answer begins, while the proxy may still read it.
		_ = http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	})
	front.Start()
	return g
}

func onEachTeam(t *testing.T, flags []string, test func(*testing.T, teamGateway)) {
	t.Parallel()
	t.Run("folder", func(t *testing.T) { test(t, startTeam(t, "", flags...)) })
	t.Run("postgres", func(t *testing.T) { test(t, startTeam(t, testkit.Database(t), flags...)) })
}

// admin runs a command on the gateway's state.
func (g teamGateway) admin(args ...string) string {
	g.t.Helper()
	cmd := nsxCommand(g.t, "", args...)
	cmd.Env = append(cmd.Env, g.env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		g.t.Fatalf("nsx %q: %v\n%s", args, err, output)
	}
	return string(output)
}

// connect registers a client, and returns a person's access token.
func (g teamGateway) connect(entity, role int) string {
	g.t.Helper()
	client, err := g.Register("Test")
	var tokens teamkit.Tokens
	if err == nil {
		tokens, err = client.Connect(g.Browser(), entity, role)
	}
	if err != nil {
		g.t.Fatal(err)
	}
	return tokens.Access
}

// statusOf tells how the gateway takes a token, by a request that is no MCP message.
func (g teamGateway) statusOf(token string) int {
	g.t.Helper()
	response, err := (&http.Client{Transport: withToken(token)}).Post(g.URL+"/mcp", "application/json", strings.NewReader("{"))
	if err != nil {
		g.t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode
}

var whoAmI = step{Tool: "ns_getSessionInfo", Input: "{}"}

func TestTheSDKConnectsByURLAndEachPersonHasTheirOwnRole(t *testing.T) {
	onEachTeam(t, nil, func(t *testing.T, g teamGateway) {
		const redirect = "https://client.invalid/callback"
		handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
			RedirectURL: redirect,
			DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
				Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "The SDK", RedirectURIs: []string{redirect}},
			},
			AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
				answer, err := g.Browser().Consent(args.URL, standin.Rosa, standin.Auditor)
				return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, err
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		rosa := connectSDK(t, &mcp.StreamableClientTransport{Endpoint: g.URL + "/mcp", OAuthHandler: handler})
		token := g.connect(standin.Cora, standin.Controller)
		cora := dialGateway(t, g.URL+"/mcp", token)
		contains(t, "Rosa's session", rosa.take(whoAmI).Saw, "Rosa", "Auditor")
		contains(t, "Cora's session", cora.take(whoAmI).Saw, "Cora", "Controller")

		events := g.admin("audit", "export", "--jsonl", "--out", "-")
		contains(t, "the audit log", events, `"sub":"0000001_SB1:3"`, `"role":"1004"`, `"sub":"0000001_SB1:1"`)
		if strings.Contains(events, token) {
			t.Error("the audit log has a token")
		}
	})
}

func TestAFixedTokenWorksBesideSignInsButNeverForAPerson(t *testing.T) {
	const fixed = "0123456789abcdef"
	flags := []string{"--token-file", tokenFile(t, "robot "+fixed), "--header", "Authorization: Bearer shared"}
	onEachTeam(t, flags, func(t *testing.T, g teamGateway) {
		if known, unknown := g.statusOf(fixed), g.statusOf(fixed+"0"); known != http.StatusBadRequest || unknown != http.StatusUnauthorized {
			t.Errorf("the fixed token gave %d, and another %d", known, unknown)
		}
		amir := dialGateway(t, g.URL+"/mcp", g.connect(standin.Amir, standin.Accountant))
		contains(t, "Amir's session", amir.take(whoAmI).Saw, "Amir")
	})
}

func TestAClientAtTheHomePageIsToldTheURL(t *testing.T) {
	t.Parallel()
	g := startTeam(t, "")
	response, err := http.Post(g.URL, "application/json", strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	contains(t, "the answer", string(body), g.URL+"/mcp")
}

func TestAClientHearsOfARefusalAtNetSuite(t *testing.T) {
	t.Parallel()
	g := startTeam(t, "")
	client, err := g.Register("Test")
	if err != nil {
		t.Fatal(err)
	}
	b := g.Browser()
	page, err := b.Open(client.Begin().URL())
	if err == nil {
		page, err = b.Submit(page, url.Values{"decision": {"allow"}})
	}
	if err == nil {
		page, err = b.Open(standin.Decline(page.URL))
	}
	if answer, _ := page.Answer(); err != nil || answer.Get("error") != "access_denied" || answer.Get("iss") != g.URL {
		t.Errorf("the client was told %v (%v)", answer, err)
	}
	if _, err := client.Connect(b, standin.Cora, standin.Administrator); err == nil || !strings.Contains(err.Error(), "must not be Administrator") {
		t.Errorf("as Administrator: %v", err)
	}
}
