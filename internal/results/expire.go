package results

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"nsx/internal/store"
)

const (
	secondsPerDay = 24 * 60 * 60
	// rememberDays is how much longer an expired id can still show its call.
	rememberDays = 365
)

// Expire deletes every caller's results that are older than their connector's
// results_retention_days. Each use of the store does this, so no background
// process is needed. With nothing due, it costs one indexed read.
func (s *Store) Expire(ctx context.Context) error {
	if s.settings == nil || !s.store.Exists(store.State) {
		return nil
	}
	oldest, err := s.oldestByConnector(ctx)
	if err != nil || len(oldest) == 0 {
		return err
	}
	for connector, since := range oldest {
		cutoff := time.Now().Unix() - int64(s.settings.For(connector).RetentionDays)*secondsPerDay
		if since >= cutoff {
			continue
		}
		if err := s.store.Update(ctx, schema(), func(tx *sql.Tx) error { return s.expire(ctx, tx, connector, cutoff) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) oldestByConnector(ctx context.Context) (map[string]int64, error) {
	db, err := s.store.Open(ctx, schema())
	if err != nil {
		return nil, err
	}
	// This steps from one connector to the next in the index. GROUP BY would read every result, on every save.
	rows, err := db.QueryContext(ctx, `
		WITH RECURSIVE known (name) AS (
			SELECT min(connector) FROM results WHERE state <> 'expired'
			UNION ALL
			SELECT (SELECT min(connector) FROM results WHERE state <> 'expired' AND connector > name) FROM known WHERE name NOTNULL)
		SELECT name, (SELECT min(since) FROM results WHERE state <> 'expired' AND connector = name) FROM known WHERE name NOTNULL`)
	if err != nil {
		return nil, s.store.Explain(store.State, err)
	}
	defer rows.Close()
	oldest := map[string]int64{}
	for rows.Next() {
		var connector string
		var since int64
		if err := rows.Scan(&connector, &since); err != nil {
			return nil, err
		}
		oldest[connector] = since
	}
	return oldest, s.store.Explain(store.State, rows.Err())
}

func (s *Store) expire(ctx context.Context, tx *sql.Tx, connector string, cutoff int64) error {
	due, err := s.entries(ctx, tx, "state <> 'expired' AND connector = ? AND since < ?", connector, cutoff)
	if err != nil {
		return err
	}
	for _, e := range due {
		if err := s.removeFiles(ctx, tx, e.ID); err != nil {
			return err
		}
		if e.state == "draft" {
			_, err = tx.ExecContext(ctx, "DELETE FROM results WHERE id = ?", e.ID)
		} else {
			// Warnings may quote cells, so they go with the rows.
			e.state, e.Warnings, e.Doubts, e.Deferred, e.Layout = "expired", nil, nil, nil, layout{}
			err = e.write(ctx, tx)
		}
		if err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM results WHERE state = 'expired' AND connector = ? AND since < ?", connector, cutoff-rememberDays*secondsPerDay)
	return err
}

// lastExpiry is the store in which a save of this process last looked for old results, and when.
var lastExpiry atomic.Pointer[expiry]

type expiry struct {
	store *store.Store
	time  time.Time
}

// expireNowAndThen is [Store.Expire] for saving, which a gateway does on every call.
// Reading always looks, so no expired result is ever shown.
func (s *Store) expireNowAndThen(ctx context.Context) {
	if last := lastExpiry.Load(); last != nil && last.store == s.store && time.Since(last.time) < time.Minute {
		return
	}
	lastExpiry.Store(&expiry{store: s.store, time: time.Now()})
	_ = s.Expire(ctx) // a result that cannot be deleted yet is no reason to lose a new one
}
