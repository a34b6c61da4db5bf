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

// netSuiteGrant runs the code grant with NetSuite's fixed addresses.
func netSuiteGrant(ctx context.Context, login Login, server *url.URL) (record, error) {
	api := server.Scheme + "://" + server.Host
	config := oauth2.Config{
		ClientID:     login.ClientID,
		ClientSecret: login.ClientSecret,
		RedirectURL:  RedirectURL(login.Port),
		Scopes:       []string{"mcp"},
		Endpoint: oauth2.Endpoint{
			AuthURL:   strings.Replace(api, apiDomain, appDomain, 1) + "/app/login/oauth2/authorize.nl",
			TokenURL:  api + oauthPath + "token",
			AuthStyle: authStyle(login.ClientSecret, false),
		},
	}
	if config.ClientID == "" {
		// NetSuite registers nothing: it finds the record with this client name and redirect URI.
		found, err := oauthex.RegisterClient(ctx, api+oauthPath+"register", clientMetadata(login.Port), &http.Client{Timeout: requestTimeout})
		if err != nil {
			return record{}, fmt.Errorf("NetSuite found no integration record for nsx (%w); have an admin check that it has Dynamic Client Registration on, "+
				"%s as its Client Name for Dynamic Client Registration, and the redirect URI %s; or give its id with --client-id", err, clientName, config.RedirectURL)
		}
		config.ClientID = found.ClientID
	}

	verifier := oauth2.GenerateVerifier()
	answer, err := login.Person.authorize(ctx, login.Port, config.AuthCodeURL(rand.Text(), oauth2.S256ChallengeOption(verifier)))
	if err != nil {
		return record{}, err
	}
	token, err := config.Exchange(withTokenClient(ctx), answer.Get("code"), oauth2.VerifierOption(verifier))
	if err != nil {
		return record{}, withoutBody(err)
	}
	granted := newRecord(&config, token)
	granted.SignIn.NetSuite, granted.SignIn.Account, granted.SignIn.Role = true, answer.Get("company"), answer.Get("role")
	return granted, nil
}
