package people

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"nsx/internal/signin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
)

// Times are Unix milliseconds. A sign-in that has ended has no tokens.
var schema = store.Schema{Database: store.State, Owner: "people", Migrations: []string{
	`CREATE TABLE sign_ins (
		id TEXT PRIMARY KEY, server TEXT NOT NULL, connector TEXT NOT NULL, client_id TEXT NOT NULL,
		account TEXT NOT NULL, entity TEXT NOT NULL, role TEXT NOT NULL, name TEXT NOT NULL, role_name TEXT NOT NULL,
		read_only INTEGER NOT NULL, signed_in_at BIGINT NOT NULL, renewed_at BIGINT NOT NULL, ended_at BIGINT NOT NULL, ended TEXT NOT NULL, tokens TEXT NOT NULL)`,
	`CREATE UNIQUE INDEX sign_ins_live ON sign_ins (server, account, entity, role) WHERE ended_at = 0`,
	`CREATE TABLE sign_in_attempts (
		state_hash TEXT PRIMARY KEY, browser_hash TEXT NOT NULL, verifier TEXT NOT NULL, return_to TEXT NOT NULL, expires_at BIGINT NOT NULL)`,
	`CREATE TABLE browser_sessions (id_hash TEXT PRIMARY KEY, sign_in TEXT NOT NULL, opened_at BIGINT NOT NULL, expires_at BIGINT NOT NULL)`,
}}

// row is a sign-in as it is stored.
type row struct {
	SignIn
	clientID string
	sealed   string
}

const rowColumns = `id, connector, client_id, account, entity, role, name, role_name, read_only, signed_in_at, renewed_at, ended_at, ended, tokens`

// scanRow reads rowColumns.
func scanRow(scan func(...any) error) (found row, err error) {
	var signedIn, renewed, ended int64
	who := &found.Person
	err = scan(
		&found.ID, &found.Connector, &found.clientID, &who.Account, &who.Entity, &who.Role, &who.Name, &who.RoleName, &who.ReadOnly,
		&signedIn, &renewed, &ended, &found.Ended, &found.sealed,
	)
	who.ID = personID(who.Account, who.Entity)
	found.SignedInAt, found.RenewedAt = time.UnixMilli(signedIn).UTC(), time.UnixMilli(renewed).UTC()
	if ended != 0 {
		found.EndedAt = time.UnixMilli(ended).UTC()
	}
	return found, err
}

func personID(account, entity string) string { return account + ":" + entity }

// place binds encrypted tokens to their row and its person, so that they cannot be moved to another.
func (s SignIn) place() string { return "sign_ins/" + s.ID + "/" + s.Person.ID + "/" + s.Person.Role }

func (r row) tokens(ring keys.Ring) (signin.Tokens, error) {
	return signin.OpenTokens(ring, r.sealed, r.place())
}

// selectRows returns the sign-ins that the rest of a statement chooses.
func selectRows(ctx context.Context, db store.Querier, rest string, args ...any) ([]row, error) {
	rows, err := db.QueryContext(ctx, `SELECT `+rowColumns+` FROM sign_ins `+rest, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []row
	for rows.Next() {
		found, err := scanRow(rows.Scan)
		if err != nil {
			return nil, err
		}
		all = append(all, found)
	}
	return all, rows.Err()
}

// endRow deletes a sign-in's tokens. Its browser sessions and its clients' tokens then lead nowhere.
func endRow(ctx context.Context, tx *sql.Tx, signIn *SignIn, reason string) error {
	signIn.EndedAt, signIn.Ended = now(), reason
	_, err := tx.ExecContext(ctx, `UPDATE sign_ins SET ended_at = ?, ended = ?, tokens = '' WHERE id = ?`, signIn.EndedAt.UnixMilli(), reason, signIn.ID)
	return err
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func isMissing(err error) bool { return errors.Is(err, sql.ErrNoRows) }
