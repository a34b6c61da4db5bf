package netsuite

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/faults"
	"nsx/internal/store"
)

// explain gives the next step after an error.
func explain(ctx context.Context, request *guard.Request, result guard.Result, fault faults.Fault) guard.Reply {
	reply := guard.Reply{Outcome: "error", Message: fmt.Sprintf("%s: %.500s", fault.Class, fault.Message)}
	advice := fault.Advice()
	switch {
	case result.Interrupted:
		reply.Outcome = "interrupted"
		return reply
	case fault.Limit() != "":
		advice, reply.Next = retry(ctx, request, fault)
	}
	reply.Notes = []string{fmt.Sprintf("The call failed with an error (%s) and returned no data. %s", fault.Class, advice)}
	reply.Notes = append(reply.Notes, hints(ctx, request, fault)...)
	return reply
}

// Waits of 2, 4 and 8 seconds are reported to be too short.
var retryDelays = [...]time.Duration{5 * time.Second, 10 * time.Second, 20 * time.Second}

// retryMemory is how long a failure counts towards giving up.
const retryMemory = 5 * time.Minute

func retry(ctx context.Context, request *guard.Request, fault faults.Fault) (string, []guard.Next) {
	failures, err := countFailure(ctx, request)
	if err != nil {
		return fault.Advice(), nil
	}
	if failures > len(retryDelays) {
		return fault.Limit() + " Three retries have failed, so stop: do not retry again, and tell the user to try later.", nil
	}
	return fault.Limit(), []guard.Next{{
		Step:  guard.Retry,
		Call:  request.Call,
		Delay: retryDelays[failures-1],
		Why:   fmt.Sprintf("Retry %d of %d", failures, len(retryDelays)),
	}}
}

// countFailure returns how often in a row this call has now been turned away.
func countFailure(ctx context.Context, request *guard.Request) (failures int, err error) {
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	if _, err := db.ExecContext(ctx, `DELETE FROM netsuite_retries WHERE at < ?`, now.Add(-retryMemory).Unix()); err != nil {
		return 0, err
	}
	err = db.QueryRowContext(ctx, `
		INSERT INTO netsuite_retries VALUES (?1, 1, ?2)
		ON CONFLICT (call) DO UPDATE SET failures = netsuite_retries.failures + 1, at = ?2 RETURNING failures`,
		retryKey(request), now.Unix()).Scan(&failures)
	return failures, err
}

// mayHaveFailed is false if this call is known to have no failures counted.
func mayHaveFailed(ctx context.Context, request *guard.Request) bool {
	db, err := request.Store.Open(ctx, schema)
	if err == nil {
		err = db.QueryRowContext(ctx, `SELECT failures FROM netsuite_retries WHERE call = ?`, retryKey(request)).Scan(new(int))
	}
	return !errors.Is(err, sql.ErrNoRows)
}

func forgetRetries(ctx context.Context, request *guard.Request) error {
	db, err := request.Store.Open(ctx, schema)
	if err == nil {
		_, err = db.ExecContext(ctx, `DELETE FROM netsuite_retries WHERE call = ?`, retryKey(request))
	}
	return request.Store.Explain(store.State, err)
}

// retryKey is the same for every try of one call, however the agent describes it.
func retryKey(request *guard.Request) string {
	args, _ := request.Args() // unreadable arguments count as none
	delete(args, "description")
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", request.Session, request.Scope.Key(), request.Tool, args.JSON())))
}
