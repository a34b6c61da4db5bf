package standin

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"
)

// chain is one sign-in, through all of its refreshes.
type chain struct {
	id  string
	who choice
	// refresh is the one token that has not been used. Each begins with the chain's id.
	refresh string
	ended   bool
}

type tokenAnswer struct {
	Access    string `json:"access_token"`
	Refresh   string `json:"refresh_token,omitzero"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
}

type refusal struct {
	Error string `json:"error"`
}

func (n *NetSuite) token(w http.ResponseWriter, r *http.Request) {
	if !n.isClient(r) {
		reply(w, http.StatusUnauthorized, refusal{"invalid_client"})
		return
	}
	var answer *tokenAnswer
	switch r.PostFormValue("grant_type") {
	case "authorization_code":
		answer = n.exchange(r.PostForm)
	case "refresh_token":
		answer = n.refresh(r.PostForm.Get("refresh_token"))
	default:
		reply(w, http.StatusBadRequest, refusal{"unsupported_grant_type"})
		return
	}
	if answer == nil {
		reply(w, http.StatusBadRequest, refusal{"invalid_grant"})
		return
	}
	reply(w, http.StatusOK, answer)
}

// isClient wants a public record's id in the body, and a confidential one's in HTTP Basic.
func (n *NetSuite) isClient(r *http.Request) bool {
	id, secret, hasBasic := r.BasicAuth()
	if n.options.ClientSecret == "" {
		return r.PostFormValue("client_id") == ClientID && !hasBasic
	}
	return id == ClientID && secret == url.QueryEscape(n.options.ClientSecret)
}

func (n *NetSuite) exchange(form url.Values) *tokenAnswer {
	n.mu.Lock()
	defer n.mu.Unlock()
	waiting := n.codes[form.Get("code")]
	delete(n.codes, form.Get("code"))
	if time.Now().After(waiting.expires) || waiting.redirect != form.Get("redirect_uri") || waiting.challenge != oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) {
		return nil
	}
	begun := &chain{id: rand.Text(), who: waiting.who}
	n.chains[begun.id] = begun
	n.counts.SignIns++
	return n.issue(begun, begun.nextRefresh())
}

func (c *chain) nextRefresh() string {
	c.refresh = c.id + "." + rand.Text()
	return c.refresh
}

func (n *NetSuite) refresh(sent string) *tokenAnswer {
	n.mu.Lock()
	defer n.mu.Unlock()
	id, _, _ := strings.Cut(sent, ".")
	chain := n.chains[id]
	if chain == nil {
		return nil
	}
	var next string
	switch {
	case sent != chain.refresh:
		n.counts.Replays++
		chain.ended = true
	case n.options.ClientSecret == "":
		next = chain.nextRefresh()
	}
	if chain.ended {
		return nil
	}
	n.counts.Refreshes++
	return n.issue(chain, next)
}

type claims struct {
	Subject string `json:"sub"`
	Expires int64  `json:"exp"`
	ID      string `json:"jti"`
	Chain   string `json:"chain"`
	Round   int    `json:"round"`
}

func (n *NetSuite) issue(c *chain, refresh string) *tokenAnswer {
	lifetime := n.options.TokenLifetime
	// Rounded up, so that a token never ends sooner than its answer says.
	expires := time.Now().Add(lifetime).Unix() + 1
	payload, _ := json.Marshal(claims{Subject: c.who.subject(), Expires: expires, ID: rand.Text(), Chain: c.id, Round: n.round}) // strings and numbers always marshal
	signed := encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode(payload)
	return &tokenAnswer{Access: signed + "." + n.signature(signed), Refresh: refresh, Type: "Bearer", ExpiresIn: int(lifetime.Seconds())}
}

func (n *NetSuite) verify(access string) (claimed claims, ok bool) {
	parts := strings.Split(access, ".")
	if len(parts) != 3 || !hmac.Equal([]byte(parts[2]), []byte(n.signature(parts[0]+"."+parts[1]))) {
		return claims{}, false
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	ok = err == nil && json.Unmarshal(payload, &claimed) == nil
	return claimed, ok
}

func (n *NetSuite) signature(signed string) string {
	mac := hmac.New(sha256.New, n.signing)
	mac.Write([]byte(signed))
	return encode(mac.Sum(nil))
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

// register makes no record. Like NetSuite's, it names the public one that exists.
func (n *NetSuite) register(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Redirects []string `json:"redirect_uris"`
	}
	const longest = 1 << 16
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, longest), &asked)
	if err != nil || n.options.ClientSecret != "" || !slices.ContainsFunc(asked.Redirects, isRedirect) {
		reply(w, http.StatusBadRequest, refusal{"invalid_redirect_uri"})
		return
	}
	reply(w, http.StatusCreated, struct {
		ID     string `json:"client_id"`
		Method string `json:"token_endpoint_auth_method"`
	}{ClientID, "none"})
}
