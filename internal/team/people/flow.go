package people

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/oauth2"

	"nsx/internal/signin"
	"nsx/internal/store"
	"nsx/internal/table"
)

// CallbackPath is where [People.Callback] must be served. NetSuite matches it exactly.
const CallbackPath = "/oauth/callback"

const (
	attemptLasts    = 10 * time.Minute
	longestReturnTo = 4096
)

// Start sends a browser to NetSuite's sign-in page. It comes back to returnTo,
// a path on the gateway, with a session. Start answers the request in every case.
func (p *People) Start(w http.ResponseWriter, r *http.Request, returnTo string) {
	keepPrivate(w)
	if !isLocalPath(returnTo) {
		p.options.ShowError(w, r, http.StatusBadRequest, errors.New("a sign-in can return only to a page of this gateway; open the page that you want, and sign in from there"))
		return
	}
	ctx := r.Context()
	p.sweepWhenDue(ctx)
	record, err := p.record(ctx)
	if err != nil {
		p.fail(w, r, http.StatusBadGateway, "the gateway cannot find its integration record in NetSuite; tell its admin, whose log has the reason", err)
		return
	}

	// One cookie serves every tab, so that a second sign-in does not spoil the first.
	browser := cmp.Or(p.cookies.Get(r, browserCookie), rand.Text())
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	// Anyone can begin a sign-in, so attempts never take the lock, for which renewals would then wait.
	db, err := p.store.Open(ctx, schema)
	if err == nil {
		_, err = db.ExecContext(ctx, `INSERT INTO sign_in_attempts (state_hash, browser_hash, verifier, return_to, expires_at) VALUES (?, ?, ?, ?, ?)`,
			store.Digest(state), store.Digest(browser), verifier, returnTo, now().Add(attemptLasts).UnixMilli())
	}
	if err != nil {
		p.fail(w, r, http.StatusServiceUnavailable, noDatabase, err)
		return
	}
	p.cookies.Set(w, browserCookie, browser, attemptLasts)
	http.Redirect(w, r, record.Page(state, verifier), http.StatusSeeOther)
}

// isLocalPath refuses what a browser would take for another site, as it does //host and /\host.
func isLocalPath(path string) bool {
	parsed, err := url.Parse(path)
	return err == nil && len(path) <= longestReturnTo && utf8.ValidString(path) && strings.HasPrefix(path, "/") &&
		!strings.HasPrefix(path, "//") && !strings.Contains(parsed.Path, `\`) && !strings.ContainsFunc(path, func(r rune) bool { return r < ' ' })
}

const noDatabase = "the gateway cannot reach its database; try again in a moment"

// DeclinedError is what [Options.ShowError] gets when the person, or NetSuite, said no on NetSuite's page.
type DeclinedError struct {
	// ReturnTo is the path that the sign-in was started with, and Code is NetSuite's word.
	ReturnTo, Code string
}

func (e *DeclinedError) Error() string {
	return fmt.Sprintf("NetSuite did not sign you in (%s); start again, and allow access", table.Quote(e.Code, 40))
}

// Callback takes a browser back from NetSuite, saves the person's tokens and opens a session.
func (p *People) Callback(w http.ResponseWriter, r *http.Request) {
	keepPrivate(w)
	if r.Method != http.MethodGet {
		w.Header().Set("Allow", http.MethodGet)
		p.options.ShowError(w, r, http.StatusMethodNotAllowed, errors.New("this address only takes a browser back from NetSuite"))
		return
	}
	ctx, answer := r.Context(), r.URL.Query()
	verifier, returnTo, err := p.takeAttempt(ctx, answer.Get("state"), p.cookies.Get(r, browserCookie))
	switch {
	case isMissing(err):
		p.options.ShowError(w, r, http.StatusBadRequest, errors.New("this sign-in was used already, is over 10 minutes old, or began in another browser; start again from your client or page"))
		return
	case err != nil:
		p.fail(w, r, http.StatusServiceUnavailable, noDatabase, err)
		return
	case answer.Get("code") == "":
		p.options.ShowError(w, r, http.StatusForbidden, &DeclinedError{ReturnTo: returnTo, Code: answer.Get("error")})
		return
	}

	record, err := p.record(ctx)
	var tokens signin.Tokens
	if err == nil {
		tokens, err = record.Exchange(ctx, answer.Get("code"), verifier)
	}
	if err != nil {
		p.fail(w, r, http.StatusBadGateway, "NetSuite gave the gateway no token; start again, and if it lasts, tell the gateway's admin, whose log has the reason", err)
		return
	}
	who, err := p.identify(ctx, tokens)
	switch {
	case errors.Is(err, signin.ErrUnavailable):
		p.fail(w, r, http.StatusBadGateway, "NetSuite signed you in, but its AI Connector is busy or out of reach, so nothing was saved; start again in a moment", err)
		return
	case errors.Is(err, errNoTools):
		p.fail(w, r, http.StatusForbidden, "NetSuite signed you in, but its AI Connector offers this role no tools, so nothing was saved; start again with another role. "+
			"It must not be Administrator, and needs the permissions MCP Server Connection, OAuth 2.0 Access Tokens and REST Web Services", err)
		return
	case err != nil:
		p.fail(w, r, http.StatusBadGateway, "NetSuite did not say who you are, so nothing was saved; tell the gateway's admin, whose log has the reason", err)
		return
	}

	signIn, err := p.save(ctx, who, record.ClientID, tokens)
	if err == nil {
		// No session is opened that the log does not know of.
		err = p.audit(ctx, outcomeSignedIn, "", signIn)
	}
	if err == nil {
		err = p.openSession(w, r, signIn.ID)
	}
	if err != nil {
		p.fail(w, r, http.StatusServiceUnavailable, noDatabase, err)
		return
	}
	// http.Redirect would tidy the path, and so could change where it leads.
	w.Header().Set("Location", returnTo)
	w.WriteHeader(http.StatusSeeOther)
}

// takeAttempt uses up a sign-in that this browser began.
func (p *People) takeAttempt(ctx context.Context, state, browser string) (verifier, returnTo string, err error) {
	db, err := p.store.Open(ctx, schema)
	if err == nil {
		err = db.QueryRowContext(ctx, `DELETE FROM sign_in_attempts WHERE state_hash = ? AND browser_hash = ? AND expires_at > ? RETURNING verifier, return_to`,
			store.Digest(state), store.Digest(browser), now().UnixMilli()).Scan(&verifier, &returnTo)
	}
	return verifier, returnTo, err
}

// save gives the tokens to the live sign-in of the person and role, or to a new one.
func (p *People) save(ctx context.Context, who Person, clientID string, tokens signin.Tokens) (signIn SignIn, err error) {
	err = p.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		live, err := selectRows(ctx, tx, `WHERE server = ? AND account = ? AND entity = ? AND role = ? AND ended_at = 0`, p.netSuite.Origin(), who.Account, who.Entity, who.Role)
		if err != nil {
			return err
		}
		signIn = SignIn{ID: newSignInID(), Person: who, Connector: p.options.Connector, SignedInAt: now(), RenewedAt: now()}
		if len(live) > 0 {
			last := live[0]
			signIn.ID, signIn.Person.Name, signIn.Person.RoleName = last.ID, cmp.Or(who.Name, last.Person.Name), cmp.Or(who.RoleName, last.Person.RoleName)
		}
		sealed, err := tokens.Seal(p.options.Keys, signIn.place())
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO sign_ins (server, `+rowColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, '', ?)
			ON CONFLICT (id) DO UPDATE SET connector = excluded.connector, client_id = excluded.client_id, name = excluded.name, role_name = excluded.role_name,
				read_only = excluded.read_only, signed_in_at = excluded.signed_in_at, renewed_at = excluded.renewed_at, tokens = excluded.tokens`,
			p.netSuite.Origin(), signIn.ID, signIn.Connector, clientID, who.Account, who.Entity, who.Role, signIn.Person.Name, signIn.Person.RoleName,
			who.ReadOnly, signIn.SignedInAt.UnixMilli(), signIn.RenewedAt.UnixMilli(), sealed)
		return err
	})
	p.lookedUp.Delete(signIn.ID)
	return signIn, err
}

// newSignInID is short enough to type. It is no secret.
func newSignInID() string { return "s-" + strings.ToLower(rand.Text()[:16]) }

// fail shows the person what to do, and leaves the cause to the log.
func (p *People) fail(w http.ResponseWriter, r *http.Request, status int, shown string, cause error) {
	p.options.Log.Warn("a sign-in failed", "error", cause)
	p.options.ShowError(w, r, status, errors.New(shown))
}

// keepPrivate keeps an address with a code or a state out of caches and Referer headers.
func keepPrivate(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
}
