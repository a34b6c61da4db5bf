package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/zitadel/oidc/v3/pkg/oidc"

	"nsx/internal/gateway/serve"
)

// Challenge points a refused client to the description of the resource.
func (s *Server) Challenge(_ *http.Request, cause error) string {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q, scope=%q", s.issuer+resourceMetadataPath+mcpPath, scope)
	if errors.Is(cause, serve.ErrNoToken) {
		return challenge
	}
	return challenge + `, error="invalid_token"`
}

// describeResource follows RFC 9728.
func (s *Server) describeResource(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, struct {
		Resource string   `json:"resource"`
		Servers  []string `json:"authorization_servers"`
		Scopes   []string `json:"scopes_supported"`
		Methods  []string `json:"bearer_methods_supported"`
	}{s.resource, []string{s.issuer}, []string{scope}, []string{"header"}})
}

// describeServer follows RFC 8414.
func (s *Server) describeServer(w http.ResponseWriter, _ *http.Request) {
	methods := []oidc.AuthMethod{oidc.AuthMethodNone, oidc.AuthMethodBasic, oidc.AuthMethodPost, oidc.AuthMethodPrivateKeyJWT}
	var algorithms []string
	for _, algorithm := range signatureAlgorithms() {
		algorithms = append(algorithms, string(algorithm))
	}
	writeJSON(w, http.StatusOK, &oidc.DiscoveryConfiguration{
		Issuer:                s.issuer,
		AuthorizationEndpoint: s.issuer + authorizePath,
		TokenEndpoint:         s.issuer + tokenPath,
		RegistrationEndpoint:  s.issuer + registerPath,
		RevocationEndpoint:    s.issuer + revokePath,

		ScopesSupported:               []string{scope},
		ResponseTypesSupported:        []string{string(oidc.ResponseTypeCode)},
		ResponseModesSupported:        []string{string(oidc.ResponseModeQuery)},
		GrantTypesSupported:           grantTypes(),
		CodeChallengeMethodsSupported: []oidc.CodeChallengeMethod{oidc.CodeChallengeMethodS256},

		TokenEndpointAuthMethodsSupported:               methods,
		TokenEndpointAuthSigningAlgValuesSupported:      algorithms,
		RevocationEndpointAuthMethodsSupported:          methods,
		RevocationEndpointAuthSigningAlgValuesSupported: algorithms,

		ClientIDMetadataDocumentSupported:          !s.noDocuments,
		AuthorizationResponseIssParameterSupported: true,
	})
}

// checkResource refuses a request for a token that is meant for another server (RFC 8707).
// A client that names none gets one for this gateway, which is the only kind there is.
func (s *Server) checkResource(form url.Values) error {
	for _, text := range form["resource"] {
		if text == "" {
			continue // RFC 6749 takes an empty parameter for one that was left out
		}
		if named, err := ParsePublicURL(text); err != nil || named.String() != s.issuer {
			return oidc.ErrInvalidTarget().WithDescription("this server gives tokens only for %s", s.resource)
		}
	}
	return nil
}
