package guard

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Claims are what an identity provider says of a caller. They lift
// restrictions, so only a front door that has verified them may set them.
type Claims map[string]jsontext.Value

// Public returns the claims that policies see and the audit log keeps: all but
// secrets, the token's own bookkeeping, and those that the policy contract reserves.
func (c Claims) Public() Claims {
	public := maps.Clone(c)
	for name := range strings.FieldsSeq(`access_token refresh_token id_token password secret token client_secret
		code_verifier authorization aud exp iat nbf jti azp nonce auth_time at_hash c_hash s_hash is_admin teams user`) {
		delete(public, name)
	}
	return public
}

// InGroup reports whether the groups claim names a group, in any letter case.
func (c Claims) InGroup(group string) bool {
	var groups []string
	if group == "" || json.Unmarshal(c["groups"], &groups) != nil {
		return false
	}
	return slices.ContainsFunc(groups, func(name string) bool { return strings.EqualFold(name, group) })
}
