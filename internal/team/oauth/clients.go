package oauth

import (
	"context"
	"database/sql"
	"time"

	"github.com/go-json-experiment/json"
)

// A client is unused until somebody has signed in through it.
const (
	unusedClientLife = 24 * time.Hour
	usedClientLife   = 365 * 24 * time.Hour
	mostUnused       = 5000
)

func (s *Server) loadClient(ctx context.Context, id string) (*client, error) {
	if !isPlainASCII(id) {
		return nil, errNotFound // PostgreSQL takes other bytes for an error
	}
	db, err := s.store.Open(ctx, clientSchema)
	if err != nil {
		return nil, err
	}
	var detail string
	if err := scanOne(db.QueryRowContext(ctx, `SELECT detail FROM oauth_clients WHERE id = ? AND expires > ?`, id, s.after(0)), &detail); err != nil {
		return nil, err
	}
	c := &client{ID: id}
	return c, json.Unmarshal([]byte(detail), c)
}

// saveClient makes room by dropping the oldest unused clients. If it refused
// instead, one burst of registrations would keep everybody out for a day.
func (s *Server) saveClient(ctx context.Context, c *client) error {
	detail, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return s.store.UpdateDurably(ctx, clientSchema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM oauth_clients WHERE used IN (0, 1) AND expires <= ?`, s.after(0)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM oauth_clients WHERE id IN (
			SELECT id FROM oauth_clients WHERE used = 0 ORDER BY expires DESC LIMIT 100 OFFSET ?)`, s.mostUnused-1); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO oauth_clients (id, detail, used, expires) VALUES (?, ?, 0, ?)
			ON CONFLICT (id) DO UPDATE SET detail = excluded.detail,
				expires = CASE WHEN oauth_clients.used = 0 THEN excluded.expires ELSE oauth_clients.expires END`,
			c.ID, string(detail), s.after(unusedClientLife))
		return err
	})
}

func (s *Server) keepClient(ctx context.Context, tx *sql.Tx, id string) error {
	return changeOne(ctx, tx, `UPDATE oauth_clients SET used = 1, expires = ? WHERE id = ?`, s.after(usedClientLife), id)
}
