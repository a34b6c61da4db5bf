package standin

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"nsx/internal/demo/connector"
)

const redirect, verifier = "http://localhost:8765/callback", "a verifier"

// client plays an OAuth client by hand, so that it can break NetSuite's rules.
type client struct{ *NetSuite }

func newClient(options Options) client {
	return client{New(connector.New(connector.Options{}), options)}
}

func (c client) do(request *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	c.ServeHTTP(answer, request)
	return answer
}

func page() string {
	config := oauth2.Config{ClientID: ClientID, RedirectURL: redirect, Scopes: []string{"mcp"}, Endpoint: oauth2.Endpoint{AuthURL: PagePath}}
	return config.AuthCodeURL(strings.Repeat("s", 22), oauth2.S256ChallengeOption(verifier))
}

func (c client) open(address string) *httptest.ResponseRecorder {
	return c.do(httptest.NewRequest(http.MethodGet, address, nil))
}

// codeGrant signs Amir in, and returns the request for his tokens.
func (c client) codeGrant() url.Values {
	_, query, _ := strings.Cut(c.open(Choose(page(), Amir, Accountant)).Header().Get("Location"), "?")
	answer, _ := url.ParseQuery(query)
	return url.Values{"grant_type": {"authorization_code"}, "code": answer["code"], "redirect_uri": {redirect}, "code_verifier": {verifier}}
}

// ask returns the tokens, or the error's code in place of the access token.
func (c client) ask(form url.Values) (access, refresh string) {
	form.Set("client_id", ClientID)
	request := httptest.NewRequest(http.MethodPost, TokenPath, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.options.ClientSecret != "" {
		request.SetBasicAuth(ClientID, "secret")
	}
	answer := gjson.Parse(c.do(request).Body.String())
	return answer.Get("access_token").Str + answer.Get("error").Str, answer.Get("refresh_token").Str
}

func (c client) renew(refresh string) (string, string) {
	return c.ask(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refresh}})
}

func (c client) admits(access string) bool {
	request := httptest.NewRequest(http.MethodPut, ConnectorPath, nil)
	request.Header.Set("Authorization", "Bearer "+access)
	return c.do(request).Code != http.StatusUnauthorized
}

func TestAReplayEndsTheChain(t *testing.T) {
	c := newClient(Options{})
	_, first := c.ask(c.codeGrant())
	other, _ := c.ask(c.codeGrant())
	access, second := c.renew(first)
	if !c.admits(access) || c.admits(access+"x") || c.admits("") {
		t.Error("the connector must admit the new token, and no other")
	}
	replayed, _ := c.renew(first)
	after, _ := c.renew(second)
	if counts := c.Counts(); replayed != "invalid_grant" || after != "invalid_grant" || c.admits(access) || !c.admits(other) || counts.Replays != 1 || counts.Refreshes != 1 {
		t.Errorf("got %s and %s, with %+v", replayed, after, counts)
	}
}

func TestAConfidentialRecordKeepsItsRefreshToken(t *testing.T) {
	c := newClient(Options{ClientSecret: "secret"})
	_, refresh := c.ask(c.codeGrant())
	for range 2 {
		if access, next := c.renew(refresh); !c.admits(access) || next != "" {
			t.Errorf("got %s and %q", access, next)
		}
	}
	c = newClient(Options{ClientSecret: "another"})
	if got, _ := c.ask(c.codeGrant()); got != "invalid_client" {
		t.Errorf("with the wrong secret, got %s", got)
	}
}

func TestNetSuitesRulesForACode(t *testing.T) {
	c := newClient(Options{ExtraPeople: 1})
	for _, wrong := range []string{"code", "code_verifier", "redirect_uri", "nothing, but used"} {
		form := c.codeGrant()
		if form.Has(wrong) {
			form.Set(wrong, "other")
		} else {
			c.ask(form)
		}
		if got, _ := c.ask(form); got != "invalid_grant" {
			t.Errorf("with a wrong %s, got %s", wrong, got)
		}
	}
	for right, wrong := range map[string]string{"scope=mcp": "scope=mcp+rest_webservices", "S256": "plain", "state=s": "state=", "localhost": "other.example", ClientID: "other"} {
		if got := c.open(strings.Replace(page(), right, wrong, 1)); got.Code != http.StatusBadRequest {
			t.Errorf("with %s, got %d", wrong, got.Code)
		}
	}
	if c.open(Choose(page(), Amir, Controller)).Code != http.StatusBadRequest || !strings.Contains(c.open(page()).Body.String(), "Person 1 Example as Accountant") {
		t.Error("the page must offer each person their own roles, and no others")
	}
}
