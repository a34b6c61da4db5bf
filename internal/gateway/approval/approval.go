// Package approval holds calls that wait for a person's yes at a terminal. A yes
// covers one call of one caller, with exactly the arguments that were shown.
package approval

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// Lifetime is how long a call waits for a yes, and then how long the yes holds.
const Lifetime = 15 * time.Minute

var schema = store.Schema{Database: store.State, Owner: "approval", Migrations: []string{`
	CREATE TABLE approvals (
		id       TEXT PRIMARY KEY,
		digest   TEXT NOT NULL UNIQUE,
		question TEXT NOT NULL,
		granted  INTEGER NOT NULL DEFAULT 0,
		expires  INTEGER NOT NULL
	)`,
}}

// Question is a call that needs a person's yes.
type Question struct {
	Connector string         `json:"connector"`
	Role      string         `json:"role,omitzero"`
	Caller    string         `json:"caller,omitzero"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	// Reason is the guard's account of what the call would do.
	Reason string `json:"reason"`
}

// Words returns the question for a person. Nothing is cut, and nothing in it can steer a terminal.
func (q Question) Words() string {
	arguments := q.Arguments.Clone()
	_ = arguments.Compact(guard.Lenient()) // absent arguments stay absent
	words := fmt.Sprintf("%s\n\nCall: %q on %q\nArguments: %s", q.Reason, q.Tool, q.Connector, arguments)
	if q.Caller != "" {
		words += fmt.Sprintf("\nCaller: %q", q.Caller)
	}
	var visible strings.Builder
	for _, r := range words {
		if r == '\n' || unicode.IsGraphic(r) {
			visible.WriteRune(r)
		} else {
			fmt.Fprintf(&visible, `\u%04x`, r)
		}
	}
	return visible.String()
}

// digest is equal for two tries of one call, in whatever order their keys come.
func (q Question) digest() string {
	arguments := q.Arguments.Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true)) // what cannot be tidied must match as written
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %s", q.Connector, q.Role, q.Caller, q.Tool, arguments)))
}

// Held is a question that waits under an id.
type Held struct {
	ID      string    `json:"id"`
	Expires time.Time `json:"expires"`
	Question
}

// Desk is where the gateway leaves questions and a person answers them.
type Desk struct{ Store *store.Store }

// Hold leaves a question and returns its id. Asking again gives the same id.
// Of its arguments only a digest is kept, and shown, which a policy may have redacted.
func (d Desk) Hold(ctx context.Context, question Question, shown jsontext.Value) (id string, err error) {
	digest := question.digest()
	question.Arguments = shown
	text, err := json.Marshal(question, guard.Lenient())
	if err != nil {
		return "", err
	}
	err = d.update(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `
			INSERT INTO approvals (id, digest, question, expires) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT (digest) DO UPDATE SET question = ?3, expires = ?4 RETURNING id`,
			"a_"+strings.ToLower(rand.Text()[:8]), digest, string(text), deadline()).Scan(&id)
	})
	return id, err
}

// Redeem reports whether a person has said yes to this question, and uses the yes up.
func (d Desk) Redeem(ctx context.Context, question Question) (bool, error) {
	return d.change(ctx, `DELETE FROM approvals WHERE digest = ? AND granted`, question.digest())
}

// Waiting lists the questions that have no answer yet, oldest first.
func (d Desk) Waiting(ctx context.Context) ([]Held, error) {
	var waiting []Held
	err := d.update(ctx, func(tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, `SELECT id, question, expires FROM approvals WHERE NOT granted ORDER BY rowid`)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var held Held
			var text []byte
			var expires int64
			if err := errors.Join(rows.Scan(&held.ID, &text, &expires), json.Unmarshal(text, &held.Question, guard.Lenient())); err != nil {
				return err
			}
			held.Expires = time.Unix(expires, 0).UTC()
			waiting = append(waiting, held)
		}
		return rows.Err()
	})
	return waiting, err
}

// ErrNotWaiting means that no call waits under an id.
var ErrNotWaiting = errors.New("no call waits under that id: it has expired or been answered; have the agent repeat the call")

// Answer grants a question, or else drops it.
func (d Desk) Answer(ctx context.Context, id string, yes bool) error {
	statement := `DELETE FROM approvals WHERE id = ?1 AND expires <= ?2`
	if yes {
		statement = `UPDATE approvals SET granted = 1, expires = ?2 WHERE id = ?1`
	}
	found, err := d.change(ctx, statement, id, deadline())
	if err == nil && !found {
		return ErrNotWaiting
	}
	return err
}

func (d Desk) change(ctx context.Context, statement string, args ...any) (found bool, err error) {
	err = d.update(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, statement, args...)
		if err != nil {
			return err
		}
		count, err := result.RowsAffected()
		found = count > 0
		return err
	})
	return found && err == nil, err
}

// update runs change once all that has expired is gone.
func (d Desk) update(ctx context.Context, change func(*sql.Tx) error) error {
	return d.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM approvals WHERE expires < ?`, time.Now().Unix()); err != nil {
			return err
		}
		return change(tx)
	})
}

func deadline() int64 { return time.Now().Add(Lifetime).Unix() }
