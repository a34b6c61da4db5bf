// Package handoff lets the hooks and the gateway tell each other what they have
// done with a call that passes both, so that nobody is asked twice and no
// result is summarised twice.
//
// They speak through the data folder, under the id that the host gave the call.
// Nothing in a call's arguments or result counts, so neither the model nor the
// server has a say. A mark is left only once the guard has seen the call.
package handoff

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.State, Owner: "handoff", Migrations: []string{`
	CREATE TABLE handoffs (mark TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
	CREATE INDEX handoffs_at ON handoffs (at)`,
}}

// lifetime allows for a prompt that stays open over lunch.
const lifetime = 2 * time.Hour

// Mark says one thing about one call. It is empty for a call without an id.
type Mark string

// Prompted says that the host asks the user about a call with exactly these
// arguments. If such a call reaches the gateway, they said yes.
func Prompted(call guard.Call) Mark {
	// The host's numbers pass through doubles, as those of canonical JSON do.
	input := call.Input.Clone()
	if input.Canonicalize(jsontext.AllowInvalidUTF8(true)) != nil {
		return ""
	}
	return mark("prompted", call, input)
}

// Answered says that what the host got for a call has been through the guard.
func Answered(call guard.Call) Mark { return mark("answered", call, nil) }

func mark(kind string, call guard.Call, input []byte) Mark {
	if call.ID == "" {
		return ""
	}
	server := config.Scope{Connector: call.Connector}.Key()
	return Mark(fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %q %q %q %s", kind, call.ID, server, call.Tool, input))))
}

// Leave stores the mark. If that fails, the other door repeats the work, which is safe.
func (m Mark) Leave(ctx context.Context, s *store.Store) {
	if m == "" {
		return
	}
	_ = s.Update(ctx, schema, func(tx *sql.Tx) error {
		now := time.Now()
		if _, err := tx.ExecContext(ctx, `DELETE FROM handoffs WHERE at < ?`, now.Add(-lifetime).Unix()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO handoffs VALUES (?, ?) ON CONFLICT (mark) DO UPDATE SET at = excluded.at`, string(m), now.Unix())
		return err
	})
}

// Take reports whether the mark was left, and uses it up.
func (m Mark) Take(ctx context.Context, s *store.Store) bool {
	if m == "" || !s.Exists(store.State) {
		return false
	}
	db, err := s.Open(ctx, schema)
	if err != nil {
		return false
	}
	// Most calls have no mark, and looking first spares them the write lock.
	var at int64
	if db.QueryRowContext(ctx, `SELECT at FROM handoffs WHERE mark = ?`, string(m)).Scan(&at) != nil {
		return false
	}
	err = db.QueryRowContext(ctx, `DELETE FROM handoffs WHERE mark = ? RETURNING at`, string(m)).Scan(&at)
	return err == nil && time.Since(time.Unix(at, 0)) < lifetime
}
