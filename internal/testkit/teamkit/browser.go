// Package teamkit plays the people and the clients of a team's gateway over
// plain HTTP. It returns errors, so that a test can expect them or try again.
package teamkit

import (
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"nsx/internal/demo/standin"
)

const patience = time.Minute

// Team is a gateway under test.
type Team struct {
	// URL is its public URL, and NetSuite any address of the stand-in behind it.
	URL, NetSuite string
}

// Browser keeps one person's cookies. It follows redirects only to the gateway and the stand-in.
type Browser struct{ *http.Client }

// Browser returns one with no cookies.
func (t Team) Browser() Browser {
	jar, _ := cookiejar.New(nil) // it never fails
	isOwn := func(address *url.URL) bool {
		origin := address.Scheme + "://" + address.Host + "/"
		return slices.ContainsFunc([]string{t.URL, t.NetSuite}, func(own string) bool { return strings.HasPrefix(own+"/", origin) })
	}
	return Browser{&http.Client{Jar: jar, Timeout: patience, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > 10 || !isOwn(next.URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}}}
}

// Page is where a browser came to rest.
type Page struct {
	URL    string
	Status int
	Header http.Header
	Body   string
}

func readPage(response *http.Response, err error) (Page, error) {
	if err != nil {
		return Page{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Page{response.Request.URL.String(), response.StatusCode, response.Header, string(body)}, err
}

// Answer returns the parameters of the redirect that the browser did not follow.
func (p Page) Answer() (url.Values, error) {
	location, err := url.Parse(p.Header.Get("Location"))
	if err != nil || location.RawQuery == "" {
		return nil, p.unexpected()
	}
	return location.Query(), nil
}

func (p Page) unexpected() error {
	_, content, _ := strings.Cut(p.Body, "</style>")
	if content == "" {
		content = p.Body
	}
	return fmt.Errorf("%s answered %d %s: %s", p.URL, p.Status, p.Header.Get("Location"), content)
}

// Open loads a page.
func (b Browser) Open(address string) (Page, error) { return readPage(b.Get(address)) }

// Submit posts a page's hidden fields, and these, to its own address.
func (b Browser) Submit(page Page, fields url.Values) (Page, error) {
	if page.Status != http.StatusOK {
		return page, page.unexpected()
	}
	form := url.Values{}
	for _, field := range regexp.MustCompile(`type="hidden" name="([^"]*)" value="([^"]*)"`).FindAllStringSubmatch(page.Body, -1) {
		form.Set(html.UnescapeString(field[1]), html.UnescapeString(field[2]))
	}
	maps.Copy(form, fields)
	return readPage(b.PostForm(page.URL, form))
}

// SignIn picks a person and a role on the stand-in's page.
func (b Browser) SignIn(page Page, entity, role int) (Page, error) {
	if page.Status != http.StatusOK || !strings.Contains(page.URL, standin.PagePath) {
		return page, page.unexpected()
	}
	return b.Open(standin.Choose(page.URL, entity, role))
}

// Consent takes a client's request through consent and sign-in, and returns what the client is told.
func (b Browser) Consent(address string, entity, role int) (url.Values, error) {
	page, err := b.Open(address)
	if err == nil {
		page, err = b.Submit(page, url.Values{"decision": {"allow"}})
	}
	if err == nil {
		page, err = b.SignIn(page, entity, role)
	}
	if err != nil {
		return nil, err
	}
	return page.Answer()
}
