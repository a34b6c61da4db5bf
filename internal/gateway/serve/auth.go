package serve

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"

	"nsx/internal/gateway"
)

// Authenticator tells who holds a bearer token.
type Authenticator interface {
	Authenticate(ctx context.Context, token string) (gateway.Caller, error)
}

// Challenger is an [Authenticator] that tells a refused client where to sign in.
type Challenger interface {
	// Challenge returns the WWW-Authenticate header for a request that was refused for this cause.
	Challenge(r *http.Request, cause error) string
}

var (
	// ErrNoToken is the cause of a refusal if the request had no token to check.
	ErrNoToken = errors.New("the request has no bearer token")
	// ErrCannotVerify is wrapped by an [Authenticator] that cannot tell whether a token is good.
	// The client is told to try again, and so keeps its sign-in.
	ErrCannotVerify = errors.New("the token cannot be verified now")
)

// Tokens maps the hashes of fixed tokens to their callers. Looking a hash up
// takes no time that depends on how much of a token is right.
type Tokens map[[sha256.Size]byte]string

const shortestToken = 16

// ParseTokens reads one token a line, each after its caller's name if it has one.
func ParseTokens(text string) (Tokens, error) {
	tokens := Tokens{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		token := fields[len(fields)-1]
		hash := sha256.Sum256([]byte(token))
		name := strings.Join(fields[:len(fields)-1], " ")
		if name == "" {
			name = fmt.Sprintf("%x", hash[:6])
		}
		switch {
		case strings.ContainsFunc(token, func(r rune) bool { return r < '!' || r > '~' }):
			return nil, fmt.Errorf("the token on line %d is not plain ASCII; save the file as UTF-8", i+1)
		case len(token) < shortestToken:
			return nil, fmt.Errorf("the token on line %d has fewer than %d characters; make one with `openssl rand -hex 24`", i+1, shortestToken)
		case tokens[hash] != "":
			return nil, fmt.Errorf("the token on line %d is given twice; each caller needs its own", i+1)
		}
		tokens[hash] = "token:" + name
	}
	if len(tokens) == 0 {
		return nil, errors.New("no token is given; write one a line, as NAME TOKEN")
	}
	return tokens, nil
}

// Authenticate gives no claims, whatever the token looks like.
func (t Tokens) Authenticate(_ context.Context, token string) (gateway.Caller, error) {
	if name, ok := t[sha256.Sum256([]byte(token))]; ok {
		return gateway.Caller{ID: name}, nil
	}
	return gateway.Caller{}, errors.New("the token is not one of this gateway's")
}

// OIDC verifies JWTs against an issuer's published keys.
type OIDC struct {
	issuer   string
	audience string
	verifier *oidc.IDTokenVerifier
}

// NewOIDC reads the issuer's discovery document.
func NewOIDC(ctx context.Context, issuer, audience string) (*OIDC, error) {
	address, err := url.Parse(issuer)
	if err != nil || address.Scheme != "https" && !isLoopback(address.Hostname()) {
		return nil, fmt.Errorf("the issuer %q is not an https URL, so its keys could be forged on the way", issuer)
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Timeout: 10 * time.Second}), issuer)
	if err != nil {
		return nil, fmt.Errorf("cannot read the issuer's configuration: %w; check --oidc-issuer", err)
	}
	return &OIDC{issuer: issuer, audience: audience, verifier: provider.Verifier(&oidc.Config{ClientID: audience})}, nil
}

// Authenticate checks a token's signature, issuer, audience and time.
func (o *OIDC) Authenticate(ctx context.Context, token string) (gateway.Caller, error) {
	verified, err := o.verifier.Verify(ctx, token)
	if err != nil {
		return gateway.Caller{}, err
	}
	if verified.Subject == "" {
		return gateway.Caller{}, errors.New("the token names no subject")
	}
	// A subject is unique only within its issuer, and a data folder may outlast the issuer.
	caller := gateway.Caller{ID: verified.Subject + " at " + o.issuer}
	return caller, verified.Claims(&caller.Claims)
}

// Challenge points to the document that names the issuer.
func (o *OIDC) Challenge(r *http.Request, _ error) string {
	return fmt.Sprintf("Bearer resource_metadata=%q", ownOrigin(r)+metadataPath)
}

// describe tells clients where to sign in, as RFC 9728 has it.
func (o *OIDC) describe(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, struct { // the client has gone
		Resource string   `json:"resource"`
		Servers  []string `json:"authorization_servers"`
	}{ownOrigin(r) + mcpPath, []string{o.issuer}})
}

// ownOrigin is the gateway's address as the client used it, perhaps through a proxy that adds TLS.
func ownOrigin(r *http.Request) string {
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
