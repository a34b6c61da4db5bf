package oauth

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/go-json-experiment/json"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"nsx/internal/store"
)

// A client's keys are fetched again after an hour, or after a minute if it signs with one that is not among them.
const (
	keysFreshness = time.Hour
	keysRetry     = time.Minute
)

func signatureAlgorithms() []jose.SignatureAlgorithm {
	return []jose.SignatureAlgorithm{jose.RS256, jose.PS256, jose.ES256}
}

func badClient(description string) error {
	return op.NewStatusError(oidc.ErrInvalidClient().WithDescription("%s", description), http.StatusUnauthorized)
}

// VerifyClient tells which client asks for a token. It goes by the document
// as it was last read, so a refresh does not depend on the client's web site.
func (p protocol) VerifyClient(ctx context.Context, r *op.Request[op.ClientCredentials]) (op.Client, error) {
	if r.Data.ClientAssertion != "" {
		return p.verifyAssertion(ctx, r.Data)
	}
	c, err := p.knownClient(ctx, r.Data.ClientID)
	switch {
	case err != nil:
		return nil, err
	case c.mayUse(oidc.AuthMethodNone):
		return c, nil
	// Clients mix up the two ways to send a secret, and neither is safer.
	case c.SecretHash != "" && subtle.ConstantTimeCompare([]byte(store.Digest(r.Data.ClientSecret)), []byte(c.SecretHash)) == 1:
		return c, nil
	}
	return nil, badClient("the client must prove itself by " + string(c.AuthMethod()))
}

func (s *Server) knownClient(ctx context.Context, id string) (*client, error) {
	c, err := s.loadClient(ctx, id)
	switch {
	case errors.Is(err, errNotFound), s.noDocuments && isDocumentID(id):
		return nil, badClient("the client is not known; register again")
	case err != nil:
		return nil, unavailable(err)
	}
	return c, nil
}

// verifyAssertion checks private_key_jwt (RFC 7523). The library's check takes
// only the issuer for an audience, where most clients name the token endpoint.
func (s *Server) verifyAssertion(ctx context.Context, given *op.ClientCredentials) (*client, error) {
	assertion, err := jwt.ParseSigned(given.ClientAssertion, signatureAlgorithms())
	var claims jwt.Claims
	if err != nil || assertion.UnsafeClaimsWithoutVerification(&claims) != nil {
		return nil, badClient("the client_assertion is not a JWT signed with RS256, PS256 or ES256")
	}
	expected := jwt.Expected{Issuer: claims.Subject, AnyAudience: []string{s.issuer, s.issuer + tokenPath}, Time: s.now()}
	if claims.Validate(expected) != nil || claims.Expiry == nil || given.ClientID != "" && given.ClientID != claims.Subject {
		return nil, badClient("the client_assertion must be from this client, for this gateway, and in date")
	}
	c, err := s.knownClient(ctx, claims.Subject)
	if err != nil {
		return nil, err
	}
	if !c.mayUse(oidc.AuthMethodPrivateKeyJWT) {
		return nil, badClient("the client's document does not offer private_key_jwt")
	}
	age := s.now().Sub(c.KeysFetched)
	if c.KeysURL != "" && (age > keysFreshness || age > keysRetry && !c.signed(assertion)) {
		if err := s.fetchKeys(ctx, c); err != nil {
			return nil, unavailable(err)
		}
	}
	if !c.signed(assertion) {
		return nil, badClient("the client_assertion is not signed with a key of the client's")
	}
	return c, nil
}

func (s *Server) fetchKeys(ctx context.Context, c *client) error {
	keys, _, err := s.fetcher.get(ctx, c.KeysURL)
	if err != nil {
		return err
	}
	c.Keys, c.KeysFetched = string(keys), s.now()
	return s.saveClient(ctx, c)
}

func (c *client) signed(assertion *jwt.JSONWebToken) bool {
	var set jose.JSONWebKeySet
	return json.Unmarshal([]byte(c.Keys), &set) == nil &&
		slices.ContainsFunc(set.Keys, func(key jose.JSONWebKey) bool { return assertion.Claims(key) == nil })
}
