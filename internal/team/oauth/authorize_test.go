package oauth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"nsx/internal/demo/standin"
	"nsx/internal/gateway/serve"
	"nsx/internal/team/web"
)

func TestTheSDKDiscoversTheServer(t *testing.T) {
	r := onOneDatabase(t)
	challenges := must(oauthex.ParseWWWAuthenticate([]string{r.replicas[0].Challenge(nil, serve.ErrNoToken), r.replicas[0].Challenge(nil, errBadToken)}))(r)
	r.expect("the errors", challenges[0].Params["error"]+","+challenges[1].Params["error"], ",invalid_token")
	resource := must(oauthex.GetProtectedResourceMetadata(t.Context(), challenges[0].Params["resource_metadata"], r.URL+"/mcp", nil))(r)
	r.expect("the scopes", strings.Join(resource.ScopesSupported, " "), challenges[0].Params["scope"])
	issuer := resource.AuthorizationServers[0]
	server := must(oauthex.GetAuthServerMeta(t.Context(), issuer+serverMetadataPath, issuer, nil))(r)
	r.expect("PKCE", strings.Join(server.CodeChallengeMethodsSupported, " "), "S256")
	if !server.ClientIDMetadataDocumentSupported || !server.AuthorizationResponseIssParameterSupported || server.TokenEndpointAuthMethodsSupported[0] != "none" {
		t.Errorf("the server is %+v", server)
	}
}

func TestABadRequestIsAnsweredToTheClientWithTheIssuer(t *testing.T) {
	r := onOneDatabase(t)
	c := r.client()
	for _, wrong := range []struct{ name, value, want string }{
		{"resource", "https://other.invalid/mcp", "invalid_target"},
		{"resource", r.URL + "/mcp#part", "invalid_target"},
		{"code_challenge", "", "invalid_request"},
		{"code_challenge", "short", "invalid_request"},
		{"code_challenge_method", "plain", "invalid_request"},
		{"code_challenge_method", "", "invalid_request"},
		{"response_type", "token", "unauthorized_client"},
		{"response_mode", "form_post", "invalid_request"},
		{"prompt", "none", "interaction_required"},
		{"request", "a.b.c", "request_not_supported"},
		{"state", strings.Repeat("s", longestState+1), "invalid_request"},
		{"state", "\xff", "invalid_request"},
	} {
		attempt := c.Begin()
		attempt.Authorize.Set(wrong.name, wrong.value)
		answer := must(r.open(attempt.URL()).Answer())(r)
		r.expect("a wrong "+wrong.name, answer.Get("error")+" "+answer.Get("iss")+" "+answer.Get("state"), wrong.want+" "+r.URL+" "+attempt.Authorize.Get("state"))
	}
}

func TestWhatClientsLeaveOutOrSpellDifferentlyIsAccepted(t *testing.T) {
	r := onOneDatabase(t)
	c := r.client()
	for _, other := range []struct{ name, value string }{
		{"scope", ""}, {"scope", "openid offline_access claudeai"}, {"state", ""}, {"resource", ""}, {"resource", r.URL + "/"}, {"resource", r.URL + "/mcp/"},
	} {
		attempt := c.Begin()
		attempt.Authorize.Set(other.name, other.value)
		attempt.Exchange.Set(other.name, other.value)
		r.check(attempt.Consent(r.Browser(), standin.Amir, standin.Accountant))
		must(c.Token(attempt.Exchange))(r)
	}
}

func TestRedirectsMatchExactlyButForThePortOnLoopback(t *testing.T) {
	r := onOneDatabase(t)
	c := must(r.RegisterAs(`{"redirect_uris":["https://app.invalid/cb?a=1","http://localhost/cb","http://[::1]:7/cb"]}`))(r)
	for redirect, good := range map[string]bool{
		"https://app.invalid/cb?a=1": true, "http://localhost/cb": true, "http://localhost:50123/cb": true, "http://[::1]:8/cb": true,
		"": false, "https://app.invalid/cb": false, "https://app.invalid/cb?a=1&b=2": false, "https://app.invalid:8443/cb?a=1": false,
		"https://app.invalid.other.invalid/cb?a=1": false, "http://app.invalid/cb?a=1": false, "http://localhost/cb/": false,
		"http://localhost/cb#a": false, "http://a@localhost/cb": false, "http://127.0.0.1/cb": false, "https://localhost/cb": false,
		"http://localhost.other.invalid/cb": false, "http://localhost/a/../cb": false,
	} {
		c.Redirect = redirect
		page := r.open(c.Begin().URL())
		if (page.Status == http.StatusOK) != good || !good && page.Status != http.StatusBadRequest {
			t.Errorf("%q gave %d", redirect, page.Status)
		}
	}
	c.Redirect = "https://app.invalid/cb?a=1"
	if page := r.open(c.Begin().URL() + "&redirect_uri=http://localhost/cb"); page.Status != http.StatusBadRequest {
		t.Errorf("two redirects gave %d", page.Status)
	}
	c.ID = "unknown"
	if page := r.open(c.Begin().URL()); page.Status != http.StatusBadRequest || !strings.Contains(page.Body, "does not know it") {
		t.Errorf("an unknown client gave %+v", page)
	}
}

func TestTheConsentPageShowsTheNameAsTextAndTheHost(t *testing.T) {
	r := onOneDatabase(t)
	page := r.open(must(r.Register("<i>Claude</i>\u202e"))(r).Begin().URL())
	for _, want := range []string{`&lt;i&gt;Claude&lt;/i&gt;\u202e`, "<strong>client.invalid</strong>", "Nobody has checked it"} {
		if !strings.Contains(page.Body, want) {
			t.Errorf("the page lacks %s:\n%s", want, page.Body)
		}
	}
	r.expect("framing", page.Header.Get("X-Frame-Options"), "DENY")
}

func TestOnlyTheBrowserThatConsentedAndSignedInGetsOneCode(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c, mine, theirs := r.client(), r.Browser(), r.Browser()
		// Both are signed in already, and one has allowed this very client.
		must(c.Connect(mine, standin.Cora, standin.Controller))(r)
		must(c.Connect(theirs, standin.Amir, standin.Accountant))(r)
		question := must(mine.Open(c.Begin().URL()))(r)
		ending := strings.Replace(question.URL, consentPath, continuePath, 1)
		r.expect("skipping the question", must(mine.Open(ending))(r).URL, question.URL)

		theirForm := must(theirs.Open(c.Begin().URL()))(r)
		theirForm.URL = question.URL
		if must(theirs.Open(question.URL))(r).Status != http.StatusBadRequest ||
			must(theirs.Submit(theirForm, decision("allow")))(r).Status != http.StatusBadRequest ||
			must(mine.Submit(question, url.Values{"decision": {"allow"}, web.TokenField: {"guessed"}}))(r).Status != http.StatusForbidden {
			r.Error("consent was taken from another browser, or without the form's token")
		}

		signIn := must(mine.Submit(question, decision("allow")))(r)
		r.expect("skipping NetSuite", must(mine.Open(ending))(r).URL, question.URL)
		if must(theirs.SignIn(signIn, standin.Amir, standin.Accountant))(r).Status != http.StatusBadRequest ||
			must(theirs.Open(ending))(r).Status != http.StatusBadRequest {
			r.Error("another browser finished the request")
		}
		if answer := must(must(mine.SignIn(signIn, standin.Cora, standin.Auditor))(r).Answer())(r); !answer.Has("code") {
			r.Errorf("the client was told %v", answer)
		}
		if must(mine.Open(ending))(r).Status != http.StatusBadRequest {
			r.Error("one consent gave a second code")
		}
	})
}

func TestARequestEndsWhenDeclinedLateOrCrowdedOut(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c, b := r.client(), r.Browser()
		isOpen := func(address string) bool { return must(b.Open(address))(r).Status == http.StatusOK }
		attempt := c.Begin()
		declined, late := must(b.Open(attempt.URL()))(r), must(b.Open(attempt.URL()))(r)
		answer := must(must(b.Submit(declined, decision("decline")))(r).Answer())(r)
		r.expect("the answer", answer.Get("error")+" "+answer.Get("iss")+" "+answer.Get("state"), "access_denied "+r.URL+" "+attempt.Authorize.Get("state"))
		if isOpen(declined.URL) || !isOpen(late.URL) {
			r.Error("declining must end that request alone")
		}
		r.wait(requestLife)
		if isOpen(late.URL) {
			r.Error("a request stayed open")
		}
		for _, replica := range r.replicas {
			replica.mostRequests = 3
		}
		for range 5 {
			r.open(attempt.URL())
		}
		if n := r.count(clientSchema, `SELECT COUNT(*) FROM oauth_requests`); n != 3 {
			r.Errorf("%d requests are stored", n)
		}
	})
}

func TestParsePublicURL(t *testing.T) {
	for text, want := range map[string]string{
		"https://NSX.example.com:443/mcp/": "https://nsx.example.com", "https://nsx.example.com:8443/": "https://nsx.example.com:8443",
		"http://localhost:80": "http://localhost", "http://[::1]:8800": "http://[::1]:8800",
		"": "", "nsx.example.com": "", "http://nsx.example.com": "", "https://example.com/nsx": "", "https://a@example.com": "",
		"https://example.com?": "", "https://example.com:0": "", "https://example.com:99999": "", "https://bücher.example": "",
	} {
		got, err := ParsePublicURL(text)
		if (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}
