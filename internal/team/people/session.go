package people

import (
	"crypto/rand"
	"database/sql"
	"net/http"
	"time"

	"nsx/internal/store"
)

// Session is a browser's use of a sign-in.
type Session struct {
	SignIn
	// Fingerprint tells one session from another, and opens none.
	Fingerprint string
}

const (
	sessionLasts = 8 * time.Hour

	sessionCookie = "nsx-session"
	// browserCookie ties a sign-in to the browser that began it.
	browserCookie = "nsx-sign-in"
)

// Current returns the session of a request, with one query. It fails with [ErrSignedOut] if there is none.
func (p *People) Current(r *http.Request) (Session, error) {
	ctx, secret := r.Context(), p.cookies.Get(r, sessionCookie)
	if secret == "" {
		return Session{}, ErrSignedOut
	}
	db, err := p.store.Open(ctx, schema)
	if err != nil {
		return Session{}, err
	}
	found, err := scanRow(db.QueryRowContext(ctx, `SELECT `+rowColumns+` FROM browser_sessions JOIN sign_ins ON id = sign_in
		WHERE id_hash = ? AND expires_at > ? AND ended_at = 0 AND server = ?`, store.Digest(secret), now().UnixMilli(), p.netSuite.Origin()).Scan)
	if isMissing(err) {
		return Session{}, ErrSignedOut
	}
	if err != nil {
		return Session{}, p.store.Explain(store.State, err)
	}
	return Session{SignIn: found.SignIn, Fingerprint: store.Digest(secret)}, nil
}

// SignOut ends a browser's session. The person's clients and other browsers stay signed in.
func (p *People) SignOut(w http.ResponseWriter, r *http.Request) error {
	err := p.store.UpdateDurably(r.Context(), schema, func(tx *sql.Tx) error { return p.deleteSession(tx, r) })
	if err == nil {
		p.cookies.Set(w, sessionCookie, "", -time.Second)
	}
	return err
}

// openSession always makes a new id, so that nobody can have known it beforehand.
func (p *People) openSession(w http.ResponseWriter, r *http.Request, signInID string) error {
	secret := rand.Text()
	err := p.store.Update(r.Context(), schema, func(tx *sql.Tx) error {
		if err := p.deleteSession(tx, r); err != nil {
			return err
		}
		_, err := tx.ExecContext(r.Context(), `INSERT INTO browser_sessions (id_hash, sign_in, opened_at, expires_at) VALUES (?, ?, ?, ?)`,
			store.Digest(secret), signInID, now().UnixMilli(), now().Add(sessionLasts).UnixMilli())
		return err
	})
	if err == nil {
		p.cookies.Set(w, sessionCookie, secret, sessionLasts)
	}
	return err
}

func (p *People) deleteSession(tx *sql.Tx, r *http.Request) error {
	_, err := tx.ExecContext(r.Context(), `DELETE FROM browser_sessions WHERE id_hash = ?`, store.Digest(p.cookies.Get(r, sessionCookie)))
	return err
}
