// Package standin puts a stand-in for NetSuite's sign-in before the sample
// company, with NetSuite's own paths and rules, and invented people and roles.
// It asks for no password, so serve it on loopback only.
package standin

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/server"
)

// NetSuite's paths, and one of the stand-in's own.
const (
	ConnectorPath = "/services/mcp/v1/all"
	PagePath      = "/app/login/oauth2/authorize.nl"
	TokenPath     = "/services/rest/auth/oauth2/v1/token"
	registerPath  = "/services/rest/auth/oauth2/v1/register"
	CountsPath    = "/sample/counts"
)

// ClientID names the one integration record.
const ClientID = "sample-client"

// Options shape the sign-in. The zero value is a public record with NetSuite's defaults.
type Options struct {
	// ExtraPeople are added to the named ones. See [ExtraPerson].
	ExtraPeople int
	// TokenLifetime is that of an access token, in whole seconds, and an hour if 0.
	TokenLifetime time.Duration
	// ClientSecret makes the record confidential: its refresh tokens are then never replaced.
	ClientSecret string
	Version      string
}

// Counts is what has happened so far.
type Counts struct {
	SignIns   int `json:"sign_ins"`
	Refreshes int `json:"refreshes"`
	// Replays are single-use refresh tokens that came again.
	Replays int `json:"replays"`
	connector.Counts
}

// NetSuite is the stand-in. It is safe for concurrent use.
type NetSuite struct {
	http.Handler
	sample  *connector.Connector
	options Options
	choices []choice
	// servers has, by subject, a way to the MCP server of each choice.
	servers map[string]func() *mcp.Server
	signing []byte

	mu     sync.Mutex
	codes  map[string]code
	chains map[string]*chain
	// round is in every access token. Those of an earlier one are turned down.
	round  int
	counts Counts
}

// New returns a stand-in before a connector.
func New(sample *connector.Connector, options Options) *NetSuite {
	options.TokenLifetime = max(cmp.Or(options.TokenLifetime, time.Hour).Truncate(time.Second), time.Second)
	n := &NetSuite{
		sample: sample, options: options, choices: choices(options.ExtraPeople), signing: []byte(rand.Text()),
		servers: map[string]func() *mcp.Server{}, codes: map[string]code{}, chains: map[string]*chain{},
	}
	for _, c := range n.choices {
		n.servers[c.subject()] = sync.OnceValue(func() *mcp.Server { return server.For(sample, c.User, options.Version) })
	}
	tools := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		return n.servers[auth.TokenInfoFromContext(r.Context()).UserID]()
	}, nil)

	mux := http.NewServeMux()
	mux.Handle(ConnectorPath, auth.RequireBearerToken(n.admit, nil)(tools))
	mux.HandleFunc("GET "+PagePath, n.authorize)
	mux.HandleFunc("POST "+TokenPath, n.token)
	mux.HandleFunc("POST "+registerPath, n.register)
	mux.HandleFunc("GET "+CountsPath, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, n.Counts()) })
	n.Handler = mux
	return n
}

func (n *NetSuite) admit(_ context.Context, access string, _ *http.Request) (*auth.TokenInfo, error) {
	claimed, ok := n.verify(access)
	n.mu.Lock()
	defer n.mu.Unlock()
	if chain := n.chains[claimed.Chain]; !ok || chain.ended || claimed.Round != n.round || chain.who.Role.ID == Administrator {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{UserID: claimed.Subject, Expiration: time.Unix(claimed.Expires, 0)}, nil
}

// Counts returns the counts so far.
func (n *NetSuite) Counts() Counts {
	n.mu.Lock()
	defer n.mu.Unlock()
	counts := n.counts
	counts.Counts = n.sample.Counts()
	return counts
}

// ExpireAccess turns down every access token given so far. Refresh tokens still work.
func (n *NetSuite) ExpireAccess() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.round++
}

// Withdraw ends a person's sign-ins, as an admin can in NetSuite.
func (n *NetSuite) Withdraw(entity int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, chain := range n.chains {
		chain.ended = chain.ended || chain.who.Entity == entity
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body) // the client has gone
}
