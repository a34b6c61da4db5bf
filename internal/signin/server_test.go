package signin

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// authServer is an MCP server with its authorization server. Like NetSuite, it
// kills the whole chain when a refresh token is sent twice.
type authServer struct {
	*httptest.Server

	mu        sync.Mutex
	challenge string
	access    string
	refresh   string
	refreshes int
	replays   int
	// refusesRole gives tokens but no tools; dropsAnswer spends a refresh token and hangs up.
	refusesRole bool
	dropsAnswer bool
}

func newAuthServer(t *testing.T) *authServer {
	s := &authServer{}
	tools := mcp.NewServer(&mcp.Implementation{Name: "fake"}, nil)
	tools.AddTool(&mcp.Tool{Name: "ns_getSubsidiaries", InputSchema: map[string]any{"type": "object"}}, nil)
	protected := s.protect(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil))

	mux := http.NewServeMux()
	mux.Handle(mcpPath+"all", protected)
	mux.Handle("/mcp", protected)
	mux.Handle("/data", s.protect(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
	mux.HandleFunc("/app/login/oauth2/authorize.nl", s.authorize)
	mux.HandleFunc(oauthPath+"token", s.token)
	mux.HandleFunc(oauthPath+"register", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusCreated, `{"client_id":"found-by-name","token_endpoint_auth_method":"none"}`)
	})
	mux.HandleFunc("/.well-known/oauth-protected-resource/mcp", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, fmt.Sprintf(`{"resource":"%[1]s/mcp","authorization_servers":["%[1]s"],"scopes_supported":["mcp"]}`, s.URL))
	})
	mux.HandleFunc("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, fmt.Sprintf(`{"issuer":"%[1]s","authorization_endpoint":"%[1]s/app/login/oauth2/authorize.nl","token_endpoint":"%[1]s%[2]stoken",
			"registration_endpoint":"%[1]s%[2]sregister","code_challenge_methods_supported":["S256"]}`, s.URL, oauthPath))
	})
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func reply(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

func (s *authServer) with(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *authServer) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var admitted bool
		s.with(func() {
			admitted = s.access != "" && r.Header.Get("Authorization") == "Bearer "+s.access && !s.refusesRole
		})
		if !admitted {
			reply(w, http.StatusUnauthorized, `{"error":"invalid_token"}`)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *authServer) authorize(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Query()
	if asked.Get("scope") != "mcp" || asked.Get("code_challenge_method") != "S256" || len(asked.Get("state")) < 22 || asked.Has("prompt") {
		http.Error(w, "bad request: "+r.URL.RawQuery, http.StatusBadRequest)
		return
	}
	s.with(func() { s.challenge = asked.Get("code_challenge") })
	answer := url.Values{"code": {"the-code"}, "state": {asked.Get("state")}, "company": {"1234567"}, "role": {"1042"}}
	back := strings.Replace(asked.Get("redirect_uri"), "localhost", "127.0.0.1", 1)
	http.Redirect(w, r, back+"?"+answer.Encode(), http.StatusFound)
}

func (s *authServer) token(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	valid := r.FormValue("code") == "the-code" && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == s.challenge
	if sent := r.FormValue("refresh_token"); sent != "" {
		s.refreshes++
		if valid = sent == s.refresh; !valid {
			s.replays++
			s.access, s.refresh = "", ""
		}
	}
	if !valid || r.FormValue("client_id") == "" {
		reply(w, http.StatusBadRequest, fmt.Sprintf(`{"error":"invalid_grant","error_description":"not %s"}`, r.FormValue("refresh_token")))
		return
	}
	s.access, s.refresh = "secret-"+rand.Text(), "secret-"+rand.Text()
	if s.dropsAnswer {
		panic(http.ErrAbortHandler)
	}
	reply(w, http.StatusOK, fmt.Sprintf(`{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":3600}`, s.access, s.refresh))
}
