package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zitadel/oidc/v3/pkg/oidc"
)

// A document is kept as long as its server asks, within these bounds.
const (
	shortestFreshness = 5 * time.Minute
	longestFreshness  = 24 * time.Hour
)

// document is a client id metadata document.
type document struct {
	metadata
	ID string `json:"client_id"`
	// OtherMethods is how ChatGPT offers a choice.
	OtherMethods []oidc.AuthMethod `json:"token_endpoint_auth_methods_supported"`
	KeysURL      string            `json:"jwks_uri"`
	Keys         jsontext.Value    `json:"jwks"`
}

// fetchClient reads the document at a client's id.
func (s *Server) fetchClient(ctx context.Context, id string) (*client, error) {
	if !isDocumentAddress(id) {
		return nil, errors.New("its address must be https with a path, and have no user, fragment or dots for a folder")
	}
	body, header, err := s.fetcher.get(ctx, id)
	if err != nil {
		return nil, err
	}
	var d document
	if json.Unmarshal(body, &d) != nil {
		return nil, errors.New("it is not the JSON of a client")
	}
	if d.ID != id {
		return nil, errors.New("its client_id is not its own address")
	}
	c, refused := d.client(id)
	if refused != nil {
		return nil, refused
	}
	if c.Methods = d.methods(); len(c.Methods) == 0 {
		return nil, errors.New("its token_endpoint_auth_method must be none or private_key_jwt")
	}
	c.KeysURL, c.Keys = d.KeysURL, string(d.Keys)
	c.FreshUntil = s.now().Add(freshness(header))
	return c, nil
}

func isDocumentAddress(id string) bool {
	address, err := url.Parse(id)
	if err != nil || len(id) > longestAddress || !isPlainASCII(id) || !isPlainASCII(address.Host) || strings.Contains(id, "#") {
		return false
	}
	segments := strings.Split(address.Path, "/")
	return address.Scheme == "https" && address.Hostname() != "" && address.User == nil &&
		len(address.Path) > 1 && !slices.Contains(segments, ".") && !slices.Contains(segments, "..")
}

// methods leaves out those with a shared secret, which a public document cannot have.
func (d document) methods() []oidc.AuthMethod {
	if d.Method == "" && len(d.OtherMethods) == 0 {
		return []oidc.AuthMethod{oidc.AuthMethodNone}
	}
	return slices.DeleteFunc([]oidc.AuthMethod{oidc.AuthMethodNone, oidc.AuthMethodPrivateKeyJWT}, func(method oidc.AuthMethod) bool {
		return method != d.Method && !slices.Contains(d.OtherMethods, method)
	})
}

func freshness(header http.Header) time.Duration {
	for directive := range strings.SplitSeq(strings.ToLower(header.Get("Cache-Control")), ",") {
		if text, ok := strings.CutPrefix(strings.TrimSpace(directive), "max-age="); ok {
			seconds, _ := strconv.ParseInt(text, 10, 32) // 0 if it is no number, and the largest if it is too large
			return min(max(time.Duration(seconds)*time.Second, shortestFreshness), longestFreshness)
		}
	}
	return shortestFreshness
}
