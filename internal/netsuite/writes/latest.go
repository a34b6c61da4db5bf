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
	}, `SELECT tool, record_type, MAX(at + last_heard) AS heard FROM writes
		WHERE state IN (?, ?) AND instr(scope || '/', ? || '/') = 1 GROUP BY tool, record_type ORDER BY heard DESC`, Done, Unknown, accountKey(scope))
	return latest, tables.Explain(store.State, err)
}
