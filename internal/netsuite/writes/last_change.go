package writes

import (
	"context"
	"time"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// LastChange returns when a write through nsx, by anyone, was last heard of on the
// request's account, and the last moment at which one can still change it. That is
// later for a write whose answer was lost. Both are zero if there has been none.
func LastChange(ctx context.Context, request *guard.Request) (heard, final time.Time, err error) {
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return heard, final, err
	}
	account := request.Scope
	account.Role, account.Caller = "", ""
	var heardAt, finalAt int64
	err = db.QueryRowContext(ctx, `SELECT COALESCE(MAX(at + last_heard), 0), COALESCE(MAX(at + last_heard + CASE WHEN state = ?2 THEN ?3 ELSE 0 END), 0)
		FROM writes WHERE `+withinScopeSQL+` AND state <> ?4`, account.Key(), Unknown, lateCommitWindow.Milliseconds(), Refused).Scan(&heardAt, &finalAt)
	if err != nil || heardAt == 0 {
		return heard, final, request.Store.Explain(store.State, err)
	}
	return time.UnixMilli(heardAt), time.UnixMilli(finalAt), nil
}
