package pages_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"html"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"nsx/internal/apps"
	"nsx/internal/audit"
	"nsx/internal/demo/connector"
	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/owntools"
	"nsx/internal/guard"
	netsuite "nsx/internal/netsuite/app"
	"nsx/internal/ops"
	"nsx/internal/rawjson"
	"nsx/internal/run"
	"nsx/internal/store"
	"nsx/internal/team/pages"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
	"nsx/internal/testkit/storetest"
)

const (
	origin = "https://nsx.example"
	markup = `<script>"x"</script>`
)

func person(entity, role, name string) people.Person {
	return people.Person{ID: "123:" + entity, Account: "123", Entity: entity, Role: role, Name: name}
}

var (
	ann        = person("1", "3", "Ann "+markup+"\u202e")
	annAuditor = person("1", "9", ann.Name)
	bob        = person("2", "3", "Bob")
	cyd        = person("3", "3", "")
	dee        = people.Person{ID: "123:4", Account: "123", Entity: "4", Role: "9", ReadOnly: true}
	nobody     = people.Person{}
)

// sessions believes the cookie, which has a person's entity and role.
type sessions struct{}

func (sessions) Current(r *http.Request) (people.Session, error) {
	cookie, _ := r.Cookie("who")
	for _, known := range []people.Person{ann, annAuditor, bob, cyd, dee} {
		if cookie.Value == known.Entity+"-"+known.Role {
			return people.Session{SignIn: people.SignIn{Person: known}}, nil
		}
	}
	return people.Session{}, people.ErrSignedOut
}

func (sessions) Start(w http.ResponseWriter, r *http.Request, returnTo string) {
	http.Redirect(w, r, "https://netsuite.example/?then="+returnTo, http.StatusSeeOther)
}

func (sessions) SignOut(http.ResponseWriter, *http.Request) error { return nil }

// team is two replicas before the sample company: one takes the agents' calls, and the other serves the pages.
type team struct {
	t      *testing.T
	guard  *guard.Guard
	tools  owntools.Tools
	sample *connector.Connector
	pages  http.Handler
	// form stands for a client's form, if it is set.
	form func() guard.Answer
}

func eachTeam(t *testing.T, test func(*testing.T, *team)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		set, log := apps.NewSet(ops.All, netsuite.Declaration()), slog.New(slog.DiscardHandler)
		team := &team{t: t, guard: set.Guard(open()), sample: connector.New(connector.Options{})}
		t.Cleanup(func() { team.sample.Close() })
		team.tools = owntools.Tools{Operations: set.Operations, Guard: team.guard, PagesURL: origin}
		team.configure("")
		team.pages = pages.New(t.Context(), pages.Options{
			Site: web.New(&url.URL{Scheme: "https", Host: "nsx.example"}, log), Sessions: sessions{}, Guard: set.Guard(open()), Operations: set.Operations,
			Connector: "netsuite", ConnectURL: origin + "/mcp", Admins: []string{bob.Entity}, AuditWords: set.AuditWords(), Log: log,
		})
		test(t, team)
	})
}

func (m *team) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *team) configure(settings string) {
	m.t.Helper()
	m.check(m.guard.Store().WriteBlob(m.t.Context(), "config.toml", []byte("read_only = false\n"+settings)))
}

func (m *team) runner() *run.Runner {
	runner := m.sample.Runner(m.guard)
	runner.Approve = func(ctx context.Context, call guard.Call, asked guard.Decision) guard.Decision {
		return approval.Queue{Guard: m.guard}.Decide(ctx, call, asked, approval.Person{PagesURL: origin, Ask: func(approval.Question) guard.Answer {
			if m.form != nil {
				return m.form()
			}
			return guard.Answer{Outcome: approval.OnHold, Means: approval.ByCommand}
		}})
	}
	return runner
}

// call returns what a person's agent reads of a call.
func (m *team) call(who people.Person, tool string, arguments any) text {
	call := guard.Call{
		ID: rand.Text(), Connector: "netsuite", Tool: tool, Input: rawjson.Encode(arguments),
		Caller: who.ID, Role: who.Role, OwnRole: true, Person: guard.Person{ID: who.ID, Name: who.Name},
	}
	if !m.guard.IsOwnTool(tool) {
		transcript := m.runner().Run(m.t.Context(), call)
		if len(transcript.Outcomes) > 0 {
			return text{m.t, "sent: " + transcript.Outcomes[0].Result.Text()}
		}
		return text{m.t, strings.Join(transcript.Notes, "\n")}
	}
	result, err := m.tools.Call(m.t.Context(), call, m.runner())
	if err != nil {
		return text{m.t, err.Error()}
	}
	return text{m.t, fmt.Sprintf("%s\n%d attached", result.Text(), len(result.Media))}
}

type arguments = map[string]any

// create previews a new customer and then sends it, as an agent does.
func (m *team) create(who people.Person, name string) text {
	input := arguments{"recordType": "customer", "data": fmt.Sprintf(`{"externalId":"c-1","subsidiary":{"id":"1"},"companyName":%s}`, rawjson.Encode(name))}
	return m.write(who, "ns_createRecord", input)
}

func (m *team) write(who people.Person, tool string, input arguments) text {
	m.call(who, "nsx_preview", arguments{"tool": tool, "input": input})
	return m.call(who, tool, input)
}

func (m *team) approve(who people.Person, link string) {
	m.t.Helper()
	m.post(who, http.StatusSeeOther, link, m.formOf(who, link)+"approve")
}

func (m *team) expectWrites(want int) {
	m.t.Helper()
	if got := m.sample.Counts().Writes; got != want {
		m.t.Fatalf("%d writes reached the company, want %d", got, want)
	}
}

// answers lists the approval events of the log.
func (m *team) answers() text {
	var lines []string
	for entry, err := range audit.New(m.guard.Store()).Reader().Entries(m.t.Context(), audit.Filter{}) {
		m.check(err)
		if entry.Kind == audit.Approval {
			lines = append(lines, fmt.Sprintf("%s on %s by %s for %s", entry.Outcome, entry.Message, entry.By, entry.Scope.Caller))
		}
	}
	return text{m.t, strings.Join(lines, "\n")}
}

type text struct {
	t    *testing.T
	Text string
}

func (x text) has(phrases ...string) text {
	x.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(x.Text, phrase) {
			x.t.Fatalf("no %q in:\n%s", phrase, x.Text)
		}
	}
	return x
}

func (x text) lacks(phrases ...string) text {
	x.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(x.Text, phrase) {
			x.t.Fatalf("%q in:\n%s", phrase, x.Text)
		}
	}
	return x
}

func (x text) find(pattern string) string {
	x.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(x.Text)
	if match == nil {
		x.t.Fatalf("no %s in:\n%s", pattern, x.Text)
	}
	return match[len(match)-1]
}

// link returns the path of the link that an agent was given.
func (x text) link() string { return x.find(origin + `(/\S+)`) }

// page is an answer to a browser. Its text is what a person reads.
type page struct {
	text
	source text
	header http.Header
}

func (p page) has(phrases ...string) page {
	p.t.Helper()
	p.text.has(phrases...)
	return p
}

func (p page) lacks(phrases ...string) page {
	p.t.Helper()
	p.text.lacks(phrases...)
	return p
}

func (m *team) send(who people.Person, status int, request *http.Request) page {
	m.t.Helper()
	request.Header.Set("Cookie", fmt.Sprintf("__Host-nsx-form=token; who=%s-%s", who.Entity, who.Role))
	response := httptest.NewRecorder()
	m.pages.ServeHTTP(response, request)
	source := regexp.MustCompile(`(?s)<style>.*</style>`).ReplaceAllString(response.Body.String(), "")
	words := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(source, ""))
	if response.Code != status {
		m.t.Fatalf("%s %s: status %d, want %d:\n%s", request.Method, request.URL, response.Code, status, words)
	}
	got := page{text{m.t, words}, text{m.t, source}, response.Header()}
	if status != http.StatusSeeOther {
		text{m.t, got.header.Get("Content-Security-Policy")}.has("default-src 'none'", "frame-ancestors 'none'")
	}
	if got.header.Get("Content-Disposition") == "" {
		got.source.lacks("<script", "\u202e", " style=")
	}
	return got
}

func (m *team) get(who people.Person, status int, path string) page {
	m.t.Helper()
	return m.send(who, status, httptest.NewRequest(http.MethodGet, path, nil))
}

func (m *team) post(who people.Person, status int, path, form string) page {
	m.t.Helper()
	request := httptest.NewRequest(http.MethodPost, path, strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return m.send(who, status, request)
}

// formOf returns the fields of a write's page as one person sees it, less the answer.
func (m *team) formOf(who people.Person, path string) string {
	m.t.Helper()
	return "csrf=token&shown=" + m.get(who, http.StatusOK, path).source.find(`name="shown" value="(\w+)"`) + "&answer="
}

func (m *team) upload(who people.Person, status int, name, content string, fields ...string) page {
	m.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, field := range append(fields, "csrf=token") {
		key, value, _ := strings.Cut(field, "=")
		m.check(form.WriteField(key, value))
	}
	file, err := form.CreateFormFile("file", name)
	m.check(err)
	_, err = io.WriteString(file, content)
	m.check(err)
	m.check(form.Close())
	request := httptest.NewRequest(http.MethodPost, "/upload", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return m.send(who, status, request)
}
