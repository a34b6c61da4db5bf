package signin

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

const (
	apiDomain = ".suitetalk.api.netsuite.com"
	appDomain = ".app.netsuite.com"
	mcpPath   = "/services/mcp/v1/"
	oauthPath = "/services/rest/auth/oauth2/v1/"
)

// netSuiteLifetime is how long NetSuite lets a sign-in be renewed, unless an admin changed it.
const netSuiteLifetime = 168 * time.Hour

// NetSuiteURL returns the connector's address for an account id such as 123_SB1.
func NetSuiteURL(account string) (string, error) {
	label := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(account)), "_", "-")
	if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return "", fmt.Errorf("%q is not an account id, such as 1234567 or 1234567_SB1", account)
	}
	return "https://" + label + apiDomain + mcpPath + "all", nil
}

// IsNetSuite reports whether an address is that of a NetSuite AI Connector.
func IsNetSuite(serverURL string) bool {
	parsed, err := url.Parse(serverURL)
	return err == nil && strings.HasPrefix(parsed.Path, mcpPath)
}

// IntegrationRecord tells a NetSuite admin what to set up, once.
func IntegrationRecord(port int) string {
	return fmt.Sprintf(`A NetSuite admin makes one integration record, with:
  Authorization Code Grant                      on
  Public Client                                 on
  Dynamic Client Registration                   on
  Client Name for Dynamic Client Registration   %s
  Redirect URI                                  %s
  Scope                                         the AI Connector's alone
  Client credentials                            off
  Token-based authentication                    off
The record's own Name can be anything. Its client id is shown only once, and --client-id takes it.
The role must not be Administrator. It needs the permissions MCP Server Connection,
OAuth 2.0 Access Tokens and REST Web Services.
`, clientName, RedirectURL(port))
}

// UsualLimit says what ends a sign-in at [SignIn.DueAt].
const UsualLimit = "NetSuite's usual limit of 7 days"

// DueAt returns when a new sign-in is likely to be needed, if that is known.
func (s SignIn) DueAt() (time.Time, bool) { return s.Since.Add(netSuiteLifetime), s.NetSuite }

// NetSuite is an account's sign-in, as one integration record reaches it.
type NetSuite struct {
	connector *url.URL
	// ClientID can be found with [NetSuite.FindClientID]. ClientSecret is empty for a public record.
	ClientID, ClientSecret string
	RedirectURL            string
}

// NetSuiteAt finds NetSuite's fixed addresses from that of its connector.
// A stand-in has the same paths, all on its own host.
func NetSuiteAt(connectorURL string) (NetSuite, error) {
	connector, err := parsePrivate(connectorURL)
	if err == nil && !IsNetSuite(connectorURL) {
		err = fmt.Errorf("%q is not a NetSuite AI Connector; give an address like https://1234567%s%sall, or the one that `nsx demo serve --sign-in` prints",
			connectorURL, apiDomain, mcpPath)
	}
	return NetSuite{connector: connector}, err
}

// Origin returns the scheme and host of the connector.
func (n NetSuite) Origin() string {
	return n.connector.Scheme + "://" + strings.ToLower(n.connector.Host)
}

// PageOrigin returns the scheme and host of the page where a person signs in.
func (n NetSuite) PageOrigin() string { return strings.Replace(n.Origin(), apiDomain, appDomain, 1) }

// Account returns the account id that the host's name has, or "" for another host than NetSuite's.
func (n NetSuite) Account() string {
	label, ok := strings.CutSuffix(strings.ToLower(n.connector.Hostname()), apiDomain)
	if !ok {
		return ""
	}
	return SpellAccount(label)
}

// SpellAccount writes an account id as NetSuite's pages do: 123_SB1 for 123-sb1.
func SpellAccount(id string) string { return strings.ReplaceAll(strings.ToUpper(id), "-", "_") }

// IsConnector reports whether an address is that of one of this account's connectors.
func (n NetSuite) IsConnector(address *url.URL) bool {
	return strings.EqualFold(address.Scheme+"://"+address.Host, n.Origin()) && strings.HasPrefix(address.Path, mcpPath)
}

// Client returns what a renewal needs.
func (n NetSuite) Client() Client {
	return Client{ID: n.ClientID, Secret: n.ClientSecret, TokenURL: n.Origin() + oauthPath + "token", NetSuite: true}
}

func (n NetSuite) config() *oauth2.Config {
	return &oauth2.Config{
		ClientID:     n.ClientID,
		ClientSecret: n.ClientSecret,
		RedirectURL:  n.RedirectURL,
		Scopes:       []string{"mcp"},
		Endpoint: oauth2.Endpoint{
			AuthURL:   n.PageOrigin() + "/app/login/oauth2/authorize.nl",
			TokenURL:  n.Client().TokenURL,
			AuthStyle: authStyle(n.ClientSecret, false),
		},
	}
}

// FindClientID asks for the public record with nsx's client name and the redirect URI. NetSuite registers nothing.
func (n NetSuite) FindClientID(ctx context.Context) (string, error) {
	found, err := oauthex.RegisterClient(ctx, n.Origin()+oauthPath+"register", clientMetadata(n.RedirectURL), &http.Client{Timeout: requestTimeout})
	if err != nil {
		return "", fmt.Errorf("NetSuite found no integration record for nsx (%w); have an admin check that it has Dynamic Client Registration on, "+
			"%s as its Client Name for Dynamic Client Registration, and the redirect URI %s; or give its id with --client-id", err, clientName, n.RedirectURL)
	}
	return found.ClientID, nil
}

// Page returns the address where a person signs in.
func (n NetSuite) Page(state, verifier string) string {
	return n.config().AuthCodeURL(state, oauth2.S256ChallengeOption(verifier))
}

// Exchange trades the code that a person came back with for their tokens.
func (n NetSuite) Exchange(ctx context.Context, code, verifier string) (Tokens, error) {
	token, err := n.config().Exchange(withTokenClient(ctx), code, oauth2.VerifierOption(verifier))
	if err != nil {
		return Tokens{}, withoutBody(err)
	}
	return Tokens{}.with(token), nil
}

// netSuiteGrant runs the code grant with NetSuite's fixed addresses.
func netSuiteGrant(ctx context.Context, login Login) (record, error) {
	account, err := NetSuiteAt(login.URL)
	if err != nil {
		return record{}, err
	}
	account.ClientID, account.ClientSecret, account.RedirectURL = login.ClientID, login.ClientSecret, RedirectURL(login.Port)
	if account.ClientID == "" {
		if account.ClientID, err = account.FindClientID(ctx); err != nil {
			return record{}, err
		}
	}

	verifier := oauth2.GenerateVerifier()
	answer, err := login.Person.authorize(ctx, login.Port, account.Page(rand.Text(), verifier))
	if err != nil {
		return record{}, err
	}
	tokens, err := account.Exchange(ctx, answer.Get("code"), verifier)
	if err != nil {
		return record{}, err
	}
	tokens.ClientSecret = account.ClientSecret
	granted := newRecord(account.config(), tokens)
	granted.SignIn.NetSuite, granted.SignIn.Account, granted.SignIn.Role = true, answer.Get("company"), answer.Get("role")
	return granted, nil
}
