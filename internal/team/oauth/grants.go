package oauth

import (
	"context"
	"database/sql"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/store"
)

// grant is one person's consent to one client. Its code and all its tokens carry it, and end together.
type grant struct {
	ID     string `json:"-"`
	Client string `json:"client"`
	Person string `json:"person"`
	SignIn string `json:"sign_in"`
	// Resource keeps gateways that share a database from taking each other's tokens.
	Resource  string `json:"resource"`
	Redirect  string `json:"redirect"`
	Challenge string `json:"challenge"`
}

// kind is also the prefix of a token's text.
type kind string

const (
	code         kind = "nsx_ac_"
	accessToken  kind = "nsx_at_"
	refreshToken kind = "nsx_rt_"
)

const (
	codeLife   = 5 * time.Minute
	accessLife = time.Hour
	// refreshLife is also how long a spent code or token is remembered. No sign-in to NetSuite lasts longer.
	refreshLife = 30 * 24 * time.Hour
)

type state string

const (
	live state = "live"
	// answering is a refresh token that has successors, which may not have left the gateway.
	answering state = "answering"
	spent     state = "spent"
)

// token is what is stored of a code, an access token or a refresh token.
type token struct {
	hash  string
	kind  kind
	state state
	grant grant
}

// findToken returns errNotFound for one that is unknown, has expired, or is another gateway's.
func (s *Server) findToken(ctx context.Context, db store.Querier, text string) (token, error) {
	t := token{hash: store.Digest(text)}
	var detail string
	row := db.QueryRowContext(ctx, `SELECT kind, state, grant_id, detail FROM oauth_tokens WHERE hash = ? AND expires > ?`, t.hash, s.after(0))
	if err := scanOne(row, &t.kind, &t.state, &t.grant.ID, &detail); err != nil {
		return t, err
	}
	if err := json.Unmarshal([]byte(detail), &t.grant); err != nil {
		return t, err
	}
	if t.grant.Resource != s.resource {
		return token{}, errNotFound
	}
	return t, nil
}

func (s *Server) readToken(ctx context.Context, text string) (token, error) {
	db, err := s.store.Open(ctx, grantSchema)
	if err != nil {
		return token{}, err
	}
	return s.findToken(ctx, db, text)
}

func (s *Server) addToken(ctx context.Context, tx *sql.Tx, g grant, k kind, life time.Duration) (string, error) {
	detail, err := json.Marshal(g)
	if err != nil {
		return "", err
	}
	text := newSecret(string(k))
	_, err = tx.ExecContext(ctx, `INSERT INTO oauth_tokens (hash, kind, state, expires, grant_id, detail) VALUES (?, ?, ?, ?, ?, ?)`,
		store.Digest(text), string(k), string(live), s.after(life), g.ID, string(detail))
	return text, err
}

func (s *Server) issueCode(ctx context.Context, g grant) (text string, err error) {
	err = s.store.Update(ctx, grantSchema, func(tx *sql.Tx) error {
		text, err = s.addToken(ctx, tx, g, code, codeLife)
		return err
	})
	return text, err
}

// spend uses up a code or a refresh token, and with it the grant's other refresh tokens.
// Its access tokens run out by themselves, since calls may be under way.
func (s *Server) spend(ctx context.Context, tx *sql.Tx, old token) error {
	next := answering
	if old.kind == code {
		next = spent
	}
	return store.ExecAll(ctx, tx,
		store.SQL(`DELETE FROM oauth_tokens WHERE expires <= ?`, s.after(0)),
		store.SQL(`UPDATE oauth_tokens SET state = ? WHERE grant_id = ? AND state IN (?, ?) AND kind = ?`,
			string(spent), old.grant.ID, string(live), string(answering), string(refreshToken)),
		store.SQL(`UPDATE oauth_tokens SET state = ?, expires = ? WHERE hash = ?`, string(next), s.after(refreshLife), old.hash))
}

func (s *Server) addTokens(ctx context.Context, tx *sql.Tx, g grant) (access, refresh string, err error) {
	if access, err = s.addToken(ctx, tx, g, accessToken, accessLife); err != nil {
		return "", "", err
	}
	refresh, err = s.addToken(ctx, tx, g, refreshToken, refreshLife)
	return access, refresh, err
}

// markSpent does not wait for the lock, so that a queue of refreshes cannot make an answer look lost.
func (s *Server) markSpent(ctx context.Context, tokenHash string) error {
	db, err := s.store.Open(ctx, grantSchema)
	if err == nil {
		_, err = db.ExecContext(ctx, `UPDATE oauth_tokens SET state = ? WHERE hash = ?`, string(spent), tokenHash)
	}
	return err
}

func endGrant(ctx context.Context, tx *sql.Tx, g grant) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM oauth_tokens WHERE grant_id = ?`, g.ID)
	return err
}
