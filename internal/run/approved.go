package run

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/store"
)

var approvedSchema = store.Schema{Database: store.State, Owner: "batch", Migrations: []string{`
	CREATE TABLE batch_approved (
		call        TEXT PRIMARY KEY,
		rules       TEXT NOT NULL,
		means       TEXT NOT NULL,
		answered_by TEXT NOT NULL,
		at          INTEGER NOT NULL
	) WITHOUT ROWID`,
}}

// approvedCalls are those of a batch that has a person's yes, which the agent has yet to make.
type approvedCalls struct{ guard *guard.Guard }

// key is equal for the same call to the same connector, account and environment.
func (a approvedCalls) key(call guard.Call) string {
	request, _ := a.guard.NewRequest(call) // Before reported broken settings
	input := call.Input.Clone()
	_ = input.Canonicalize(jsontext.AllowInvalidUTF8(true)) // what cannot be tidied must match as written
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", request.Scope.Key(), call.Connector, call.Name(), input)))
}

func (a approvedCalls) add(ctx context.Context, batch checkedBatch, answer guard.Answer) error {
	return a.guard.Store().Update(ctx, approvedSchema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM batch_approved WHERE at < ?`, awaitedSince()); err != nil {
			return err
		}
		for at, call := range batch.whole.Parts {
			_, err := tx.ExecContext(ctx, `INSERT INTO batch_approved VALUES (?1, ?2, ?3, ?4, ?5)
				ON CONFLICT (call) DO UPDATE SET rules = ?2, means = ?3, answered_by = ?4, at = ?5`,
				a.key(call), strings.Join(batch.asked[at].Rules, " "), answer.Means, answer.By, time.Now().Unix())
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// cover reports whether every call of a batch still has its yes.
func (a approvedCalls) cover(ctx context.Context, batch checkedBatch) bool {
	db, err := a.guard.Store().Open(ctx, approvedSchema)
	return err == nil && !slices.ContainsFunc(batch.whole.Parts, func(call guard.Call) bool {
		return db.QueryRowContext(ctx, `SELECT at FROM batch_approved WHERE call = ? AND at >= ?`, a.key(call), awaitedSince()).Scan(new(int64)) != nil
	})
}

// UseApproval turns an Ask into a Pass if the person has said yes to exactly this
// call as part of a batch, and was shown all its warnings. The yes is then used up.
// After any fault the Ask stands.
func UseApproval(ctx context.Context, g *guard.Guard, call guard.Call, asked guard.Decision) guard.Decision {
	answer := guard.Answer{Outcome: "approved"}
	var rules string
	err := g.Store().Update(ctx, approvedSchema, func(tx *sql.Tx) error {
		// One statement, so that of two calls only one can get the yes.
		return tx.QueryRowContext(ctx, `DELETE FROM batch_approved WHERE call = ? AND at >= ? RETURNING rules, means, answered_by`,
			approvedCalls{g}.key(call), awaitedSince()).Scan(&rules, &answer.Means, &answer.By)
	})
	isNew := func(rule string) bool { return !slices.Contains(strings.Fields(rules), rule) }
	if err != nil || slices.ContainsFunc(asked.Rules, isNew) || g.Answered(ctx, call, answer) != nil {
		return asked
	}
	asked.Verdict, asked.Answer = guard.Pass, answer
	return asked
}
