package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

const clientName = "nsx"

// Login asks for a sign-in.
type Login struct {
	Name string
	URL  string
	// ClientID is found by registration if it is empty.
	ClientID     string
	ClientSecret string
	Port         int
	Person       Person
}

// Login signs a person in, and saves the tokens once the server has listed
// tools for them. It returns the sign-in and the tools' names.
func (v Vault) Login(ctx context.Context, login Login) (SignIn, []string, error) {
	_, err := parsePrivate(login.URL)
	if err != nil {
		return SignIn{}, nil, err
	}
	if err := v.checkCanSave(); err != nil {
		return SignIn{}, nil, err
	}
	if last, err := v.describe(login.Name); err == nil && !sameOrigin(last.URL, login.URL) {
		return SignIn{}, nil, fmt.Errorf("%q is signed in to %s, and what nsx knows of an account is kept under its name; "+
			"give this one another with --name, or run `nsx logout --name %[1]q` first", login.Name, last.URL)
	}
	var granted record
	if IsNetSuite(login.URL) {
		granted, err = netSuiteGrant(ctx, login)
	} else {
		granted, err = discoveredGrant(ctx, login)
	}
	if err != nil {
		return SignIn{}, nil, err
	}
	granted.SignIn.Name, granted.SignIn.URL, granted.SignIn.Port = login.Name, login.URL, login.Port

	// NetSuite gives a token even to a role that it then refuses.
	tools, err := Probe(ctx, login.URL, granted.Secrets, nil)
	if errors.Is(err, ErrUnavailable) {
		return SignIn{}, nil, fmt.Errorf("%w; nothing was saved, so run the command again", err)
	}
	if err != nil {
		return SignIn{}, nil, fmt.Errorf("the server gave a token but no tools (%w), so nothing was saved; sign in with a role that may use the connector", err)
	}
	if err := v.replace(ctx, granted); err != nil {
		return SignIn{}, nil, err
	}
	saved, err := v.describe(login.Name)
	return saved, tools, err
}

// Again fills a request in from the last sign-in of its name.
func (v Vault) Again(login Login) (Login, error) {
	last, err := v.load(login.Name)
	// Tokens that cannot be read are one reason to sign in again.
	if last.SignIn.URL == "" {
		return login, err
	}
	login.URL, login.Port = last.SignIn.URL, cmp.Or(login.Port, last.SignIn.Port)
	if login.ClientID == "" {
		login.ClientID, login.ClientSecret = last.SignIn.ClientID, cmp.Or(login.ClientSecret, last.Secrets.ClientSecret)
	}
	return login, nil
}

func parsePrivate(serverURL string) (*url.URL, error) {
	server, err := url.Parse(serverURL)
	if err != nil || !isPrivate(server) {
		return nil, fmt.Errorf("%q is not an https address; tokens are sent only over https, or to this machine", serverURL)
	}
	return server, nil
}

func isPrivate(server *url.URL) bool {
	isLoopback := server.Hostname() == "localhost" || net.ParseIP(server.Hostname()).IsLoopback()
	return server.Scheme == "https" && server.Host != "" || server.Scheme == "http" && isLoopback
}

func clientMetadata(redirectURL string) *oauthex.ClientRegistrationMetadata {
	return &oauthex.ClientRegistrationMetadata{
		ClientName:              clientName,
		RedirectURIs:            []string{redirectURL},
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
		TokenEndpointAuthMethod: "none",
	}
}

func newRecord(config *oauth2.Config, tokens Tokens) record {
	return record{
		SignIn: SignIn{
			Since:        time.Now().UTC().Truncate(time.Second),
			ClientID:     config.ClientID,
			TokenURL:     config.Endpoint.TokenURL,
			SecretInBody: config.Endpoint.AuthStyle == oauth2.AuthStyleInParams,
		},
		Secrets: tokens,
	}
}

func withoutBody(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the server gave no token (%s); check the client id and the redirect URI", describeRefusal(refusal))
	}
	return err
}
