package web

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"nsx/internal/testkit/browser"
)

var form = Template{Source: `<p>{{text .Data}}</p><form method="post">{{template "token" $}}<button>Go</button></form>`}

func TestOnlyThisBrowsersFormPasses(t *testing.T) {
	site := New(&url.URL{Scheme: "https", Host: "nsx.example"}, slog.New(slog.DiscardHandler))
	handler := site.Protect(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
	for _, test := range []struct {
		name, cookie, body, header, value string
		want                              int
	}{
		{"its own form", "T", "csrf=T", "Sec-Fetch-Site", "same-origin", http.StatusNoContent},
		{"an older browser behind a proxy", "T", "csrf=T", "Origin", "https://nsx.example", http.StatusNoContent},
		{"no token", "T", "", "Sec-Fetch-Site", "same-origin", http.StatusForbidden},
		{"another token", "T", "csrf=U", "Sec-Fetch-Site", "same-origin", http.StatusForbidden},
		{"no cookie", "", "csrf=", "Sec-Fetch-Site", "same-origin", http.StatusForbidden},
		{"a neighbouring host", "T", "csrf=T", "Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"another origin", "T", "csrf=T", "Origin", "https://other.example", http.StatusForbidden},
		{"too large", "T", "csrf=T&a=" + strings.Repeat("a", formLimit), "Sec-Fetch-Site", "same-origin", http.StatusBadRequest},
	} {
		request := httptest.NewRequest(http.MethodPost, "http://replica:8800/?csrf=T", strings.NewReader(test.body))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Cookie", "__Host-nsx-form="+test.cookie)
		request.Header.Set(test.header, test.value)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if response.Code != test.want {
			t.Errorf("%s: status %d, want %d", test.name, response.Code, test.want)
		}
		if policy := response.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") || response.Header().Get("Cache-Control") != "no-store" {
			t.Errorf("%s: headers %v", test.name, response.Header())
		}
	}
}

func TestARedirectCannotAddToThePolicy(t *testing.T) {
	got := formAction([]string{"http://127.0.0.1:8/cb?a;b", "cursor://app/cb", "https://claude.ai/cb", "http://a;script-src/", "; script-src *"})
	if want := "'self' https: http://127.0.0.1:8 cursor: http:"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFormInABrowserLeadsToAnotherSite(t *testing.T) {
	const markup = `</title><script>document.title="ran"</script>` + "\u202e"
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "arrived from %q", r.Referer()) }))
	defer other.Close()
	site := New(&url.URL{Scheme: "http", Host: "127.0.0.1"}, slog.New(slog.DiscardHandler))
	server := httptest.NewServer(site.Protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, other.URL, http.StatusSeeOther)
			return
		}
		site.Render(w, r, Page{Title: markup, Content: &form, Data: markup, Redirects: []string{other.URL}})
	})))
	defer server.Close()

	tab := browser.Start(t)
	tab.Open(server.URL)
	tab.Expect(`</title><script>document.title="ran"</script>\u202e`)
	if colour := tab.Evaluate(`getComputedStyle(document.body).color`); colour != "rgb(28, 37, 48)" {
		t.Errorf("the policy blocked the stylesheet: the text is %s", colour)
	}
	tab.Click("Go")
	tab.Expect(`arrived from ""`)
}
