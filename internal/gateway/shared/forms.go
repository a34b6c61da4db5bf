package shared

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"nsx/internal/store"
)

// ErrNoForm means that a form has expired, has been answered, or was for another caller or call.
var ErrNoForm = errors.New("there is no such form")

// Form is a request for approval that a client is to answer by repeating its call.
type Form struct {
	// Question stands for what the person was asked.
	Question string
	Shown    time.Time
}

// Forms finds a form by its secret, the requestState, and only for the request that led to it.
type Forms struct{ Store *store.Store }

// Add keeps a form for some time.
func (f Forms) Add(ctx context.Context, secret, request string, form Form, lifetime time.Duration) error {
	return f.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM gateway_forms WHERE expires < ?`, time.Now().UnixMilli()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO gateway_forms (secret, request, question, shown, expires) VALUES (?, ?, ?, ?, ?)`,
			store.Digest(secret), request, form.Question, form.Shown.UnixMilli(), form.Shown.Add(lifetime).UnixMilli())
		return err
	})
}

// Take uses a form up. Of two tries, on whichever replicas, only one gets it.
func (f Forms) Take(ctx context.Context, secret, request string) (form Form, err error) {
	var shown int64
	err = f.Store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `DELETE FROM gateway_forms WHERE secret = ? AND request = ? AND expires >= ? RETURNING question, shown`,
			store.Digest(secret), request, time.Now().UnixMilli()).Scan(&form.Question, &shown)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return form, ErrNoForm
	}
	form.Shown = time.UnixMilli(shown)
	return form, err
}
