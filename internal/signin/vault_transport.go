package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// ExpiredError means that only a new sign-in helps.
type ExpiredError struct{ Name, Why string }

func (e *ExpiredError) Error() string {
	return fmt.Sprintf("the sign-in has expired (%s); run `nsx login --name %q` at a terminal", e.Why, e.Name)
}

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
	return NewTransport(&vaultSource{vault: v, signIn: signIn}, base)
}

// vaultSource remembers the tokens, since the keyring is slow to ask.
type vaultSource struct {
	vault  Vault
	signIn SignIn

	mu     sync.Mutex
	tokens Tokens
	// savedAt tells when the vault has moved on, as it does at a logout.
	savedAt time.Time
}

func (s *vaultSource) IsFor(address *url.URL) bool { return sameOrigin(s.signIn.URL, address.String()) }

func (s *vaultSource) Refused(context.Context, string) error {
	return &ExpiredError{s.signIn.Name, RefusedAnew}
}

func (s *vaultSource) Access(ctx context.Context, rejected string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	savedAt := s.vault.changedAt(s.signIn.Name)
	if s.tokens.Access == "" || s.tokens.Access == rejected || !s.tokens.IsFresh() || !savedAt.Equal(s.savedAt) {
		tokens, err := s.vault.current(ctx, s.signIn, rejected)
		if err != nil {
			return "", err
		}
		s.tokens, s.savedAt = tokens, savedAt
	}
	return s.tokens.Access, nil
}

// current returns tokens that should work.
func (v Vault) current(ctx context.Context, signIn SignIn, rejected string) (tokens Tokens, err error) {
	err = v.locked(ctx, signIn.Name, func() error {
		tokens, err = Renewer{Keeper: &fileKeeper{vault: v, signIn: signIn}}.Current(ctx, rejected)
		return err
	})
	return tokens, err
}

// fileKeeper is used under the sign-in's lock, so nothing changes but by its own hand.
type fileKeeper struct {
	vault  Vault
	signIn SignIn
}

func (k *fileKeeper) Load(context.Context) (Tokens, Client, error) {
	found, err := k.vault.load(k.signIn.Name)
	if err := found.usableAs(k.signIn, err); err != nil {
		return Tokens{}, Client{}, err
	}
	k.signIn = found.SignIn
	// Whoever began a renewal and no longer has the lock is gone.
	found.Secrets.Renewal = ""
	return found.Secrets, found.client(), nil
}

func (k *fileKeeper) Swap(_ context.Context, _, next Tokens, endReason string) (bool, error) {
	saved := record{SignIn: k.signIn, Secrets: next}
	saved.SignIn.Ended = endReason
	if next.Renewal != "" && next.Refresh == "" {
		saved.SignIn.Ended = lostRenewal
	}
	return true, k.vault.save(saved)
}

// usableAs says why a record, or the error of loading it, does not serve a sign-in that was chosen earlier.
func (r record) usableAs(chosen SignIn, loadErr error) error {
	switch {
	case errors.Is(loadErr, ErrNotSignedIn):
		return &ExpiredError{chosen.Name, "signed out"}
	case loadErr != nil:
		return loadErr
	case !sameOrigin(r.SignIn.URL, chosen.URL) || r.SignIn.Role != chosen.Role:
		return fmt.Errorf("%q has since been signed in to another server or role; restart the gateway", chosen.Name)
	case r.SignIn.Ended != "":
		return &ExpiredError{chosen.Name, r.SignIn.Ended}
	}
	return nil
}

func (r record) client() Client {
	return Client{ID: r.SignIn.ClientID, Secret: r.Secrets.ClientSecret, TokenURL: r.SignIn.TokenURL, SecretInBody: r.SignIn.SecretInBody, NetSuite: r.SignIn.NetSuite}
}
