package oauth

import (
	"slices"
	"strings"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// client is a program that people may connect. It has registered, or its id is the address of its document.
type client struct {
	ID        string   `json:"-"`
	Name      string   `json:"name"`
	Redirects []string `json:"redirects"`
	// Methods are the ways in which it may prove itself at the token endpoint.
	Methods    []oidc.AuthMethod `json:"methods"`
	SecretHash string            `json:"secret_hash,omitempty"`
	KeysURL    string            `json:"keys_url,omitempty"`
	// Keys is a JSON Web Key Set: the document's own, or the one at KeysURL as of KeysFetched.
	Keys        string    `json:"keys,omitempty"`
	KeysFetched time.Time `json:"keys_fetched,omitzero"`
	// FreshUntil is when its document must be fetched again.
	FreshUntil time.Time `json:"fresh_until,omitzero"`
}

func isDocumentID(id string) bool { return strings.Contains(id, "://") }

func (c *client) mayUse(method oidc.AuthMethod) bool { return slices.Contains(c.Methods, method) }

func grantTypes() []oidc.GrantType {
	return []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken}
}

func responseTypes() []oidc.ResponseType { return []oidc.ResponseType{oidc.ResponseTypeCode} }

// The rest is what the library asks of a client. To it each is native, since only those may redirect to loopback.

func (c *client) GetID() string                       { return c.ID }
func (c *client) RedirectURIs() []string              { return c.Redirects }
func (c *client) ApplicationType() op.ApplicationType { return op.ApplicationTypeNative }
func (c *client) AuthMethod() oidc.AuthMethod         { return c.Methods[0] }
func (c *client) ResponseTypes() []oidc.ResponseType  { return responseTypes() }
func (c *client) GrantTypes() []oidc.GrantType        { return grantTypes() }
func (c *client) IsScopeAllowed(name string) bool     { return name == scope }
func (c *client) DevMode() bool                       { return false }

// These concern OpenID Connect, which the gateway does not offer.

func (c *client) PostLogoutRedirectURIs() []string                             { return nil }
func (c *client) LoginURL(string) string                                       { return "" }
func (c *client) AccessTokenType() op.AccessTokenType                          { return op.AccessTokenTypeBearer }
func (c *client) IDTokenLifetime() time.Duration                               { return 0 }
func (c *client) IDTokenUserinfoClaimsAssertion() bool                         { return false }
func (c *client) ClockSkew() time.Duration                                     { return 0 }
func (c *client) RestrictAdditionalIdTokenScopes() func([]string) []string     { return nil } //nolint:revive // the library's spelling
func (c *client) RestrictAdditionalAccessTokenScopes() func([]string) []string { return nil }
