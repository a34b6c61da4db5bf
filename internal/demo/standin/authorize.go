package standin

import (
	"crypto/rand"
	"html/template"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

// code is an authorization code that waits to be exchanged.
type code struct {
	who                 choice
	challenge, redirect string
	expires             time.Time
}

// The page's links lead back to it, with one of these.
const (
	asParameter      = "as"
	declineParameter = "decline"
)

// Choose returns the link, on the sign-in page at an address, that signs a person in under a role.
func Choose(page string, entity, role int) string {
	return page + "&" + asParameter + "=" + url.QueryEscape(subject(entity, role))
}

// Decline returns the link, on the sign-in page at an address, that refuses.
func Decline(page string) string { return page + "&" + declineParameter + "=yes" }

func (n *NetSuite) authorize(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Query()
	if fault := faultIn(asked); fault != "" {
		http.Error(w, "NetSuite would refuse this request: "+fault+".", http.StatusBadRequest)
		return
	}
	answer := url.Values{"state": {asked.Get("state")}}
	chosen := slices.IndexFunc(n.choices, func(c choice) bool { return c.subject() == asked.Get(asParameter) })
	switch {
	case asked.Has(declineParameter):
		answer.Set("error", "access_denied")
	case chosen >= 0:
		who := n.choices[chosen]
		answer.Set("code", n.newCode(code{who: who, challenge: asked.Get("code_challenge"), redirect: asked.Get("redirect_uri")}))
		answer.Set("role", strconv.Itoa(who.Role.ID))
		answer.Set("entity", strconv.Itoa(who.Entity))
		answer.Set("company", n.sample.AccountID())
	case asked.Has(asParameter):
		http.Error(w, "No sample person has that role.", http.StatusBadRequest)
		return
	default:
		n.showChoices(w, r)
		return
	}
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func faultIn(asked url.Values) string {
	const shortestState, longestState = 22, 1024
	switch state := len(asked.Get("state")); {
	case asked.Get("client_id") != ClientID:
		return "the client id of the sample's integration record is " + ClientID
	case !isRedirect(asked.Get("redirect_uri")):
		return "redirect_uri must be https, or on this machine, and have no query"
	case asked.Get("response_type") != "code":
		return "response_type must be code"
	case asked.Get("scope") != "mcp":
		return "scope must be mcp alone"
	case asked.Get("code_challenge_method") != "S256" || asked.Get("code_challenge") == "":
		return "it needs PKCE with S256"
	case state < shortestState || state > longestState:
		return "state must have 22 to 1024 characters"
	case asked.Get("prompt") == "none":
		return "prompt=none is not allowed"
	}
	return ""
}

// isRedirect stands for the record's redirect URI, which the sample cannot know beforehand.
func isRedirect(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.RawQuery != "" || parsed.Fragment != "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name is no loopback address
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (ip.IsLoopback() || parsed.Hostname() == "localhost")
}

func (n *NetSuite) newCode(waiting code) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.codes, func(_ string, c code) bool { return time.Now().After(c.expires) })
	text := rand.Text()
	waiting.expires = time.Now().Add(10 * time.Minute)
	n.codes[text] = waiting
	return text
}

func (n *NetSuite) showChoices(w http.ResponseWriter, r *http.Request) {
	type link struct {
		choice
		Address string
	}
	page := r.URL.RequestURI()
	shown := struct {
		Account, Decline string
		Links            []link
	}{Account: n.sample.AccountID(), Decline: Decline(page)}
	for _, c := range n.choices {
		shown.Links = append(shown.Links, link{c, Choose(page, c.Entity, c.Role.ID)})
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	_ = choicesPage().Execute(w, shown) // the browser has gone
}

var choicesPage = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in to the sample company</title>
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 36rem; margin: 2rem auto; padding: 0 1rem }
ul { list-style: none; padding: 0 }
li { border-top: 1px solid #8886; padding: .6rem 0 }
li a { display: block; font-weight: 600; padding: .2rem 0 }
</style>
<main>
<h1>Sign in to the sample company</h1>
<p>This is not NetSuite. It is nsx's stand-in for the sign-in of account {{.Account}}. These people are invented, and have no passwords.</p>
<ul>
{{range .Links}}<li><a href="{{.Address}}">{{.Name}} as {{.Role.Name}}</a>{{.About}}</li>
{{end}}</ul>
<p><a href="{{.Decline}}">Cancel</a></p>
</main>
</html>
`))
})
