package oauth

import (
	"crypto/rand"
	_ "embed" // for the page
	"errors"
	"net/http"
	"net/url"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"nsx/internal/store"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
)

// NetSuite knows only the gateway, and may sign a person in without a question.
// So the gateway asks about each client, every time, before it sends anybody there.

//go:embed consent.html
var consentSource string

var consentPage = web.Template{Source: consentSource}

type consentView struct {
	Name string
	// Publisher is the host of the client's document, if it has one.
	Publisher string
	// Host is that of the redirect.
	Host       string
	Local      bool
	SignInHost string
}

// browserCookie ties a request to the browser that brought it.
const browserCookie = "nsx-connect"

// withRequest runs a step of a request that this browser brought.
func (s *Server) withRequest(step func(http.ResponseWriter, *http.Request, request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		asked, err := s.loadRequest(r.Context(), r.URL.Query().Get("request"), s.cookies.Get(r, browserCookie))
		if err == nil {
			err = step(w, r, asked)
		}
		switch {
		case errors.Is(err, errNotFound):
			s.site.Error(w, r, http.StatusBadRequest, "This request is no longer open",
				"It was answered already, is over half an hour old, or began in another browser.\nConnect again from the app. The browser must allow cookies for this site.")
		case err != nil:
			s.site.Fail(w, r, err)
		}
	}
}

func (s *Server) askConsent(w http.ResponseWriter, r *http.Request, asked request) error {
	redirect, err := url.Parse(asked.Redirect)
	if err != nil {
		return err
	}
	view := consentView{Name: asked.ClientName, Host: redirect.Host, Local: isLoopback(redirect), SignInHost: hostOf(s.people.SignInOrigin())}
	if isDocumentID(asked.Client) {
		view.Publisher = hostOf(asked.Client)
	}
	s.site.Render(w, r, web.Page{
		Title: "Connect an app to NetSuite?", Content: &consentPage, Data: view, Redirects: []string{s.people.SignInOrigin(), asked.Redirect},
	})
	return nil
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}

func (s *Server) takeConsent(w http.ResponseWriter, r *http.Request, asked request) error {
	if r.PostFormValue("decision") != "allow" {
		return s.deny(w, r, asked)
	}
	earlier, err := s.people.Current(r)
	if err != nil && !errors.Is(err, people.ErrSignedOut) {
		return err
	}
	asked.consent = store.Digest(earlier.Fingerprint)
	if err := s.recordConsent(r.Context(), asked); err != nil {
		return err
	}
	s.people.Start(w, r, continuePath+"?request="+asked.id)
	return nil
}

// finish gives the client its code, once the browser has consented and has then come back from NetSuite.
func (s *Server) finish(w http.ResponseWriter, r *http.Request, asked request) error {
	session, err := s.people.Current(r)
	signedOut := errors.Is(err, people.ErrSignedOut)
	if err != nil && !signedOut {
		return err
	}
	if signedOut || asked.consent == "" || asked.consent == store.Digest(session.Fingerprint) {
		http.Redirect(w, r, consentPath+"?request="+asked.id, http.StatusSeeOther)
		return nil
	}
	if err := s.closeRequest(r.Context(), asked, true); err != nil {
		return err
	}
	text, err := s.issueCode(r.Context(), grant{
		ID: rand.Text(), Client: asked.Client, Person: session.Person.ID, SignIn: session.ID,
		Resource: s.resource, Redirect: asked.Redirect, Challenge: asked.Challenge,
	})
	if err != nil {
		return err
	}
	s.log.Info("a person connected a client", "caller", session.Person.ID, "role", session.Person.Role,
		"client", asked.Client, "client_name", asked.ClientName, "redirect_host", hostOf(asked.Redirect))
	return s.answerClient(w, r, asked, &op.CodeResponseType{Code: text, State: asked.State})
}

func (s *Server) deny(w http.ResponseWriter, r *http.Request, asked request) error {
	if err := s.closeRequest(r.Context(), asked, false); err != nil {
		return err
	}
	denial := oidc.ErrAccessDenied()
	denial.State = asked.State
	return s.answerClient(w, r, asked, denial)
}

// Declined tells a client that its person said no at NetSuite. It does nothing,
// and returns false, if that sign-in was not for a client that still waits.
func (s *Server) Declined(w http.ResponseWriter, r *http.Request, declined *people.DeclinedError) bool {
	returnTo, err := url.Parse(declined.ReturnTo)
	if err != nil || returnTo.Path != continuePath {
		return false
	}
	asked, err := s.loadRequest(r.Context(), returnTo.Query().Get("request"), s.cookies.Get(r, browserCookie))
	return err == nil && s.deny(w, r, asked) == nil
}

func (s *Server) answerClient(w http.ResponseWriter, r *http.Request, asked request, answer any) error {
	address, err := op.AuthResponseURLWithIssuer(asked.Redirect, oidc.ResponseTypeCode, oidc.ResponseModeQuery, answer, oidc.NewEncoder(), s.issuer)
	if err == nil {
		http.Redirect(w, r, address, http.StatusSeeOther)
	}
	return err
}
