package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/rawjson"
)

// visit is one HTTP request and what the log says of it.
type visit struct {
	http.ResponseWriter
	request *http.Request
	caller  gateway.Caller
	message rpc.Message
	session string
}

// refusal is an HTTP error, which the client gets as a JSON-RPC error too.
type refusal struct {
	status int
	answer rpc.Message
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, rpc.NewError(nil, rpc.CodeInvalidRequest, "[nsx] "+fmt.Sprintf(format, args...))}
}

// admit lets only checked, known and patient callers through to handle, and logs each request.
func (s *Server) admit(handle func(*visit) *refusal) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		v := &visit{ResponseWriter: w, request: r}
		refused := s.check(v)
		if refused == nil {
			refused = handle(v)
		}
		// Neither arguments nor tokens are logged.
		facts := []any{
			"http", r.Method, "remote", r.RemoteAddr, "caller", v.caller.ID, "session", v.session,
			"method", fmt.Sprintf("%.100s", v.message.Method), "ms", time.Since(began).Milliseconds(),
		}
		if refused == nil {
			s.log.Info("served", facts...)
			return
		}
		s.log.Warn("refused", append(facts, "status", refused.status, "reason", rawjson.Members(refused.answer.Error).Text("message"))...)
		if v.message.IsRequest() {
			refused.answer = refused.answer.With("id", v.message.ID)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(refused.status)
		_, _ = w.Write(refused.answer.Raw) // the client has gone
	})
}

const foreignHost = "The host %.100q is not this gateway's. Its admin can add it with --allow-host."

// admitHost guards the routes that are not MCP.
func (s *Server) admitHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.acceptsHost(r.Host) {
			http.Error(w, fmt.Sprintf(foreignHost, r.Host), http.StatusForbidden)
			return
		}
		if !s.database.isReady(r.Context()) {
			w.Header().Set("Retry-After", "5")
			http.Error(w, databaseDown, http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) check(v *visit) *refusal {
	r := v.request
	if !s.acceptsHost(r.Host) {
		return refuse(http.StatusForbidden, foreignHost, r.Host)
	}
	if origin := r.Header.Get("Origin"); origin != "" && !s.acceptsOrigin(origin) {
		return refuse(http.StatusForbidden, "Pages of %.100q may not use this gateway. Its admin can allow them with --allow-origin.", origin)
	}
	if !s.database.isReady(r.Context()) {
		v.Header().Set("Retry-After", "5")
		return refuse(http.StatusServiceUnavailable, databaseDown)
	}
	if s.options.Auth != nil {
		var err error
		v.caller, err = authenticate(s.options.Auth, r)
		if errors.Is(err, ErrCannotVerify) {
			// The cause may name the database, which is no business of an unverified caller.
			s.log.Error("a caller could not be verified", "error", err)
			v.Header().Set("Retry-After", "5")
			return refuse(http.StatusServiceUnavailable, "The gateway cannot verify callers at the moment, so nothing was sent. Try again shortly.")
		}
		if err != nil {
			v.Header().Set("WWW-Authenticate", s.challenge(r, err))
			return refuse(http.StatusUnauthorized, "Not signed in: %v.", err)
		}
	}
	if !s.rates.allow(s.whoseRate(v)) {
		v.Header().Set("Retry-After", "1")
		return refuse(http.StatusTooManyRequests, "Too many requests: the gateway takes %d a second from one caller. Slow down.", s.rates.perSecond)
	}
	return nil
}

// whileAdmitted ends a visit that stays open, as if its client had hung up, once its token has expired or was revoked.
func (s *Server) whileAdmitted(v *visit) {
	if s.options.Auth == nil {
		return
	}
	ctx, hangUp := context.WithCancel(v.request.Context())
	request := v.request.WithContext(ctx)
	v.request = request
	go func() {
		defer hangUp()
		for beat := time.Tick(cmp.Or(s.options.Recheck, heartbeat)); ; {
			select {
			case <-ctx.Done():
				return
			case <-beat:
			}
			if _, err := authenticate(s.options.Auth, request); err != nil && !errors.Is(err, ErrCannotVerify) {
				return
			}
		}
	}()
}

// whoseRate names the allowance that a request draws on. Where callers have no names, each session
// counts as one, or else each stateless connection, so that a runaway program starves no other.
func (s *Server) whoseRate(v *visit) string {
	switch header := v.request.Header; {
	case v.caller.ID != "":
		return v.caller.ID
	case header.Get(upstream.VersionHeader) == rpc.Stateless:
		return v.request.RemoteAddr
	default:
		return s.sessions.idOf(header.Get(upstream.SessionHeader))
	}
}

func authenticate(auth Authenticator, r *http.Request) (gateway.Caller, error) {
	fields := strings.Fields(r.Header.Get("Authorization"))
	if len(fields) != 2 || !strings.EqualFold(fields[0], "Bearer") {
		return gateway.Caller{}, ErrNoToken
	}
	return auth.Authenticate(r.Context(), fields[1])
}

func (s *Server) challenge(r *http.Request, cause error) string {
	if challenger, ok := s.options.Auth.(Challenger); ok {
		return challenger.Challenge(r, cause)
	}
	return "Bearer"
}

// acceptsHost stops a web page whose name has been pointed at loopback. On other
// addresses a token does that, so any host will do until some are listed.
func (s *Server) acceptsHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return isLoopback(name) || listed(s.options.Hosts, name) || listed(s.options.Hosts, host) ||
		!s.loopback && len(s.options.Hosts) == 0
}

func (s *Server) acceptsOrigin(origin string) bool {
	page, err := url.Parse(origin)
	return err == nil && s.loopback && isLoopback(page.Hostname()) || listed(s.options.Origins, origin)
}

func listed(names []string, name string) bool {
	return slices.ContainsFunc(names, func(entry string) bool { return strings.EqualFold(strings.TrimSuffix(entry, "/"), name) })
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// rates gives each caller an allowance of requests.
type rates struct {
	perSecond int

	mu      sync.Mutex
	callers map[string]*rate.Limiter
	swept   time.Time
}

func newRates(perSecond int) *rates {
	return &rates{perSecond: perSecond, callers: map[string]*rate.Limiter{}}
}

func (r *rates) allow(caller string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.swept) > time.Minute {
		// A caller whose allowance has refilled can be forgotten: a new limiter starts full.
		maps.DeleteFunc(r.callers, func(_ string, l *rate.Limiter) bool { return l.Tokens() >= float64(l.Burst()) })
		r.swept = time.Now()
	}
	if r.callers[caller] == nil {
		r.callers[caller] = rate.NewLimiter(rate.Limit(r.perSecond), 2*r.perSecond)
	}
	return r.callers[caller].Allow()
}
