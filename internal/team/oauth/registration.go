package oauth

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/zitadel/oidc/v3/pkg/oidc"

	"nsx/internal/store"
)

const (
	// largestMetadata is the size of a registration, a client's document or its keys.
	largestMetadata = 32 << 10
	longestName     = 100
)

// metadata is what nsx reads of a client's description of itself (RFC 7591).
type metadata struct {
	Name      string          `json:"client_name,omitempty"`
	Redirects []string        `json:"redirect_uris"`
	Method    oidc.AuthMethod `json:"token_endpoint_auth_method"`
	// The rest is checked, and answered with what every client gets.
	GrantTypes    []oidc.GrantType    `json:"grant_types"`
	ResponseTypes []oidc.ResponseType `json:"response_types"`
}

// metadataError is a refusal in the form of RFC 7591.
type metadataError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (e *metadataError) Error() string { return e.Description }

func badMetadata(format string, args ...any) *metadataError {
	return &metadataError{"invalid_client_metadata", fmt.Sprintf(format, args...)}
}

func (m metadata) client(id string) (*client, *metadataError) {
	redirects, err := usableRedirects(m.Redirects)
	switch {
	case err != nil:
		return nil, &metadataError{"invalid_redirect_uri", err.Error()}
	case len(m.GrantTypes) > 0 && !slices.Contains(m.GrantTypes, oidc.GrantTypeCode):
		return nil, badMetadata("grant_types must include authorization_code")
	case len(m.ResponseTypes) > 0 && !slices.Contains(m.ResponseTypes, oidc.ResponseTypeCode):
		return nil, badMetadata("response_types must include code")
	}
	name := []rune(strings.TrimSpace(m.Name))
	return &client{ID: id, Name: string(name[:min(len(name), longestName)]), Redirects: redirects}, nil
}

type registration struct {
	metadata
	ID            string `json:"client_id"`
	IssuedAt      int64  `json:"client_id_issued_at"`
	Secret        string `json:"client_secret,omitempty"`
	SecretExpires *int64 `json:"client_secret_expires_at,omitzero"`
	Scope         string `json:"scope"`
}

// register is open to anyone. It grants nothing: a person must still consent and sign in.
func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	c, secret, refused := readRegistration(r.Body)
	if refused != nil {
		s.log.Warn("refused a registration", "reason", refused.Description)
		writeJSON(w, http.StatusBadRequest, refused)
		return
	}
	if err := s.saveClient(r.Context(), c); err != nil {
		s.log.Error("a client could not be registered", "error", err)
		writeJSON(w, http.StatusServiceUnavailable, tryLater())
		return
	}
	answer := registration{
		metadata: metadata{Name: c.Name, Redirects: c.Redirects, Method: c.AuthMethod(), GrantTypes: grantTypes(), ResponseTypes: responseTypes()},
		ID:       c.ID, IssuedAt: s.now().Unix(), Secret: secret, Scope: scope,
	}
	if secret != "" {
		answer.SecretExpires = new(int64) // never
	}
	writeJSON(w, http.StatusCreated, answer)
}

func readRegistration(body io.Reader) (c *client, secret string, refused *metadataError) {
	data, err := io.ReadAll(io.LimitReader(body, largestMetadata+1))
	if len(data) > largestMetadata {
		return nil, "", badMetadata("a registration may have %d bytes", largestMetadata)
	}
	var asked metadata
	if err != nil || json.Unmarshal(data, &asked) != nil {
		return nil, "", badMetadata("send a JSON object with redirect_uris and client_name, as RFC 7591 has it")
	}
	if c, refused = asked.client(rand.Text()); refused != nil {
		return nil, "", refused
	}
	// RFC 7591 lets a server choose for a client that names no method. MCP clients then expect none.
	method := cmp.Or(asked.Method, oidc.AuthMethodNone)
	c.Methods = []oidc.AuthMethod{method}
	switch method {
	case oidc.AuthMethodNone:
	case oidc.AuthMethodBasic, oidc.AuthMethodPost:
		secret = newSecret("nsx_cs_")
		c.SecretHash = store.Digest(secret)
	default:
		return nil, "", badMetadata("token_endpoint_auth_method must be none, client_secret_basic or client_secret_post")
	}
	return c, secret, nil
}
