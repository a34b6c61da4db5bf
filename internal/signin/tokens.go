package signin

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"nsx/internal/signin/keys"
)

// Tokens are a sign-in's secrets. They leave nsx only in a request to their own server.
type Tokens struct {
	Access string `json:"access"`
	// RenewAt is a little before ExpiresAt, so that a token lasts a call.
	RenewAt      time.Time `json:"renew_at,omitzero"`
	ExpiresAt    time.Time `json:"expires_at,omitzero"`
	Refresh      string    `json:"refresh,omitzero"`
	ClientSecret string    `json:"client_secret,omitzero"`
	// Replaced is set once the server has been seen to replace the refresh token.
	Replaced bool `json:"replaced,omitzero"`
	// Renewal is the id of a renewal that is under way, and RenewalEnds the latest that it can finish.
	Renewal     string    `json:"renewal,omitzero"`
	RenewalEnds time.Time `json:"renewal_ends,omitzero"`
}

// String keeps tokens out of a log or an error that prints them by mistake.
func (Tokens) String() string { return "(tokens)" }

// with returns the secrets with the server's new tokens.
func (t Tokens) with(token *oauth2.Token) Tokens {
	next := Tokens{
		Access: token.AccessToken, Refresh: token.RefreshToken, ExpiresAt: token.Expiry, ClientSecret: t.ClientSecret,
		Replaced: t.Replaced || t.Refresh != "" && t.Refresh != token.RefreshToken,
	}
	if !token.Expiry.IsZero() {
		next.RenewAt = token.Expiry.Add(-min(time.Minute, time.Until(token.Expiry)/2))
	}
	return next
}

// IsFresh reports whether the access token can be used without a renewal.
func (t Tokens) IsFresh() bool { return t.RenewAt.IsZero() || time.Now().Before(t.RenewAt) }

// Is reports whether nothing has been renewed, or begun to be, between two readings of the tokens.
func (t Tokens) Is(other Tokens) bool {
	return t.Access == other.Access && t.Refresh == other.Refresh && t.Renewal == other.Renewal
}

// Seal encrypts the tokens for one place in a database.
func (t Tokens) Seal(ring keys.Ring, place string) (string, error) {
	plain, err := json.Marshal(t)
	if err != nil {
		return "", err
	}
	return ring.Seal(plain, place), nil
}

// OpenTokens decrypts what [Tokens.Seal] made.
func OpenTokens(ring keys.Ring, sealed, place string) (tokens Tokens, err error) {
	plain, err := ring.Open(sealed, place)
	// The decoder's own error could quote a token.
	if err == nil && json.Unmarshal(plain, &tokens) != nil {
		return Tokens{}, keys.ErrDamaged
	}
	return tokens, err
}

// Client is nsx as a token endpoint knows it.
type Client struct {
	ID, Secret, TokenURL string
	// SecretInBody is set for a server that does not take HTTP Basic.
	SecretInBody bool
	NetSuite     bool
}

// mayResend reports whether a refresh token outlasts its use, as that of a confidential record does at NetSuite.
func (c Client) mayResend(tokens Tokens) bool {
	return c.NetSuite && c.Secret != "" && !tokens.Replaced
}

// refresh also reports whether the token may have left this machine.
func (c Client) refresh(ctx context.Context, refreshToken string) (token *oauth2.Token, sent bool, err error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	config := oauth2.Config{
		ClientID:     c.ID,
		ClientSecret: c.Secret,
		Endpoint:     oauth2.Endpoint{TokenURL: c.TokenURL, AuthStyle: authStyle(c.Secret, c.SecretInBody)},
	}
	token, err = config.TokenSource(withTokenClient(ctx), &oauth2.Token{RefreshToken: refreshToken}).Token()
	return token, connected.Load(), err
}

// authStyle is never left to detection, which resends a request that failed.
func authStyle(clientSecret string, secretInBody bool) oauth2.AuthStyle {
	if clientSecret == "" || secretInBody {
		return oauth2.AuthStyleInParams
	}
	return oauth2.AuthStyleInHeader
}

const requestTimeout = 30 * time.Second

// withTokenClient has oauth2 send each request once: it follows no redirect,
// and has no idle connection on whose failure to try another.
func withTokenClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Timeout:       requestTimeout,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
}

// describeRefusal leaves out the response's body, which may echo a token, and any code that is not plain words.
func describeRefusal(refusal *oauth2.RetrieveError) string {
	if code := refusal.ErrorCode; code != "" && strings.Trim(code, "abcdefghijklmnopqrstuvwxyz_ ") == "" {
		return fmt.Sprintf("%.40q", refusal.ErrorCode)
	}
	return fmt.Sprint("HTTP ", refusal.Response.StatusCode)
}
