// Package pages is what a signed-in person sees of a team's gateway in a browser:
// waiting writes, workbooks, uploads and the audit report. It keeps nothing in
// memory between requests, so any replica answers.
package pages

import (
	"cmp"
	"context"
	_ "embed" // for the home page
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"nsx/internal/audit/report"
	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/downloads"
	"nsx/internal/gateway/owntools"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
)

// Sessions tells who is at a browser. It is [people.People].
type Sessions interface {
	Current(*http.Request) (people.Session, error)
	Start(w http.ResponseWriter, r *http.Request, returnTo string)
	SignOut(http.ResponseWriter, *http.Request) error
}

// Options say which gateway the pages belong to.
type Options struct {
	Site       *web.Site
	Sessions   Sessions
	Guard      *guard.Guard
	Operations op.Set
	// Connector is the gateway's name, and ConnectURL what people give their clients.
	Connector, ConnectURL string
	// Admins may read the audit report. Each is a word for [people.Person.Is].
	Admins []string
	// AuditWords are the apps' words for their writes in that report.
	AuditWords []report.Words
	Log        *slog.Logger
}

type pages struct {
	Options
	queue approval.Queue
	files downloads.Store
	// imports and reports limit the work that holds a whole table, or reads much of the log.
	imports, reports chan struct{}
}

// New returns the handler of every page. Until ctx ends, it also deletes the files that expire.
func New(ctx context.Context, options Options) http.Handler {
	p := &pages{
		Options: options, queue: approval.Queue{Guard: options.Guard}, files: downloads.Store{Guard: options.Guard},
		imports: make(chan struct{}, 2), reports: make(chan struct{}, 1),
	}
	go p.sweep(ctx)

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", p.Site.Protect(http.HandlerFunc(p.home)))
	mux.HandleFunc("GET /sign-in", func(w http.ResponseWriter, r *http.Request) {
		p.Sessions.Start(w, r, cmp.Or(r.URL.Query().Get("then"), "/"))
	})
	mux.Handle("POST /sign-out", p.Site.Protect(http.HandlerFunc(p.signOut)))
	mux.Handle("GET /writes", p.signedIn(0, p.listWrites))
	mux.Handle("GET /writes/{id}", p.signedIn(0, p.showWrite))
	mux.Handle("POST /writes/{id}", p.signedIn(0, p.answerWrite))
	mux.Handle("GET /files", p.signedIn(0, p.listFiles))
	mux.Handle("GET /files/{id}", p.signedIn(0, p.showFile))
	mux.Handle("GET /files/{id}/content", p.signedIn(0, p.sendFile))
	mux.Handle("GET "+owntools.UploadPath, p.signedIn(0, p.showUpload))
	mux.Handle("POST "+owntools.UploadPath, p.signedIn(MaxUploadBytes, p.takeUpload))
	mux.Handle("GET /audit", p.signedIn(0, p.showAudit))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		p.Site.Error(w, r, http.StatusNotFound, "There is no such page", "Check that the whole link was copied.")
	})
	return mux
}

// visit is one request of a signed-in person.
type visit struct {
	w      http.ResponseWriter
	r      *http.Request
	ctx    context.Context
	person people.Person
}

// signedIn finds the person before it reads a form. An error of the handler's is a fault of the gateway.
func (p *pages) signedIn(fileLimit int64, handle func(visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session, err := p.Sessions.Current(r)
		switch isSignedOut := errors.Is(err, people.ErrSignedOut); {
		case isSignedOut && r.Method == http.MethodPost:
			p.Site.Error(w, r, http.StatusForbidden, "You are signed out", "Nothing was changed. Go back and load the page again, to sign in.")
		case isSignedOut:
			p.Sessions.Start(w, r, r.URL.RequestURI())
		case err != nil:
			p.Site.Fail(w, r, err)
		default:
			p.Site.ProtectUpload(fileLimit, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if err := handle(visit{w: w, r: r, ctx: r.Context(), person: session.Person}); err != nil {
					p.Site.Fail(w, r, err)
				}
			})).ServeHTTP(w, r)
		}
	})
}

// show sends a page with the person's menu.
func (p *pages) show(v visit, page web.Page) {
	page.Person = cmp.Or(v.person.Name, v.person.ID) + " · " + roleOf(v.person)
	page.Menu = []web.Link{{Label: "Home", Path: "/"}, {Label: "Writes", Path: "/writes"}, {Label: "Workbooks", Path: "/files"}, {Label: "Upload", Path: owntools.UploadPath}}
	if p.isAdmin(v.person) {
		page.Menu = append(page.Menu, web.Link{Label: "Audit", Path: "/audit"})
	}
	for at, link := range page.Menu {
		page.Menu[at].Current = v.r.URL.Path == link.Path || strings.HasPrefix(v.r.URL.Path, link.Path+"/")
	}
	p.Site.Render(v.w, v.r, page)
}

func roleOf(person people.Person) string { return people.RoleLabel(person.Role, person.RoleName) }

func (p *pages) isAdmin(person people.Person) bool { return slices.ContainsFunc(p.Admins, person.Is) }

// callOf is the person as their own client's calls have them.
func (p *pages) callOf(person people.Person) guard.Call {
	return guard.Call{Connector: p.Connector, Caller: person.ID, Role: person.Role, OwnRole: true, Person: guard.Person{ID: person.ID, Name: person.Name}}
}

// takeTurn waits a while for one of the turns. Without one, it has answered the browser.
func (p *pages) takeTurn(v visit, turns chan struct{}) (done func(), ok bool) {
	const patience = 20 * time.Second
	select {
	case turns <- struct{}{}:
		return func() { <-turns }, true
	case <-v.ctx.Done():
	case <-time.After(patience):
	}
	p.show(v, web.Notice(http.StatusServiceUnavailable, "The gateway is busy", "Nothing was changed. Try again in a minute."))
	return nil, false
}

var (
	//go:embed home.html
	homeSource string
	homePage   = web.Template{Source: homeSource}
)

type homeView struct {
	Person     *people.Person
	Role       string
	Waiting    int
	IsAdmin    bool
	ConnectURL string
}

// home does not start a sign-in by itself, which would undo a sign-out.
func (p *pages) home(w http.ResponseWriter, r *http.Request) {
	session, err := p.Sessions.Current(r)
	if errors.Is(err, people.ErrSignedOut) {
		p.Site.Render(w, r, web.Page{Title: "You are not signed in", Content: &homePage, Data: homeView{ConnectURL: p.ConnectURL}})
		return
	}
	v := visit{w: w, r: r, ctx: r.Context(), person: session.Person}
	var writes writesView
	if err == nil {
		writes, err = p.writesOf(v)
	}
	if err != nil {
		p.Site.Fail(w, r, err)
		return
	}
	view := homeView{Person: &v.person, Role: roleOf(v.person), IsAdmin: p.isAdmin(v.person), ConnectURL: p.ConnectURL}
	for _, write := range slices.Concat(writes.Own, writes.Others) {
		if write.IsOpen() && write.MayApprove {
			view.Waiting++
		}
	}
	p.show(v, web.Page{Title: "You are signed in", Content: &homePage, Data: view})
}

func (p *pages) signOut(w http.ResponseWriter, r *http.Request) {
	if err := p.Sessions.SignOut(w, r); err != nil {
		p.Site.Fail(w, r, err)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
