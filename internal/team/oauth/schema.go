package oauth

import (
	"context"
	"database/sql"
	"errors"

	"nsx/internal/store"
)

// Times are milliseconds since 1970. There are two schemas, and so two locks,
// because anyone can write to the first, and must not hold up a refresh.
var (
	clientSchema = store.Schema{Database: store.State, Owner: "oauth_clients", Migrations: []string{`
		CREATE TABLE oauth_clients (id TEXT PRIMARY KEY, detail TEXT NOT NULL, used INTEGER NOT NULL, expires INTEGER NOT NULL);
		CREATE INDEX oauth_clients_by_expiry ON oauth_clients (used, expires);
		CREATE TABLE oauth_requests (
			id TEXT PRIMARY KEY, browser TEXT NOT NULL, detail TEXT NOT NULL, consent TEXT NOT NULL, expires INTEGER NOT NULL);
		CREATE INDEX oauth_requests_by_expiry ON oauth_requests (expires)`,
	}}
	grantSchema = store.Schema{Database: store.State, Owner: "oauth_grants", Migrations: []string{`
		CREATE TABLE oauth_tokens (
			hash TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL, expires INTEGER NOT NULL,
			grant_id TEXT NOT NULL, detail TEXT NOT NULL);
		CREATE INDEX oauth_tokens_by_grant ON oauth_tokens (grant_id, state);
		CREATE INDEX oauth_tokens_by_expiry ON oauth_tokens (expires)`,
	}}
)

var errNotFound = errors.New("not found")

// scanOne reads one row, or returns errNotFound.
func scanOne(row *sql.Row, into ...any) error {
	err := row.Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		return errNotFound
	}
	return err
}

// changeOne runs a statement that must change one row, or returns errNotFound.
func changeOne(ctx context.Context, tx *sql.Tx, query string, args ...any) error {
	result, err := tx.ExecContext(ctx, query, args...)
	if err != nil {
		return err
	}
	count, err := result.RowsAffected()
	if err == nil && count == 0 {
		return errNotFound
	}
	return err
}
