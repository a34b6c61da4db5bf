package writes

import (
	"context"
	"database/sql"
	"time"

	"nsx/internal/config"
	"nsx/internal/store"
)

// Latest is the last write of one kind that went through, or may have.
type Latest struct {
	Tool, RecordType string
	Heard            time.Time
}

// LatestByKind lists them for an account, whoever made them, the last first.
// One whose outcome is unknown counts from the end of its time for a late commit,
// but only once that has come: until then, no refreshed result would be up to date.
func LatestByKind(ctx context.Context, tables store.Tables, scope config.Scope) ([]Latest, error) {
	db, err := tables.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	latest, err := collect(ctx, db, func(rows *sql.Rows) (l Latest, err error) {
		var heard int64
		err = rows.Scan(&l.Tool, &l.RecordType, &heard)
		l.Heard = time.UnixMilli(heard)
		return l, err
	}, `SELECT tool, record_type, MAX(at + last_heard + CASE WHEN state = ?2 AND at + last_heard + ?4 <= ?5 THEN ?4 ELSE 0 END) AS heard FROM writes
		WHERE state IN (?2, ?3) AND `+withinScopeSQL+` GROUP BY tool, record_type ORDER BY heard DESC, tool, record_type`,
		accountKey(scope), Unknown, Done, lateCommitWindow.Milliseconds(), time.Now().UnixMilli())
	return latest, tables.Explain(store.State, err)
}

// committedBy takes in that a write in doubt had been committed by a moment.
// What was read between its lost answer and then may lack it.
func (w *Write) committedBy(moment time.Time) {
	latest := moment.Sub(w.Time)
	if w.State == Unknown {
		latest = min(latest, w.lastHeard+lateCommitWindow)
	}
	w.lastHeard = max(w.lastHeard, latest)
}
