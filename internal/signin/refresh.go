package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
)

// ExpiredError means that only a new sign-in helps.
type ExpiredError struct{ Name, Why string }

func (e *ExpiredError) Error() string {
	return fmt.Sprintf("the sign-in has expired (%s); run `nsx login --name %q` at a terminal", e.Why, e.Name)
}

// with returns the secrets with new tokens. They are renewed a little before they run out, so that they last a call.
func (s secrets) with(token *oauth2.Token) secrets {
	s.Access, s.Refresh, s.RenewAt = token.AccessToken, token.RefreshToken, time.Time{}
	if !token.Expiry.IsZero() {
		s.RenewAt = token.Expiry.Add(-min(time.Minute, time.Until(token.Expiry)/2))
	}
	return s
}

func (s secrets) fresh() bool { return s.RenewAt.IsZero() || time.Now().Before(s.RenewAt) }

// current returns tokens that should work. rejected is an access token that the
// server has turned down, or "".
func (v Vault) current(ctx context.Context, signIn SignIn, rejected string) (tokens secrets, err error) {
	err = v.locked(ctx, signIn.Name, func() error {
		// Read under the lock: another process may just have renewed them.
		found, err := v.load(signIn.Name)
		switch now := found.SignIn; {
		case errors.Is(err, ErrNotSignedIn):
			return &ExpiredError{signIn.Name, "signed out"}
		case err != nil:
			return err
		case !sameOrigin(now.URL, signIn.URL) || now.Role != signIn.Role:
			return fmt.Errorf("%q has since been signed in to another server or role; restart the gateway", signIn.Name)
		case !found.Secrets.fresh() || found.Secrets.Access == rejected:
			found, err = v.refresh(ctx, found)
		}
		tokens = found.Secrets
		return err
	})
	return tokens, err
}

// refresh spends the refresh token. Sending one twice kills the whole chain at
// NetSuite, so it is struck from the vault before it leaves.
func (v Vault) refresh(ctx context.Context, before record) (record, error) {
	name := before.SignIn.Name
	if before.Secrets.Refresh == "" {
		return before, &ExpiredError{name, cmp.Or(before.SignIn.Ended, "the server gave no way to renew it")}
	}
	spent := before
	spent.Secrets.Refresh, spent.SignIn.Ended = "", "a renewal got no answer, and its token must not be sent twice"
	if err := v.save(spent); err != nil {
		return before, fmt.Errorf("cannot renew the sign-in, because it cannot be saved: %w", err)
	}

	token, sent, err := requestRefresh(ctx, before)
	if err == nil {
		after := before
		after.Secrets = before.Secrets.with(token)
		return after, v.save(after)
	}
	if !sent {
		return before, errors.Join(fmt.Errorf("cannot reach the server to renew the sign-in: %w; try again", err), v.save(before))
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		spent.SignIn.Ended = "the server refused to renew it: " + describeRefusal(refusal)
	}
	return spent, errors.Join(&ExpiredError{name, spent.SignIn.Ended}, v.save(spent))
}

// requestRefresh also reports whether the token may have left this machine.
func requestRefresh(ctx context.Context, saved record) (token *oauth2.Token, sent bool, err error) {
	var connected atomic.Bool
	// A caller that gives up must not make us lose the answer.
	ctx = httptrace.WithClientTrace(context.WithoutCancel(ctx), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	config := oauth2.Config{
		ClientID:     saved.SignIn.ClientID,
		ClientSecret: saved.Secrets.ClientSecret,
		Endpoint:     oauth2.Endpoint{TokenURL: saved.SignIn.TokenURL, AuthStyle: authStyle(saved.Secrets.ClientSecret, saved.SignIn.SecretInBody)},
	}
	token, err = config.TokenSource(withTokenClient(ctx), &oauth2.Token{RefreshToken: saved.Secrets.Refresh}).Token()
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

// describeRefusal leaves out the response's body, which may echo a token.
func describeRefusal(refusal *oauth2.RetrieveError) string {
	if refusal.ErrorCode != "" {
		return fmt.Sprintf("%.40q", refusal.ErrorCode)
	}
	return fmt.Sprint("HTTP ", refusal.Response.StatusCode)
}
