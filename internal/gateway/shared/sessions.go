package shared

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/store"
)

// SessionIdle is how long a session lasts without a request or an open stream.
const SessionIdle = 30 * time.Minute

// mostSessions is how many are kept for one caller. Beyond it the longest unused ends.
const mostSessions = 1000

// ErrNoSession means that a session has ended, is another caller's, or never began.
var ErrNoSession = errors.New("there is no such session")

// Session is all that is needed to go on with an MCP session.
type Session struct {
	// ID names the session in logs.
	ID string
	// Handshake is the client's initialize request.
	Handshake rpc.Message
}

// Sessions finds a session by its secret, the Mcp-Session-Id, and only for the caller who began it.
type Sessions struct{ Store *store.Store }

// Add keeps a new session.
func (s Sessions) Add(ctx context.Context, secret, caller string, session Session) error {
	now := time.Now()
	return s.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM gateway_sessions WHERE used < ?`, now.Add(-SessionIdle).UnixMilli())
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM gateway_sessions WHERE caller = ?1
			AND used <= (SELECT used FROM gateway_sessions WHERE caller = ?1 ORDER BY used DESC LIMIT 1 OFFSET ?2)`, store.Digest(caller), mostSessions-1)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO gateway_sessions (secret, caller, id, handshake, used) VALUES (?, ?, ?, ?, ?)`,
			store.Digest(secret), store.Digest(caller), session.ID, session.Handshake.Raw, now.UnixMilli())
		return err
	})
}

// Use returns a session and keeps it from expiring. Most uses write nothing.
func (s Sessions) Use(ctx context.Context, secret, caller string) (session Session, err error) {
	db, err := s.Store.Open(ctx, schema)
	if err != nil {
		return session, err
	}
	var handshake []byte
	var used int64
	now := time.Now()
	err = db.QueryRowContext(ctx, `SELECT id, handshake, used FROM gateway_sessions WHERE secret = ? AND caller = ? AND used >= ?`,
		store.Digest(secret), store.Digest(caller), now.Add(-SessionIdle).UnixMilli()).Scan(&session.ID, &handshake, &used)
	if errors.Is(err, sql.ErrNoRows) {
		return session, ErrNoSession
	}
	if err == nil && now.Sub(time.UnixMilli(used)) > time.Minute {
		_, err = db.ExecContext(ctx, `UPDATE gateway_sessions SET used = ? WHERE secret = ?`, now.UnixMilli(), store.Digest(secret))
	}
	if err != nil {
		return session, s.Store.Explain(store.State, err)
	}
	session.Handshake, err = rpc.Parse(handshake)
	return session, err
}

// End ends a session on every replica.
func (s Sessions) End(ctx context.Context, secret string) error {
	return s.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM gateway_sessions WHERE secret = ?`, store.Digest(secret))
		return err
	})
}
