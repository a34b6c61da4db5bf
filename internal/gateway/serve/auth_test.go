package serve_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
)

const (
	controller = "controller-0123456789abcdef"
	analyst    = "analyst-0123456789abcdef"
)

func twoCallers(t *testing.T) serve.Tokens {
	tokens, err := serve.ParseTokens("\uFEFF# who may call\r\nthe controller\t" + controller + "\r\n\r\n" + analyst + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	return tokens
}

func TestTokenFilesThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{"\n# none\n": "no token", "a short": "line 1 has fewer", "\xff\xfea\x00b\x00": "as UTF-8", "a " + analyst + "\nb " + analyst: "line 2 is given twice"} {
		_, err := serve.ParseTokens(text)
		has(t, fmt.Sprint(err), want)
	}
}

func TestACallersSessionIsNobodyElses(t *testing.T) {
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: twoCallers(t)})
	has(t, s.post(initialize).want(t, 401, "no bearer token").header.Get("WWW-Authenticate"), "Bearer")
	s.post(initialize, "Authorization", "Bearer "+controller+"x").want(t, 401, "not one of")

	key := s.post(initialize, "Authorization", "bearer "+controller).want(t, 200, "result").header.Get(upstream.SessionHeader)
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		s.send(method, "/mcp", ping, "Authorization", "Bearer "+analyst, upstream.SessionHeader, key).want(t, 404, "no such session")
	}
	s.post(ping, "Authorization", "Bearer "+controller, upstream.SessionHeader, key).want(t, 200, "result")
	s.stop()
	has(t, s.log.text.String(), `"caller":"token:the controller"`)
	if log := s.log.text.String(); strings.Contains(log, controller) || strings.Contains(log, key) {
		t.Errorf("the log holds a secret:\n%s", log)
	}
}

func TestOneCallerCannotUseUpTheOthersShare(t *testing.T) {
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: twoCallers(t), MaxSessions: 4, Rate: 1})
	s.post(initialize, "Authorization", "Bearer "+controller).want(t, 200, "result")
	s.post(initialize, "Authorization", "Bearer "+controller).want(t, 429, "Too many sessions")
	last := s.post(ping, "Authorization", "Bearer "+controller)
	for try := 0; last.status != http.StatusTooManyRequests && try < 100; try++ {
		last = s.post(ping, "Authorization", "Bearer "+controller)
	}
	has(t, last.want(t, 429, "1 a second").header.Get("Retry-After"), "1")
	s.post(initialize, "Authorization", "Bearer "+analyst).want(t, 200, "result")
}

func TestOnlyAVerifiedJWTGetsIn(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	stranger, _ := rsa.GenerateKey(rand.Reader, 2048)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)
	auth, err := serve.NewOIDC(t.Context(), issuer.URL, "nsx")
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: auth})

	good := fmt.Sprintf(`{"iss":%q,"aud":"nsx","sub":"u1","exp":%d}`, issuer.URL, time.Now().Add(time.Hour).Unix())
	signed := func(old, with string) string {
		return oidctest.SignIDToken(key, "k", oidc.RS256, strings.Replace(good, old, with, 1))
	}
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	for name, token := range map[string]string{
		"another key":      oidctest.SignIDToken(stranger, "k", oidc.RS256, good),
		"no signature":     encode(`{"alg":"none"}`) + "." + encode(good) + ".",
		"another audience": signed(`"nsx"`, `"other"`),
		"another issuer":   signed(`",`, `/other",`),
		"expired":          signed(`"exp":`, `"exp":1,"x":`),
		"never expiring":   signed(`"exp":`, `"x":`),
		"not yet valid":    signed(`"exp":`, `"nbf":99999999999,"exp":`),
		"no subject":       signed(`"u1"`, `""`),
	} {
		t.Run(name, func(t *testing.T) {
			challenge := s.post(initialize, "Authorization", "Bearer "+token).want(t, 401, "Not signed in").header.Get("WWW-Authenticate")
			has(t, challenge, "/.well-known/oauth-protected-resource")
		})
	}
	session := s.post(initialize, "Authorization", "Bearer "+signed("", "")).want(t, 200, "result").header.Get(upstream.SessionHeader)
	s.post(ping, "Authorization", "Bearer "+signed("u1", "u2"), upstream.SessionHeader, session).want(t, 404, "no such session")
	s.send(http.MethodGet, "/.well-known/oauth-protected-resource", "").want(t, 200, issuer.URL)
}
