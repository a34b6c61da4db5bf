// Package oauth makes a team's gateway an authorization server for MCP clients.
//
// A client registers or names its document, a person consents and signs in to
// NetSuite, and the client gets tokens of the gateway's own. Every step is kept
// in the store, so any replica can take the next.
//
// The library zitadel/oidc reads and checks the requests to authorize, for a
// token and to revoke, and words their answers. The rest is here.
package oauth

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/cors"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	"nsx/internal/store"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
)

const (
	mcpPath              = "/mcp"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	registerPath         = "/oauth/register"
	authorizePath        = "/oauth/authorize"
	consentPath          = "/oauth/consent"
	continuePath         = "/oauth/continue"
	tokenPath            = "/oauth/token"
	revokePath           = "/oauth/revoke"
)

// scope is the only one. What a person may do is up to their role and the policies.
const scope = "mcp"

// Options say whose tokens a [Server] gives, and for what.
type Options struct {
	// PublicURL comes from [ParsePublicURL].
	PublicURL *url.URL
	Store     *store.Store
	People    *people.People
	Site      *web.Site
	// Connector is NetSuite, with nobody's token.
	Connector upstream.Endpoint
	// Others, if set, is asked about bearer tokens that this server did not give.
	Others serve.Authenticator
	// NoDocuments leaves clients only registration, for a gateway that cannot or may not reach the internet.
	NoDocuments bool
	Log         *slog.Logger
}

// Server gives tokens, and is the [serve.Authenticator] for them.
type Server struct {
	issuer, resource string
	noDocuments      bool
	cookies          web.Cookies
	store            *store.Store
	people           *people.People
	site             *web.Site
	connector        upstream.Endpoint
	others           serve.Authenticator
	log              *slog.Logger

	// Tests change these.
	now                      func() time.Time
	fetcher                  *fetcher
	mostUnused, mostRequests int
	deliveryWait             time.Duration
	awaitTwins               func(context.Context) error
}

// protocol is the server as the library sees it.
type protocol struct {
	op.UnimplementedServer
	*Server
}

// New returns a server. It opens nothing until a request needs it.
func New(options Options) *Server {
	issuer := options.PublicURL.String()
	return &Server{
		issuer: issuer, resource: issuer + mcpPath, cookies: web.CookiesOf(options.PublicURL), noDocuments: options.NoDocuments,
		store: options.Store, people: options.People, site: options.Site, connector: options.Connector, others: options.Others, log: options.Log,
		now: time.Now, fetcher: newFetcher(), mostUnused: mostUnused, mostRequests: mostRequests, deliveryWait: deliveryWait,
		awaitTwins: func(ctx context.Context) error { return pause(ctx, twinWait) },
	}
}

// Resource is the address that people give their clients.
func (s *Server) Resource() string { return s.resource }

// Mount adds the server's routes.
func (s *Server) Mount(mux *http.ServeMux) {
	library := op.RegisterServer(protocol{Server: s}, op.Endpoints{
		Authorization: op.NewEndpoint(authorizePath), Token: op.NewEndpoint(tokenPath), Revocation: op.NewEndpoint(revokePath),
	}, op.WithServerCORSOptions(nil))

	for pattern, page := range map[string]http.Handler{
		"GET " + authorizePath: s.checkArrival(library),
		"GET " + consentPath:   s.withRequest(s.askConsent),
		"POST " + consentPath:  s.withRequest(s.takeConsent),
		"GET " + continuePath:  s.withRequest(s.finish),
	} {
		mux.Handle(pattern, s.site.Protect(page))
	}

	mux.Handle(resourceMetadataPath, forPrograms(http.MethodGet, s.describeResource))
	mux.Handle(resourceMetadataPath+mcpPath, forPrograms(http.MethodGet, s.describeResource))
	mux.Handle(serverMetadataPath, forPrograms(http.MethodGet, s.describeServer))
	// A client that looks for other documents must hear that there are none, and not be led to a page.
	mux.Handle("/.well-known/", http.NotFoundHandler())
	mux.Handle(registerPath, forPrograms(http.MethodPost, s.register))
	mux.Handle(tokenPath, forPrograms(http.MethodPost, s.recordDelivery(library).ServeHTTP))
	mux.Handle(revokePath, forPrograms(http.MethodPost, library.ServeHTTP))
}

const (
	largestForm = 64 << 10
	readTimeout = 30 * time.Second
)

// forPrograms serves a client itself. No cookie counts there, so one that runs in a page of any origin may call.
func forPrograms(method string, next http.HandlerFunc) http.Handler {
	return cors.AllowAll().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch {
		case r.Method != method:
			w.Header().Set("Allow", method)
			writeJSON(w, http.StatusMethodNotAllowed, oidc.ErrInvalidRequest().WithDescription("use %s", method))
		case r.URL.Query().Has("code") || r.URL.Query().Has("refresh_token") || r.URL.Query().Has("client_secret"):
			writeJSON(w, http.StatusBadRequest, oidc.ErrInvalidRequest().WithDescription("send secrets in the body, since addresses are logged"))
		default:
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout)) // every real connection has deadlines
			r.Body = http.MaxBytesReader(w, r.Body, largestForm)
			next(w, r)
		}
	}))
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, value, json.OmitZeroStructFields(true)) // the client has gone
}

func tryLater() *oidc.Error {
	return &oidc.Error{ErrorType: "temporarily_unavailable", Description: "the gateway cannot do this now; keep your tokens, and try again shortly"}
}

// unavailable is for a fault that is not the client's, which would throw its tokens away at invalid_grant.
// The library logs the cause, and does not send it.
func unavailable(cause error) error {
	return op.NewStatusError(tryLater().WithParent(cause), http.StatusServiceUnavailable)
}

// after returns a time from now, as it is stored.
func (s *Server) after(d time.Duration) int64 { return s.now().Add(d).UnixMilli() }
