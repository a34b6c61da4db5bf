package run

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// A call is awaited on any connector, since none may be known before the agent's
// first call. What came of it is kept for the scope that it was made in.
var schema = store.Schema{Database: store.State, Owner: "run", Migrations: []string{`
	CREATE TABLE run_awaited (call TEXT PRIMARY KEY, input TEXT, at INTEGER NOT NULL) WITHOUT ROWID;
	CREATE TABLE run_fetched (
		call   TEXT NOT NULL,
		scope  TEXT NOT NULL,
		at     INTEGER NOT NULL,
		used   INTEGER NOT NULL,
		detail TEXT NOT NULL,
		PRIMARY KEY (call, scope)
	) WITHOUT ROWID;
	CREATE INDEX run_fetched_at ON run_fetched (at)`,
}}

const (
	// agentTime is how long the agent has to make an operation's calls and ask again.
	agentTime = 15 * time.Minute
	// resumeTime is how long a run that was interrupted can go on from what it had read.
	resumeTime = time.Hour
	// longestKept is the most that [Need.MaxAge] can mean.
	longestKept = 31 * 24 * time.Hour
)

// key is the same for every page and every try of one call.
type key struct{ call, scope string }

func keyOf(ctx context.Context, g *guard.Guard, call guard.Call) key {
	identity, scope := g.Identify(ctx, call)
	return key{call: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %s", call.Caller, identity))), scope: scope.Key()}
}

// logged is a row of run_fetched. The zero value is a call that was never made.
type logged struct {
	Fetched
	// Used is set once an operation has given its answer from it.
	Used bool
}

// serves reports whether a need can do without a new call. What the agent
// fetched serves once, whatever came of it, or an operation could never end.
func (l logged) serves(need Need, byAgent, resumes bool) bool {
	age := time.Since(l.Time)
	if !l.Time.After(need.NotBefore) {
		return false
	}
	isResumed := resumes && !l.Used && l.ResultID != "" && age < resumeTime
	return l.Failure == "" && (age < need.MaxAge || isResumed) || byAgent && !l.Used && age < agentTime
}

// fetchLog remembers which calls are awaited, and what came of those that were made.
type fetchLog struct{ store *store.Store }

func (l fetchLog) find(ctx context.Context, k key) (logged, error) {
	var found logged
	db, err := l.store.Open(ctx, schema)
	if err != nil {
		return found, err
	}
	var detail []byte
	err = db.QueryRowContext(ctx, `SELECT used, detail FROM run_fetched WHERE call = ? AND scope = ?`, k.call, k.scope).Scan(&found.Used, &detail)
	if errors.Is(err, sql.ErrNoRows) {
		return found, nil
	}
	if err == nil {
		err = json.Unmarshal(detail, &found.Fetched)
	}
	return found, l.store.Explain(store.State, err)
}

func (l fetchLog) record(ctx context.Context, k key, entry logged) error {
	detail, err := json.Marshal(entry.Fetched, guard.Lenient())
	if err != nil {
		return err
	}
	return l.store.Update(ctx, schema, func(tx *sql.Tx) error {
		_, expireErr := tx.ExecContext(ctx, `DELETE FROM run_fetched WHERE at < ?`, entry.Time.Add(-longestKept).Unix())
		_, closeErr := tx.ExecContext(ctx, `DELETE FROM run_awaited WHERE call = ? OR at < ?`, k.call, awaitedSince())
		_, err := tx.ExecContext(ctx, `INSERT INTO run_fetched VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (call, scope) DO UPDATE SET at = ?3, used = ?4, detail = ?5`,
			k.call, k.scope, entry.Time.Unix(), entry.Used, string(detail))
		return errors.Join(expireErr, closeErr, err)
	})
}

func (l fetchLog) markUsed(ctx context.Context, calls []string) error {
	if len(calls) == 0 {
		return nil
	}
	return l.store.Update(ctx, schema, func(tx *sql.Tx) error {
		for _, call := range calls {
			if _, err := tx.ExecContext(ctx, `UPDATE run_fetched SET used = 1 WHERE used = 0 AND call = ?`, call); err != nil {
				return err
			}
		}
		return nil
	})
}

// await notes that a call is the agent's to make. With rest, it has been begun, and those are the arguments that go on with it.
func (l fetchLog) await(ctx context.Context, k key, rest jsontext.Value) error {
	return l.store.Update(ctx, schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO run_awaited VALUES (?, nullif(?, ''), ?) ON CONFLICT (call) DO UPDATE SET input = excluded.input, at = excluded.at`,
			k.call, string(rest), time.Now().Unix())
		return err
	})
}

// awaited returns what [fetchLog.await] noted. A folder that cannot be read awaits nothing.
func (l fetchLog) awaited(ctx context.Context, k key) (rest jsontext.Value, isAwaited bool) {
	db, err := l.store.Open(ctx, schema)
	if err != nil {
		return nil, false
	}
	var input []byte
	err = db.QueryRowContext(ctx, `SELECT input FROM run_awaited WHERE call = ? AND at >= ?`, k.call, awaitedSince()).Scan(&input)
	return input, err == nil
}

// awaitedCall costs one look at an empty table, unless some operation is waiting.
func (l fetchLog) awaitedCall(ctx context.Context, g *guard.Guard, call guard.Call) (key, bool) {
	if !l.store.Exists(store.State) {
		return key{}, false
	}
	db, err := l.store.Open(ctx, schema)
	if err != nil || db.QueryRowContext(ctx, `SELECT at FROM run_awaited WHERE at >= ? LIMIT 1`, awaitedSince()).Scan(new(int64)) != nil {
		return key{}, false
	}
	k := keyOf(ctx, g, call)
	_, isAwaited := l.awaited(ctx, k)
	return k, isAwaited
}

func awaitedSince() int64 { return time.Now().Add(-agentTime).Unix() }
