package results

import (
	"context"
	"database/sql"
	"time"

	"nsx/internal/store"
)

const (
	secondsPerDay = 24 * 60 * 60
	// rememberDays is how much longer an expired id can still show its call.
	rememberDays = 365
)

// Expire deletes every caller's results that are older than their connector's
// results_retention_days. Each use of the kept does this, so no background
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
	// Warnings may quote cells, so they go with the rows.
	rows, err := tx.QueryContext(ctx, `
		UPDATE results SET state = 'expired', detail = json_remove(detail, '$.warnings', '$.doubts')
		WHERE state <> 'expired' AND connector = ? AND since < ? RETURNING id`, connector, cutoff)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return err
		}
		if err := s.removeFiles(id); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM results WHERE state = 'expired' AND connector = ? AND (since < ? OR detail = '{}')",
		connector, cutoff-rememberDays*secondsPerDay)
	return err
}
