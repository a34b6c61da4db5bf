package serve

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"nsx/internal/gateway"
	"nsx/internal/gateway/shared"
)

// The limits that apply unless [Options] sets others.
const (
	DefaultMaxSessions = 128
	DefaultRate        = 200
)

// Options say how to serve HTTP.
type Options struct {
	// Address is a port, or a host and a port. Without a host it is loopback.
	Address string
	// Auth tells who is calling. It may be nil only on loopback.
	Auth Authenticator
	// Hosts and Origins are accepted beside those of loopback.
	Hosts, Origins []string
	// PublicURL is where clients reach the gateway, if that is known. Its host and origin are accepted.
	PublicURL *url.URL
	// Routes, if set, answers every path but the gateway's own: /mcp, /healthz and /readyz.
	// It gets only requests for an accepted host, and checks their origin and sender itself.
	Routes http.Handler
	// TLS is nil for plain HTTP.
	TLS *tls.Config

	// MaxSessions bounds the sessions that have a connection of their own, and apart from them the
	// pooled connections. Where callers can be told apart, one may have a quarter of each.
	MaxSessions int
	// Rate is how many requests a second one caller may make, with bursts of twice as many.
	Rate int
	// Recheck is how often the token of an open stream is checked again. The default is each heartbeat.
	Recheck time.Duration
}

// ErrOpenToAll means that an address beyond loopback was given with no way to tell who calls.
var ErrOpenToAll = errors.New("an address other than loopback needs a bearer token (--token-file or NSX_GATEWAY_TOKEN) or --oidc-issuer")

// Server serves a gateway over streamable HTTP at /mcp.
type Server struct {
	gateway  *gateway.Gateway
	options  Options
	log      *slog.Logger
	listener net.Listener
	loopback bool
	pool     *gateway.Pool
	sessions *sessions
	bridge   *gateway.Bridge
	rates    *rates
	database *database
}

// Listen takes the address. Nothing is answered until Serve is called.
func Listen(g *gateway.Gateway, options Options) (*Server, error) {
	host, port, err := net.SplitHostPort(options.Address)
	if err != nil {
		host, port = "", options.Address
	}
	host = cmp.Or(host, "127.0.0.1")
	if !isLoopback(host) && options.Auth == nil {
		return nil, ErrOpenToAll
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a free port, such as 8800 or 127.0.0.1:8800", err)
	}
	if options.TLS != nil {
		listener = tls.NewListener(listener, options.TLS)
	}
	if public := options.PublicURL; public != nil {
		options.Hosts = append(slices.Clip(options.Hosts), public.Hostname())
		options.Origins = append(slices.Clip(options.Origins), public.Scheme+"://"+public.Host)
	}
	if options.Auth != nil {
		g.Guard.Store().HidePlace()
	}
	most := cmp.Or(options.MaxSessions, DefaultMaxSessions)
	pool := g.NewPool(most, shared.SessionIdle)
	return &Server{
		gateway: g, options: options, log: g.Log, listener: listener, loopback: isLoopback(host),
		pool: pool, sessions: newSessions(g, pool, most), bridge: pool.NewBridge("http"),
		rates: newRates(cmp.Or(options.Rate, DefaultRate)), database: databaseOf(g),
	}, nil
}

// URL is where clients connect.
func (s *Server) URL() string {
	if s.options.TLS != nil {
		return "https://" + s.listener.Addr().String() + mcpPath
	}
	return "http://" + s.listener.Addr().String() + mcpPath
}

const (
	mcpPath      = "/mcp"
	healthPath   = "/healthz"
	readyPath    = "/readyz"
	metadataPath = "/.well-known/oauth-protected-resource"
)

// Serve answers until ctx ends, and then lets open requests finish.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	s.log.Info("listening", "url", s.URL(), "connector", s.gateway.Name)
	if !s.loopback && s.options.TLS == nil {
		s.log.Warn("tokens and data cross the network unencrypted unless a proxy adds TLS; see --tls-cert")
	}
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	s.log.Info("stopping")
	server.SetKeepAlivesEnabled(false) // or a probe on an old connection would find the gateway healthy
	s.listener.Close()
	var closing sync.WaitGroup
	closing.Go(s.sessions.closeAll)
	grace, endGrace := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer endGrace()
	s.bridge.Close(grace)
	closing.Wait()
	s.pool.Close()
	// Every request has its answer by now, and only has to be written out.
	flushing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = server.Shutdown(flushing) // Close ends what is left
	server.Close()
	s.log.Info("stopped")
	return err
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	// A load balancer's probe carries neither a token nor the public name.
	mux.HandleFunc("GET "+healthPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintln(w, `{"status":"ok"}`)
	})
	mux.HandleFunc("GET "+readyPath, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if !s.database.isReady(r.Context()) {
			w.WriteHeader(http.StatusServiceUnavailable)
			fmt.Fprintln(w, `{"status":"the database cannot be reached"}`)
			return
		}
		fmt.Fprintln(w, `{"status":"ok"}`)
	})
	if issuer, ok := s.options.Auth.(*OIDC); ok {
		mux.HandleFunc("GET "+metadataPath, issuer.describe)
		mux.HandleFunc("GET "+metadataPath+mcpPath, issuer.describe)
	}
	paths := []string{mcpPath}
	if s.options.Routes != nil {
		mux.Handle("/", s.admitHost(s.options.Routes))
	} else {
		paths = append(paths, "/{$}")
	}
	for _, path := range paths {
		mux.Handle("POST "+path, s.admit(s.post))
		mux.Handle("GET "+path, s.admit(s.get))
		mux.Handle("DELETE "+path, s.admit(s.delete))
	}
	return mux
}
