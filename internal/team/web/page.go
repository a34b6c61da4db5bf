package web

import (
	"bytes"
	"cmp"
	_ "embed" // for the layout
	"fmt"
	"html/template"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"nsx/internal/table"
)

//go:embed layout.html
var layoutSource string

// Template is the content of a page, below its heading. It is parsed at its first use.
//
// Its dot has the fields of the [Page], so its own values are under .Data. A
// form must hold {{template "token" $}}. Text from outside goes through `text`,
// which spells out control, bidi and invisible characters; a message of nsx's
// that quotes such text goes through `quoting`.
type Template struct {
	Source string

	once   sync.Once
	parsed *template.Template
	err    error
}

func (t *Template) parse() (*template.Template, error) {
	t.once.Do(func() {
		t.parsed, t.err = template.New("layout").Funcs(template.FuncMap{
			"style":   func() template.CSS { return template.CSS(style()) },
			"text":    func(value any) string { return table.Line(fmt.Sprintf("%s", value), 0) },
			"quoting": quoting,
			"count":   table.Count,
			"size":    func(bytes int64) string { return humanize.IBytes(uint64(bytes)) },
			"moment":  func(moment time.Time) string { return moment.UTC().Format("2 Jan 2006 15:04 UTC") },
		}).Parse(layoutSource)
		if t.err == nil {
			_, t.err = t.parsed.New("content").Parse(t.Source)
		}
	})
	return t.parsed, t.err
}

var quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// quoting isolates each quoted text, since one in Arabic or Hebrew would otherwise change places with the figures beside it.
func quoting(message string) template.HTML {
	var html strings.Builder
	plain := func(text string) string { return template.HTMLEscapeString(table.Line(text, 0)) }
	end := 0
	for _, span := range quoted().FindAllStringIndex(message, -1) {
		fmt.Fprintf(&html, `%s"<bdi>%s</bdi>"`, plain(message[end:span[0]]), plain(message[span[0]+1:span[1]-1]))
		end = span[1]
	}
	return template.HTML(html.String() + plain(message[end:]))
}

// Page is one answer to a browser.
type Page struct {
	// Status is 200 if it is left out.
	Status  int
	Title   string
	Content *Template
	Data    any
	// Person names who is signed in, and Menu leads to their pages. Both may be left out.
	Person string
	Menu   []Link
	// Redirects are the addresses on other sites to which a form of this page may lead, directly or in the end.
	// Any https address is then allowed too.
	Redirects []string
}

// Link is an entry of the menu.
type Link struct {
	Label, Path string
	Current     bool
}

// Render sends a page with its headers. Nothing is sent until all of it is made.
func (s *Site) Render(w http.ResponseWriter, r *http.Request, page Page) {
	view := struct {
		Page
		TokenField, Token string
	}{page, TokenField, s.cookies.Mark(w, r, tokenCookie)}
	var html bytes.Buffer
	parsed, err := page.Content.parse()
	if err == nil {
		err = parsed.Execute(&html, view)
	}
	setHeaders(w.Header(), page.Redirects)
	if err != nil {
		s.log.ErrorContext(r.Context(), "a page could not be made", "route", r.Pattern, "error", err)
		http.Error(w, "This page could not be made. The gateway's log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(page.Status, http.StatusOK))
	_, _ = w.Write(html.Bytes()) // the browser has gone
}

var notice = Template{Source: `{{range .Data}}<p>{{text .}}</p>{{end}}`}

// Notice returns a page that only says something. Each line of the message is a paragraph.
func Notice(status int, title, message string) Page {
	return Page{Status: status, Title: title, Content: &notice, Data: strings.Split(message, "\n")}
}

// Error sends a page that says what happened, and then the next step.
func (s *Site) Error(w http.ResponseWriter, r *http.Request, status int, title, message string) {
	s.Render(w, r, Notice(status, title, message))
}

// Fail logs a fault of the gateway's, such as a database that is down, and tells the browser no details.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, err error) {
	s.log.ErrorContext(r.Context(), "a page failed", "route", r.Pattern, "error", err)
	s.Error(w, r, http.StatusServiceUnavailable, "The gateway cannot do this now", "Try again in a minute. If this lasts, tell your admin: the gateway's log says why.")
}
