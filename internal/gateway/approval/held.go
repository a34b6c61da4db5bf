package approval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// Held is a question that waits under an id.
type Held struct {
	ID      string    `json:"id"`
	Expires time.Time `json:"expires"`
	Question
	// Declined is set after a no that the agent has yet to hear. Until then it can become a yes.
	Declined bool `json:"-"`
	// Granted is set after a yes that the agent has yet to use.
	Granted    bool   `json:"-"`
	AnsweredBy string `json:"-"`
}

// Path returns where the gateway's pages show a held question.
func Path(id string) string { return "/writes/" + id }

// Fingerprint changes with anything that a person is shown of the call. A repeated call may change that under one id.
func (h Held) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", h.ID, h.Reason, h.Parts, h.Arguments, h.Terms)))
}

// All lists the questions, answered or not, oldest first.
func (q Queue) All(ctx context.Context) ([]Held, error) { return q.list(ctx, `TRUE`) }

// AskedBy lists one person's questions, answered or not, oldest first.
func (q Queue) AskedBy(ctx context.Context, personID string) ([]Held, error) {
	return q.list(ctx, `asker = ?`, personID)
}

// Unapproved lists the questions that have no yes, oldest first.
func (q Queue) Unapproved(ctx context.Context) ([]Held, error) { return q.list(ctx, `granted = 0`) }

// Find returns one question, or [ErrNotWaiting].
func (q Queue) Find(ctx context.Context, id string) (Held, error) {
	found, err := q.list(ctx, `id = ?`, id)
	if err != nil {
		return Held{}, err
	}
	if len(found) == 0 {
		return Held{}, ErrNotWaiting
	}
	return found[0], nil
}

func (q Queue) list(ctx context.Context, condition string, args ...any) (list []Held, err error) {
	defer func() { err = q.Guard.Store().Explain(store.State, err) }()
	db, err := q.Guard.Store().Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT id, question, expires, declined, granted, answered_by, terms FROM approvals
		WHERE `+condition+` AND expires >= ? ORDER BY rowid`, append(args, time.Now().Unix())...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var held Held
		var text, terms string
		var expires int64
		if err := rows.Scan(&held.ID, &text, &expires, &held.Declined, &held.Granted, &held.AnsweredBy, &terms); err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(text), &held.Question, guard.Lenient()); err != nil {
			return nil, err
		}
		held.Expires = time.Unix(expires, 0).UTC()
		held.Terms = strings.Fields(terms)
		list = append(list, held)
	}
	return list, rows.Err()
}
