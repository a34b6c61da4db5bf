package oauth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"
)

func TestABadRegistrationIsRefused(t *testing.T) {
	r := onOneDatabase(t)
	for _, redirects := range []string{
		``, `"http://app.invalid/cb"`, `"https://app.invalid/cb","http://app.invalid/cb"`, `"javascript:alert(1)"`, `"app://cb"`, `"/cb"`, `"https:///cb"`,
		`"https://app.invalid/cb#a"`, `"https://claude.ai@app.invalid/"`, `"https://сlaude.ai/"`, `"https://%D1%81laude.ai/"`, `"https://app.invalid/\\a"`,
		`"https://app.invalid/` + strings.Repeat("a", longestAddress) + `"`, strings.Repeat(`"https://app.invalid/",`, mostRedirects) + `"https://app.invalid/"`,
	} {
		r.expect(redirects, codeOf(r.RegisterAs(`{"redirect_uris":[`+redirects+`]}`)), "invalid_redirect_uri")
	}
	for _, rest := range []string{
		`"client_name":7`, `"grant_types":["implicit"]`, `"response_types":["token"]`, `"token_endpoint_auth_method":"tls_client_auth"`,
		`"redirect_uris":[]`, `"logo":"` + strings.Repeat("a", largestMetadata) + `"`, `]`,
	} {
		r.expect(rest[:min(len(rest), 40)], codeOf(r.RegisterAs(`{"redirect_uris":["https://app.invalid/cb"],`+rest+`}`)), "invalid_client_metadata")
	}
}

func TestCursorConnectsWithoutItsOwnScheme(t *testing.T) {
	r := onOneDatabase(t)
	c := must(r.RegisterAs(`{"client_name":"Cursor","logo_uri":null,"token_endpoint_auth_method":"none","redirect_uris":[
		"cursor://anysphere.cursor-mcp/oauth/callback","http://localhost:8787/callback","https://www.cursor.com/agents/mcp/oauth/callback"]}`))(r)
	r.expect("the first redirect", c.Redirect, "http://localhost:8787/callback")
	r.connect(c)
	c.Redirect = "cursor://anysphere.cursor-mcp/oauth/callback"
	if page := r.open(c.Begin().URL()); page.Status != http.StatusBadRequest {
		t.Errorf("its own scheme gave %d", page.Status)
	}
}

func TestAClientWithASecretMustShowIt(t *testing.T) {
	r := onOneDatabase(t)
	c := must(r.RegisterAs(`{"redirect_uris":["https://claude.com/api/mcp/auth_callback"],"token_endpoint_auth_method":"client_secret_post"}`))(r)
	tokens := r.connect(c)
	for _, credentials := range []url.Values{nil, {"client_secret": {"wrong"}}} {
		impostor := c
		impostor.Credentials = credentials
		r.expect("without the secret", codeOf(impostor.Refresh(tokens.Refresh)), "invalid_client")
	}
	basic := oauth2.Config{
		ClientID: c.ID, ClientSecret: c.Credentials.Get("client_secret"),
		Endpoint: oauth2.Endpoint{TokenURL: r.URL + tokenPath, AuthStyle: oauth2.AuthStyleInHeader},
	}
	next := must(basic.TokenSource(t.Context(), &oauth2.Token{RefreshToken: tokens.Refresh}).Token())(r)
	if !r.accepts(next.AccessToken) || next.TokenType != "Bearer" || next.ExpiresIn != 3600 {
		t.Errorf("got %+v", next)
	}
}

func TestUnusedClientsAreBoundedAndSwept(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		for _, replica := range r.replicas {
			replica.mostUnused = 3
		}
		used, oldest := r.client(), r.client()
		tokens := r.connect(used)
		for range 5 {
			r.wait(time.Second)
			r.client()
		}
		const all = `SELECT COUNT(*) FROM oauth_clients`
		if n := r.count(clientSchema, all); n != 4 || r.open(oldest.Begin().URL()).Status != http.StatusBadRequest {
			r.Errorf("%d clients are stored, or the oldest is among them", n)
		}
		r.wait(unusedClientLife)
		r.client()
		if n := r.count(clientSchema, all); n != 2 {
			r.Errorf("after a day %d clients are stored", n)
		}
		must(used.Refresh(tokens.Refresh))(r)
	})
}
