package signin

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// For returns the sign-in to use with a server: the one made under this name,
// else the only one for this URL. It fails with [ErrNotSignedIn] if there is none.
func (v Vault) For(name, serverURL string) (SignIn, error) {
	all, err := v.List()
	if err != nil {
		return SignIn{}, err
	}
	var forURL []SignIn
	for _, candidate := range all {
		switch {
		case candidate.Name == name && !sameOrigin(candidate.URL, serverURL):
			return SignIn{}, fmt.Errorf("%q is signed in to %s, not to this server; run `nsx login --name %q --url %s`", name, candidate.URL, name, serverURL)
		case candidate.Name == name:
			return candidate, nil
		case candidate.URL == serverURL:
			forURL = append(forURL, candidate)
		}
	}
	if len(forURL) != 1 {
		return SignIn{}, ErrNotSignedIn
	}
	return forURL[0], nil
}

// Transport returns base with the sign-in's token added to requests for its
// server. A request fails with an [ExpiredError] once a new sign-in is due.
func (v Vault) Transport(signIn SignIn, base http.RoundTripper) http.RoundTripper {
	return &transport{vault: v, signIn: signIn, base: base}
}

type transport struct {
	vault  Vault
	signIn SignIn
	base   http.RoundTripper

	mu     sync.Mutex
	tokens secrets
	// savedAt tells when the vault has moved on, as it does at a logout.
	savedAt time.Time
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// A redirect must not carry the token to another host.
	if !sameOrigin(t.signIn.URL, request.URL.String()) {
		return t.base.RoundTrip(request)
	}
	response, access, err := t.send(request, "")
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	response.Body.Close()

	// The server did nothing with a request that it answered 401, so even a write may go again.
	again := request.Clone(request.Context())
	if request.GetBody != nil {
		if again.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	response, _, err = t.send(again, access)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		response.Body.Close()
		return nil, &ExpiredError{t.signIn.Name, "the server refuses even a new token"}
	}
	return response, err
}

func (t *transport) send(request *http.Request, rejected string) (*http.Response, string, error) {
	access, err := t.access(request.Context(), rejected)
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, "", err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+access)
	response, err := t.base.RoundTrip(request)
	return response, access, err
}

func (t *transport) access(ctx context.Context, rejected string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	savedAt := t.vault.changedAt(t.signIn.Name)
	if t.tokens.Access == "" || t.tokens.Access == rejected || !t.tokens.fresh() || !savedAt.Equal(t.savedAt) {
		tokens, err := t.vault.current(ctx, t.signIn, rejected)
		if err != nil {
			return "", err
		}
		t.tokens, t.savedAt = tokens, savedAt
	}
	return t.tokens.Access, nil
}

func sameOrigin(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Scheme == second.Scheme && first.Host == second.Host
}
