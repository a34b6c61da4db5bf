package people

import (
	"context"
	"database/sql"
	"time"
)

const (
	// longestUnused is the longest that an admin can let NetSuite's refresh tokens live.
	longestUnused = 720 * time.Hour
	// endedKept is how long an admin can still see why a sign-in ended.
	endedKept  = 30 * 24 * time.Hour
	sweepEvery = time.Minute
)

// Sweep deletes what has expired. Rows are added only by signing in, which calls it.
func (g Registry) Sweep(ctx context.Context) error {
	at := now()
	return g.store.Update(ctx, schema, func(tx *sql.Tx) error {
		for _, old := range []struct {
			statement string
			before    time.Time
		}{
			{`DELETE FROM sign_in_attempts WHERE expires_at <= ?`, at},
			{`DELETE FROM browser_sessions WHERE expires_at <= ?`, at},
			{`DELETE FROM sign_ins WHERE ended_at = 0 AND renewed_at <= ?`, at.Add(-longestUnused)},
			{`DELETE FROM sign_ins WHERE ended_at <> 0 AND ended_at <= ?`, at.Add(-endedKept)},
		} {
			if _, err := tx.ExecContext(ctx, old.statement, old.before.UnixMilli()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *People) sweepWhenDue(ctx context.Context) {
	last := p.sweptAt.Load()
	if time.Since(time.UnixMilli(last)) < sweepEvery || !p.sweptAt.CompareAndSwap(last, now().UnixMilli()) {
		return
	}
	p.lookedUp.Clear()
	if err := p.Sweep(ctx); err != nil {
		p.options.Log.Warn("old sign-ins were not deleted", "error", err)
	}
}
