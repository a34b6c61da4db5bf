package teamkit

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"
)

// Client is an MCP client that a gateway knows.
type Client struct {
	Team
	ID, Redirect string
	// Credentials go with each request for a token.
	Credentials url.Values
}

// Tokens are what a client holds.
type Tokens struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
}

// Refusal is an OAuth error.
type Refusal struct {
	Status      int    `json:"-"`
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (r *Refusal) Error() string { return fmt.Sprintf("%d %s: %s", r.Status, r.Code, r.Description) }

func (t Team) post(path, contentType string, body []byte, answer any) error {
	page, err := readPage((&http.Client{Timeout: patience}).Post(t.URL+path, contentType, bytes.NewReader(body)))
	if err != nil {
		return err
	}
	if page.Status < http.StatusMultipleChoices {
		return json.Unmarshal([]byte(page.Body), answer)
	}
	refusal := &Refusal{Status: page.Status}
	if json.Unmarshal([]byte(page.Body), refusal) != nil {
		refusal.Description = page.Body
	}
	return refusal
}

// Register registers a public client. Nothing listens at its redirect, and no [Browser] goes there.
func (t Team) Register(name string) (Client, error) {
	metadata, err := json.Marshal(map[string]any{"client_name": name, "redirect_uris": []string{"https://client.invalid/callback"}})
	if err != nil {
		return Client{}, err
	}
	return t.RegisterAs(string(metadata))
}

// RegisterAs registers a client by its metadata.
func (t Team) RegisterAs(metadata string) (Client, error) {
	var answer struct {
		ID        string   `json:"client_id"`
		Secret    string   `json:"client_secret"`
		Redirects []string `json:"redirect_uris"`
	}
	if err := t.post("/oauth/register", "application/json", []byte(metadata), &answer); err != nil {
		return Client{}, err
	}
	c := Client{Team: t, ID: answer.ID, Redirect: answer.Redirects[0]}
	if answer.Secret != "" {
		c.Credentials = url.Values{"client_secret": {answer.Secret}}
	}
	return c, nil
}

// Attempt is one try to connect. A test may change its parameters.
type Attempt struct {
	Client Client
	// Authorize is sent by the browser, and Exchange with the code.
	Authorize, Exchange url.Values
}

// Begin returns a correct attempt.
func (c Client) Begin() Attempt {
	verifier, resource := oauth2.GenerateVerifier(), c.URL+"/mcp"
	return Attempt{c, url.Values{
		"response_type": {"code"}, "client_id": {c.ID}, "redirect_uri": {c.Redirect}, "resource": {resource}, "scope": {"mcp"},
		"state": {"a b&c=é"}, "code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"},
	}, url.Values{
		"grant_type": {"authorization_code"}, "redirect_uri": {c.Redirect}, "resource": {resource}, "code_verifier": {verifier},
	}}
}

// URL is where the attempt sends a browser.
func (a Attempt) URL() string { return a.Client.URL + "/oauth/authorize?" + a.Authorize.Encode() }

// Consent has a person allow the attempt, which gains its code.
func (a Attempt) Consent(b Browser, entity, role int) error {
	answer, err := b.Consent(a.URL(), entity, role)
	if err != nil {
		return err
	}
	if !answer.Has("code") || answer.Get("iss") != a.Client.URL || answer.Get("state") != a.Authorize.Get("state") {
		return fmt.Errorf("the client was told %v", answer)
	}
	a.Exchange.Set("code", answer.Get("code"))
	return nil
}

// Connect goes the whole way for a person, whose browser is then signed in to the pages too.
func (c Client) Connect(b Browser, entity, role int) (Tokens, error) {
	attempt := c.Begin()
	if err := attempt.Consent(b, entity, role); err != nil {
		return Tokens{}, err
	}
	return c.Token(attempt.Exchange)
}

func (c Client) postForm(path string, form url.Values, answer any) error {
	whole := url.Values{"client_id": {c.ID}}
	maps.Copy(whole, c.Credentials)
	maps.Copy(whole, form)
	return c.post(path, "application/x-www-form-urlencoded", []byte(whole.Encode()), answer)
}

// Token asks the token endpoint.
func (c Client) Token(form url.Values) (tokens Tokens, err error) {
	err = c.postForm("/oauth/token", form, &tokens)
	return tokens, err
}

// Refresh replaces a refresh token.
func (c Client) Refresh(refresh string) (Tokens, error) {
	return c.Token(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refresh}, "resource": {c.URL + "/mcp"}})
}

// Revoke ends the grant of a token.
func (c Client) Revoke(token string) error {
	return c.postForm("/oauth/revoke", url.Values{"token": {token}}, &struct{}{})
}
