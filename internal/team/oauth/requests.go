package oauth

import (
	"context"
	"crypto/rand"
	"database/sql"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/store"
)

const (
	// requestLife leaves time to find a password and a second factor.
	requestLife  = 30 * time.Minute
	mostRequests = 10_000
)

// request is a client's wish to connect, from its arrival until its code is issued. Only the browser that brought it can go on with it.
type request struct {
	Client     string `json:"client"`
	ClientName string `json:"client_name"`
	Redirect   string `json:"redirect"`
	State      string `json:"state"`
	Challenge  string `json:"challenge"`

	id string
	// consent is empty until it is given. It then marks the session that the browser had, which must not count as the sign-in.
	consent string
}

func (s *Server) saveRequest(ctx context.Context, asked request, browser string) (id string, err error) {
	detail, err := json.Marshal(asked)
	if err != nil {
		return "", err
	}
	id = rand.Text()
	return id, s.store.Update(ctx, clientSchema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM oauth_requests WHERE expires <= ?`, s.after(0)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM oauth_requests WHERE id IN (
			SELECT id FROM oauth_requests ORDER BY expires DESC LIMIT 100 OFFSET ?)`, s.mostRequests-1); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO oauth_requests (id, browser, detail, consent, expires) VALUES (?, ?, ?, '', ?)`,
			store.Digest(id), store.Digest(browser), string(detail), s.after(requestLife))
		return err
	})
}

func (s *Server) loadRequest(ctx context.Context, id, browser string) (request, error) {
	asked := request{id: id}
	db, err := s.store.Open(ctx, clientSchema)
	if err != nil {
		return asked, err
	}
	var detail string
	row := db.QueryRowContext(ctx, `SELECT detail, consent FROM oauth_requests WHERE id = ? AND browser = ? AND expires > ?`, store.Digest(id), store.Digest(browser), s.after(0))
	if err := scanOne(row, &detail, &asked.consent); err != nil {
		return asked, err
	}
	return asked, json.Unmarshal([]byte(detail), &asked)
}

func (s *Server) recordConsent(ctx context.Context, asked request) error {
	return s.store.Update(ctx, clientSchema, func(tx *sql.Tx) error {
		return changeOne(ctx, tx, `UPDATE oauth_requests SET consent = ? WHERE id = ?`, asked.consent, store.Digest(asked.id))
	})
}

// closeRequest succeeds once for a request, so that one consent gives one code.
func (s *Server) closeRequest(ctx context.Context, asked request, granted bool) error {
	return s.store.Update(ctx, clientSchema, func(tx *sql.Tx) error {
		if err := changeOne(ctx, tx, `DELETE FROM oauth_requests WHERE id = ?`, store.Digest(asked.id)); err != nil || !granted {
			return err
		}
		return s.keepClient(ctx, tx, asked.Client)
	})
}
