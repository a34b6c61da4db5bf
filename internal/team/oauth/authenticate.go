package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/gateway"
	"nsx/internal/gateway/serve"
	"nsx/internal/team/people"
)

var (
	errBadToken    = errors.New("the token has expired, was revoked, or is not for this gateway")
	errSignInEnded = errors.New("the sign-in to NetSuite has ended or was revoked; connect again")
)

// claims are what policies and the audit log see of a person.
type claims struct {
	Subject  string `json:"sub"`
	Account  string `json:"account"`
	Entity   string `json:"entity"`
	Role     string `json:"role"`
	Name     string `json:"name,omitempty"`
	RoleName string `json:"role_name,omitempty"`
	// Client is an id, and ClientHost is where its code went. A client's name is its own word, and so no claim.
	Client     string `json:"client"`
	ClientHost string `json:"client_host"`
}

// Authenticate reads the store for every request, so that a revocation holds at once on every replica.
func (s *Server) Authenticate(ctx context.Context, text string) (gateway.Caller, error) {
	if !strings.HasPrefix(text, string(accessToken)) {
		if s.others == nil {
			return gateway.Caller{}, errBadToken
		}
		return s.others.Authenticate(ctx, text)
	}
	t, err := s.readToken(ctx, text)
	var signIn people.SignIn
	if err == nil {
		signIn, err = s.people.Lookup(ctx, t.grant.SignIn)
	}
	switch {
	case errors.Is(err, errNotFound):
		return gateway.Caller{}, errBadToken
	case errors.Is(err, people.ErrSignedOut):
		return gateway.Caller{}, errSignInEnded
	case err != nil:
		return gateway.Caller{}, fmt.Errorf("%w: %w", serve.ErrCannotVerify, err)
	}
	who := signIn.Person
	endpoint := s.connector
	endpoint.Transport = s.people.Transport(signIn.ID, endpoint.Transport)
	caller := gateway.Caller{ID: who.ID, Person: who.ID, Name: who.Name, Role: who.Role, RoleName: who.RoleName, SignIn: signIn.ID, Server: endpoint}
	caller.Renew = func(ctx context.Context) error { return s.people.Renew(ctx, signIn.ID) }
	encoded, err := json.Marshal(claims{
		Subject: who.ID, Account: who.Account, Entity: who.Entity, Role: who.Role, Name: who.Name, RoleName: who.RoleName,
		Client: t.grant.Client, ClientHost: strings.ToLower((&url.URL{Host: hostOf(t.grant.Redirect)}).Hostname()),
	})
	if err != nil {
		return gateway.Caller{}, err
	}
	return caller, json.Unmarshal(encoded, &caller.Claims)
}
