package oauth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"nsx/internal/testkit/teamkit"
)

// publish serves a client's document, with further members after its id and redirects.
func (r *rig) publish(id, registered, members string) teamkit.Client {
	r.sites.HandleFunc(strings.TrimPrefix(id, "https://"), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "public, max-age=3600")
		fmt.Fprintf(w, `{"client_id":%q,"client_name":"App","redirect_uris":[%q]%s}`, id, registered, members)
	})
	return teamkit.Client{Team: r.Team, ID: id, Redirect: registered}
}

func TestTheKnownClientsConnectByTheirDocuments(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		const public = `,"token_endpoint_auth_method":"none"`
		for _, known := range []struct{ id, registered, asked, members string }{
			{
				"https://claude.ai/oauth/mcp-oauth-client-metadata", "https://claude.ai/api/mcp/auth_callback", "",
				public + `,"grant_types":["authorization_code","refresh_token","urn:ietf:params:oauth:grant-type:jwt-bearer"]`,
			},
			{"https://claude.ai/oauth/claude-code-client-metadata", "http://localhost/callback", "http://localhost:50123/callback", public},
			{"https://chatgpt.com/oauth/codex/client.json", "http://127.0.0.1/callback", "http://127.0.0.1:1/callback", ""},
			{
				"https://chatgpt.com/oauth/client.json", "https://chatgpt.com/connector_platform_oauth_redirect", "",
				`,"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["none","private_key_jwt"]`,
			},
		} {
			c := r.publish(known.id, known.registered, known.members)
			if known.asked != "" {
				c.Redirect = known.asked
			}
			if page := r.open(c.Begin().URL()); !strings.Contains(page.Body, "<dd>"+hostOf(known.id)+"</dd>") {
				r.Errorf("the page does not name the host of %s:\n%s", known.id, page.Body)
			}
			if !r.accepts(must(c.Refresh(r.connect(c).Refresh))(r).Access) {
				r.Errorf("the token of %s is refused", known.id)
			}
		}
	})
}

func TestADocumentIsCachedForAllReplicasAndNotNeededForARefresh(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.publish("https://app.invalid/client.json", "https://app.invalid/cb", "")
		r.connect(c)
		r.wait(50 * time.Minute)
		tokens := r.connect(c)
		if dialled := r.sites.takeDialled(); len(dialled) != 1 {
			r.Errorf("dialled %v", dialled)
		}
		r.wait(20 * time.Minute)
		r.sites.point("app.invalid", "10.0.0.1")
		page := r.open(c.Begin().URL())
		if page.Status != http.StatusBadRequest || !strings.Contains(page.Body, errUnreachable.Error()+".") {
			r.Errorf("a stale document gave %d:\n%s", page.Status, page.Body)
		}
		must(c.Refresh(tokens.Refresh))(r)
		if dialled := r.sites.takeDialled(); len(dialled) != 0 {
			r.Errorf("dialled %v", dialled)
		}
	})
}

func TestDocumentsCanBeTurnedOff(t *testing.T) {
	r := onOneDatabase(t)
	c := r.publish("https://app.invalid/client.json", "https://app.invalid/cb", "")
	tokens := r.connect(c)
	for _, replica := range r.replicas {
		replica.noDocuments = true
	}
	r.expect("a refresh", codeOf(c.Refresh(tokens.Refresh)), "invalid_client")
	if r.open(c.Begin().URL()).Status != http.StatusBadRequest || strings.Contains(r.open(r.URL+serverMetadataPath).Body, "client_id_metadata_document") {
		t.Error("documents are still taken, or still advertised")
	}
}

func TestABadDocumentIsRefused(t *testing.T) {
	r := onOneDatabase(t)
	const redirect = "https://app.invalid/cb"
	r.publish("https://app.invalid/good", redirect, "")
	r.publish("https://app.invalid/secret", redirect, `,"token_endpoint_auth_method":"client_secret_basic"`)
	r.publish("https://app.invalid/plain", "http://app.invalid/cb", "")
	r.publish("https://app.invalid/other", "https://app.invalid/elsewhere", "")
	r.publish("https://app.invalid/broken", redirect, ",")
	for id, want := range map[string]string{
		"https://app.invalid/good?copy": "not its own address", "https://app.invalid/secret": "must be none or", "https://app.invalid/plain": "plain http",
		"https://app.invalid/other": "has not registered", "https://app.invalid/broken": "not the JSON", "https://app.invalid/missing": "answered 404",
		"http://app.invalid/good": "must be https", "https://app.invalid/": "with a path", "https://a@app.invalid/good": "no user",
		"https://app.invalid/a/../good": "dots", "https://app.invalid/good#a": "fragment",
	} {
		page := r.open(teamkit.Client{Team: r.Team, ID: id, Redirect: redirect}.Begin().URL())
		if page.Status != http.StatusBadRequest || !strings.Contains(page.Body, want) {
			t.Errorf("%s gave %d, without %q", id, page.Status, want)
		}
	}
}

func TestAClientWithAKeyMustSignWithIt(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		newKey := func() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(r) }
		var published atomic.Pointer[ecdsa.PrivateKey]
		published.Store(newKey())
		r.sites.HandleFunc("app.invalid/keys", func(w http.ResponseWriter, _ *http.Request) {
			writeJSON(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: published.Load().Public(), KeyID: "k"}}})
		})
		c := r.publish("https://app.invalid/client.json", "https://app.invalid/cb", `,"token_endpoint_auth_method":"private_key_jwt","jwks_uri":"https://app.invalid/keys"`)
		signing := func(key *ecdsa.PrivateKey, audience string, life time.Duration) teamkit.Client {
			signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, nil))(r)
			claims := jwt.Claims{Issuer: c.ID, Subject: c.ID, Audience: []string{audience}, Expiry: jwt.NewNumericDate(time.Now().Add(life))}
			signed := c
			signed.Credentials = url.Values{
				"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
				"client_assertion":      {must(jwt.Signed(signer).Claims(claims).Serialize())(r)},
			}
			return signed
		}
		first := published.Load()
		tokens := r.connect(signing(first, r.URL+tokenPath, time.Hour))
		for what, impostor := range map[string]teamkit.Client{
			"no assertion": c, "another key": signing(newKey(), r.URL, time.Hour),
			"another audience": signing(first, "https://other.invalid", time.Hour), "an old assertion": signing(first, r.URL, -time.Hour),
		} {
			r.expect(what, codeOf(impostor.Refresh(tokens.Refresh)), "invalid_client")
		}
		published.Store(newKey())
		r.wait(2 * keysRetry)
		tokens = must(signing(published.Load(), r.URL, time.Hour).Refresh(tokens.Refresh))(r)
		r.expect("a withdrawn key", codeOf(signing(first, r.URL, time.Hour).Refresh(tokens.Refresh)), "invalid_client")
	})
}
