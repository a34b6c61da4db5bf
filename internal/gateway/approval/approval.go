// Package approval holds calls that wait for a person's answer at a terminal or on a page. A yes
// covers one call of one caller, with exactly the arguments that were shown.
package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// Lifetime is how long a call waits for an answer, and then how long the answer holds.
const Lifetime = 15 * time.Minute

// secondPersonLifetime stands in for it where another person must answer, who may be busy.
const secondPersonLifetime = 8 * time.Hour

// The outcomes of a question, as the audit log has them.
const (
	Approved = "approved"
	Declined = "declined"
	OnHold   = "held"
)

// outdated is the outcome of a yes that does not cover what the call would do now. It is never audited.
const outdated = "outdated"

// mostHeld is how many calls of one signed-in person may wait, since their pages read them all.
const mostHeld = 100

var schema = store.Schema{Database: store.State, Owner: "approval", Migrations: []string{`
	CREATE TABLE approvals (
		id       TEXT PRIMARY KEY,
		digest   TEXT NOT NULL UNIQUE,
		question TEXT NOT NULL,
		granted  INTEGER NOT NULL DEFAULT 0,
		expires  INTEGER NOT NULL
	)`,
	`ALTER TABLE approvals ADD COLUMN declined INTEGER NOT NULL DEFAULT 0;
	ALTER TABLE approvals ADD COLUMN answered_by TEXT NOT NULL DEFAULT '';
	ALTER TABLE approvals ADD COLUMN terms TEXT NOT NULL DEFAULT ''`,
	`ALTER TABLE approvals ADD COLUMN means TEXT NOT NULL DEFAULT 'nsx approve';
	ALTER TABLE approvals ADD COLUMN person TEXT NOT NULL DEFAULT ''`,
	`ALTER TABLE approvals ADD COLUMN asker TEXT NOT NULL DEFAULT '';
	CREATE INDEX approvals_by_asker ON approvals (asker)`,
}, Postgres: map[int]string{
	0: `ALTER TABLE approvals ADD COLUMN rowid BIGINT GENERATED ALWAYS AS IDENTITY`,
}}

// Queue is where the gateway leaves questions and a person answers them.
type Queue struct{ Guard *guard.Guard }

// Hold leaves a question and returns its id. Asking again gives the same id.
// Of its arguments only a digest is kept, and shown, which a policy may have redacted.
func (q Queue) Hold(ctx context.Context, question Question, shown jsontext.Value) (id string, err error) {
	digest, expires := question.digest(), deadline(q.requestOf(question))
	question.Arguments = shown
	text, err := json.Marshal(question, guard.Lenient())
	if err != nil {
		return "", err
	}
	err = q.update(ctx, func(tx *sql.Tx) error {
		var others int
		asker := question.Person.ID
		if err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM approvals WHERE asker = ? AND digest <> ? AND declined = 0`, asker, digest).Scan(&others); err != nil {
			return err
		}
		if asker != "" && others >= mostHeld {
			return fmt.Errorf("%d of their calls are waiting already; send or decline some first", others)
		}
		return tx.QueryRowContext(ctx, `
			INSERT INTO approvals (id, digest, question, expires, terms, asker) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT (digest) DO UPDATE SET question = ?3, expires = ?4, terms = ?5,
				granted = CASE WHEN approvals.terms = ?5 THEN approvals.granted ELSE 0 END RETURNING id`,
			"a_"+strings.ToLower(rand.Text()[:8]), digest, string(text), expires, question.storedTerms(), asker).Scan(&id)
	})
	return id, err
}

// takeAnswer uses up a person's answer to this question. Its outcome is empty
// if there is none, and outdated if the question now has terms that their yes did not cover.
func (q Queue) takeAnswer(ctx context.Context, question Question) (guard.Answer, error) {
	var answer guard.Answer
	var granted bool
	var terms string
	err := q.update(ctx, func(tx *sql.Tx) error {
		// One statement, so that of two calls only one can get the yes.
		return tx.QueryRowContext(ctx, `DELETE FROM approvals WHERE digest = ? AND (granted = 1 OR declined = 1) RETURNING granted, means, answered_by, person, terms`,
			question.digest()).Scan(&granted, &answer.Means, &answer.By, &answer.PersonID, &terms)
	})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return guard.Answer{}, nil
	case err != nil:
		return guard.Answer{}, err
	case !granted:
		answer.Outcome = Declined
	case terms == "" || covers(strings.Fields(terms), question.Terms): // release 0.1.0 stored no terms
		answer.Outcome = Approved
	default:
		answer.Outcome = outdated
	}
	return answer, nil
}

// withdraw takes a question off the queue, once it was answered another way.
func (q Queue) withdraw(ctx context.Context, question Question) error {
	return q.update(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM approvals WHERE digest = ?`, question.digest())
		return err
	})
}

// Revoke drops the calls that a person left waiting under a role, and takes back each yes of theirs that has not been used.
func (q Queue) Revoke(ctx context.Context, personID, role string) error {
	asked, err := q.AskedBy(ctx, personID)
	if err != nil {
		return err
	}
	changes := []store.Statement{store.SQL(`UPDATE approvals SET granted = 0, answered_by = '', person = '' WHERE person = ? AND granted = 1`, personID)}
	for _, held := range asked {
		if held.Role == role {
			changes = append(changes, store.SQL(`DELETE FROM approvals WHERE id = ?`, held.ID))
		}
	}
	return q.update(ctx, func(tx *sql.Tx) error { return store.ExecAll(ctx, tx, changes...) })
}

// ErrNotWaiting means that no call waits under an id.
var ErrNotWaiting = errors.New("no call waits under that id: it has expired, changed or been answered; have the agent repeat the call")

// CheckApprover says why someone's yes to a question would not count, or returns nil.
func (q Queue) CheckApprover(held Held, personID string) error {
	return q.requestOf(held.Question).CheckApprover(personID)
}

// Answer stores and audits a person's answer to a question as they were shown it.
func (q Queue) Answer(ctx context.Context, held Held, answer guard.Answer) error {
	request, isYes := q.requestOf(held.Question), answer.Outcome == Approved
	if err := request.CheckApprover(answer.PersonID); err != nil && isYes {
		return err
	}
	var found bool
	audit := q.Guard.PrepareAnswered(ctx, request.Call, answer)
	err := q.update(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `UPDATE approvals SET granted = ?1, declined = 1 - CAST(?1 AS BIGINT), means = ?2, answered_by = ?3, person = ?4, expires = ?5
			WHERE id = ?6 AND granted = 0 AND (terms = ?7 AND declined = ?8 OR ?1 = 0)`,
			isYes, answer.Means, answer.By, answer.PersonID, deadline(request), held.ID, held.storedTerms(), held.Declined)
		if err != nil {
			return err
		}
		changed, err := result.RowsAffected()
		if err != nil || changed == 0 {
			return err
		}
		found = true
		// Audited before the commit, so that no answer counts without a trace.
		return audit()
	})
	if err == nil && !found {
		return ErrNotWaiting
	}
	return err
}

// update runs change once all that has expired is gone.
func (q Queue) update(ctx context.Context, change func(*sql.Tx) error) error {
	return q.Guard.Store().Update(ctx, schema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM approvals WHERE expires < ?`, time.Now().Unix()); err != nil {
			return err
		}
		return change(tx)
	})
}

// requestOf has the default settings if they are broken. The repeated call is then denied.
func (q Queue) requestOf(question Question) *guard.Request {
	request, _ := q.Guard.NewRequest(question.call())
	return request
}

func deadline(request *guard.Request) int64 {
	if request.NeedsSecondPerson() {
		return time.Now().Add(secondPersonLifetime).Unix()
	}
	return time.Now().Add(Lifetime).Unix()
}
