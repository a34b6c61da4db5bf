package signin

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"

	"github.com/go-json-experiment/json"

	"nsx/internal/signin/keys"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.State, Owner: "signin", Migrations: []string{
	`CREATE TABLE logins (name TEXT PRIMARY KEY, sign_in TEXT NOT NULL, tokens TEXT NOT NULL)`,
}}

// database keeps the sign-ins where every replica of a team's gateway finds them, with their tokens encrypted.
type database struct {
	store *store.Store
	keys  func() (keys.Ring, error)
}

// sealedRecord is a row of logins.
type sealedRecord struct {
	SignIn
	tokens string
}

// place binds encrypted tokens to their row, and to the addresses that they are sent to.
func (s SignIn) place() string { return fmt.Sprintf("logins/%q/%q/%q", s.Name, s.URL, s.TokenURL) }

func selectLogins(ctx context.Context, db store.Querier, rest string, args ...any) ([]sealedRecord, error) {
	rows, err := db.QueryContext(ctx, `SELECT sign_in, tokens FROM logins `+rest, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []sealedRecord
	for rows.Next() {
		var found sealedRecord
		var described string
		if err := rows.Scan(&described, &found.tokens); err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(described), &found.SignIn); err != nil {
			return nil, fmt.Errorf("a sign-in in the database is damaged: %w", err)
		}
		all = append(all, found)
	}
	return all, rows.Err()
}

func (d database) query(ctx context.Context, rest string, args ...any) ([]sealedRecord, error) {
	db, err := d.store.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	found, err := selectLogins(ctx, db, rest, args...)
	return found, d.store.Explain(store.State, err)
}

// open decrypts the one row that a query by name found.
func (d database) open(found []sealedRecord, queryErr error) (opened record, err error) {
	if queryErr != nil {
		return opened, queryErr
	}
	if len(found) == 0 {
		return opened, ErrNotSignedIn
	}
	opened.SignIn = found[0].SignIn
	ring, err := d.keys()
	if err == nil {
		opened.Secrets, err = OpenTokens(ring, found[0].tokens, opened.SignIn.place())
	}
	return opened, err
}

func (d database) put(ctx context.Context, tx *sql.Tx, saved record) error {
	ring, err := d.keys()
	if err != nil {
		return err
	}
	saved.SignIn.InDatabase = true
	described, err := json.Marshal(saved.SignIn)
	if err != nil {
		return err
	}
	sealed, err := saved.Secrets.Seal(ring, saved.SignIn.place())
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO logins (name, sign_in, tokens) VALUES (?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET sign_in = excluded.sign_in, tokens = excluded.tokens`, saved.SignIn.Name, string(described), sealed)
	return err
}

func (d database) List() ([]SignIn, error) {
	found, err := d.query(context.Background(), `ORDER BY name`)
	all := make([]SignIn, len(found))
	for i, one := range found {
		all[i] = one.SignIn
	}
	return all, err
}

func (d database) Logout(ctx context.Context, name string) error {
	return d.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `DELETE FROM logins WHERE name = ? RETURNING name`, name).Scan(new(string))
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNotSignedIn
		}
		return err
	})
}

func (d database) describe(name string) (SignIn, error) {
	found, err := d.load(name)
	if found.SignIn.Name == name {
		return found.SignIn, nil
	}
	return SignIn{}, err
}

func (d database) load(name string) (record, error) {
	return d.open(d.query(context.Background(), `WHERE name = ?`, name))
}

// checkCanSave spares a person a sign-in that could not be kept.
func (d database) checkCanSave() error {
	if _, err := d.keys(); err != nil {
		return err
	}
	_, err := d.store.Open(context.Background(), schema)
	return err
}

func (d database) replace(ctx context.Context, granted record) error {
	return d.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error { return d.put(ctx, tx, granted) })
}

func (d database) source(signIn SignIn) Source { return databaseKeeper{d, signIn} }

// databaseKeeper reads the tokens for each request, so that every replica follows a logout at once.
type databaseKeeper struct {
	database
	signIn SignIn
}

func (k databaseKeeper) IsFor(address *url.URL) bool {
	return sameOrigin(k.signIn.URL, address.String())
}

func (k databaseKeeper) Refused(context.Context, string) error { return k.signIn.expired(RefusedAnew) }

func (k databaseKeeper) Access(ctx context.Context, rejected string) (string, error) {
	tokens, err := Renewer{Keeper: k, Patience: DatabasePatience}.Current(ctx, rejected)
	return tokens.Access, err
}

func (k databaseKeeper) Load(ctx context.Context) (Tokens, Client, error) {
	found, err := k.open(k.query(ctx, `WHERE name = ?`, k.signIn.Name))
	return found.Secrets, found.client(), found.usableAs(k.signIn, err)
}

func (k databaseKeeper) Swap(ctx context.Context, old, next Tokens, endReason string) (swapped bool, err error) {
	err = k.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		found, err := k.open(selectLogins(ctx, tx, `WHERE name = ?`, k.signIn.Name))
		if swapped = err == nil && found.Secrets.Is(old); swapped {
			found.Secrets, found.SignIn.Ended = next, endReason
			return k.put(ctx, tx, found)
		}
		if errors.Is(err, ErrNotSignedIn) {
			return nil
		}
		return err
	})
	return swapped && err == nil, err
}

// Reencrypt puts the tokens that `nsx login` keeps in a database under the ring's first key, all or none.
// With dropUnreadable it forgets the sign-ins that no key opens.
func Reencrypt(ctx context.Context, s *store.Store, ring keys.Ring, dropUnreadable bool, count *keys.Count) error {
	if !s.Shared() {
		return nil
	}
	return s.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		all, err := selectLogins(ctx, tx, ``)
		if err != nil {
			return err
		}
		for _, one := range all {
			sealed, err := ring.Reseal(one.tokens, one.place(), count)
			switch {
			case err != nil && !dropUnreadable:
				return fmt.Errorf("the sign-in %q: %w", one.Name, err)
			case err != nil:
				_, err = tx.ExecContext(ctx, `DELETE FROM logins WHERE name = ?`, one.Name)
			default:
				_, err = tx.ExecContext(ctx, `UPDATE logins SET tokens = ? WHERE name = ?`, sealed, one.Name)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
