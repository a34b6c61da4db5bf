package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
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
	server, err := url.Parse(login.URL)
	if err != nil || !isPrivate(server) {
		return SignIn{}, nil, fmt.Errorf("%q is not an https address; tokens are sent only over https, or to this machine", login.URL)
	}
	if last, err := readRecord(v.path(login.Name)); err == nil && !sameOrigin(last.SignIn.URL, login.URL) {
		return SignIn{}, nil, fmt.Errorf("%q is signed in to %s, and what nsx knows of an account is kept under its name; "+
			"give this one another with --name, or run `nsx logout --name %[1]q` first", login.Name, last.SignIn.URL)
	}
	var granted record
	if IsNetSuite(login.URL) {
		granted, err = netSuiteGrant(ctx, login, server)
	} else {
		granted, err = discoveredGrant(ctx, login)
	}
	if err != nil {
		return SignIn{}, nil, err
	}
	granted.SignIn.Name, granted.SignIn.URL, granted.SignIn.Port = login.Name, login.URL, login.Port

	// NetSuite gives a token even to a role that it then refuses.
	tools, err := listTools(ctx, login.URL, granted.Secrets.Access)
	if err != nil {
		return SignIn{}, nil, fmt.Errorf("the server gave a token but no tools (%w), so nothing was saved; sign in with a role that may use the connector", err)
	}
	if err := v.locked(ctx, login.Name, func() error { return v.save(granted) }); err != nil {
		return SignIn{}, nil, err
	}
	saved, err := readRecord(v.path(login.Name))
	return saved.SignIn, tools, err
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

func isPrivate(server *url.URL) bool {
	isLoopback := server.Hostname() == "localhost" || net.ParseIP(server.Hostname()).IsLoopback()
	return server.Scheme == "https" && server.Host != "" || server.Scheme == "http" && isLoopback
}

func clientMetadata(port int) *oauthex.ClientRegistrationMetadata {
	return &oauthex.ClientRegistrationMetadata{
		ClientName:              clientName,
		RedirectURIs:            []string{RedirectURL(port)},
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
		TokenEndpointAuthMethod: "none",
	}
}

func newRecord(config *oauth2.Config, token *oauth2.Token) record {
	return record{
		SignIn: SignIn{
			Since:        time.Now().UTC().Truncate(time.Second),
			ClientID:     config.ClientID,
			TokenURL:     config.Endpoint.TokenURL,
			SecretInBody: config.Endpoint.AuthStyle == oauth2.AuthStyleInParams,
		},
		Secrets: secrets{ClientSecret: config.ClientSecret}.with(token),
	}
}

func withoutBody(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the server gave no token (%s); check the client id and the redirect URI", describeRefusal(refusal))
	}
	return err
}

func listTools(ctx context.Context, serverURL, access string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	client := oauth2.NewClient(ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: access}))
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	session, err := mcp.NewClient(&mcp.Implementation{Name: clientName}, nil).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: serverURL, HTTPClient: client, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()

	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		names = append(names, tool.Name)
	}
	if len(names) == 0 {
		return nil, errors.New("the list is empty")
	}
	return names, nil
}
