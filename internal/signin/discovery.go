package signin

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// discoveredGrant runs the code grant with the addresses that the server names, as MCP specifies.
func discoveredGrant(ctx context.Context, login Login) (granted record, err error) {
	client := &http.Client{Timeout: requestTimeout}
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL:           RedirectURL(login.Port),
		RequestRefreshToken:   true,
		AcceptUnadvertisedIss: true,
		Client:                client,
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			answer, err := login.Person.authorize(ctx, login.Port, args.URL)
			return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, err
		},
		NewTokenSource: func(_ context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			granted = newRecord(config, Tokens{ClientSecret: config.ClientSecret}.with(token))
			return oauth2.StaticTokenSource(token), nil
		},
	}
	if login.ClientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: clientMetadata(RedirectURL(login.Port))}
	} else {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: login.ClientID}
		if login.ClientSecret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: login.ClientSecret}
		}
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return granted, err
	}

	// The refusal of a request without a token says where to sign in.
	probe, err := http.NewRequestWithContext(ctx, http.MethodPost, login.URL, strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"ping"}`))
	if err != nil {
		return granted, err
	}
	probe.Header.Set("Content-Type", "application/json")
	probe.Header.Set("Accept", "application/json, text/event-stream")
	refusal, err := client.Do(probe)
	if err != nil {
		return granted, fmt.Errorf("cannot reach the server: %w; check --url", err)
	}
	defer refusal.Body.Close()
	if refusal.StatusCode != http.StatusUnauthorized {
		return granted, fmt.Errorf("the server asks for no sign-in (HTTP %d); check --url, or run `nsx gateway` without one", refusal.StatusCode)
	}
	err = handler.Authorize(ctx, probe, refusal)
	return granted, withoutBody(err)
}
