package reconcile

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/netsuite/ledger"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.State, Owner: "reconcile", Migrations: []string{`
	CREATE TABLE reconciliations (
		scope      TEXT NOT NULL,
		account    TEXT NOT NULL,
		subsidiary TEXT NOT NULL,
		last_day   TEXT NOT NULL,
		record     TEXT NOT NULL,
		PRIMARY KEY (scope, account, subsidiary, last_day)
	)`}}

const putRecord = `INSERT INTO reconciliations (scope, account, subsidiary, last_day, record) VALUES (?, ?, ?, ?, ?)
	ON CONFLICT (scope, account, subsidiary, last_day) DO UPDATE SET record = excluded.record`

// History keeps one account's reconciliations. They do not expire.
type History struct {
	Store store.Tables
	// Scope is a [config.Scope]'s key.
	Scope string
	Book  *ledger.CashBook
}

type record struct {
	Choices []Choice `json:"choices,omitzero"`
	Carried Carried  `json:"carried"`
}

// Load returns what the period before carried, or nil, and the choices made in the book's own period.
func (h History) Load(ctx context.Context) (previous *Carried, choices []Choice, err error) {
	db, err := h.Store.Open(ctx, schema)
	if err != nil {
		return nil, nil, err
	}
	before, err := h.read(ctx, db, h.Book.From.AddDate(0, 0, -1))
	if err != nil {
		return nil, nil, err
	}
	own, err := h.read(ctx, db, h.Book.To)
	if before != nil {
		previous = &before.Carried
	}
	if own != nil {
		choices = own.Choices
	}
	return previous, choices, err
}

func (h History) read(ctx context.Context, db store.Querier, lastDay time.Time) (found *record, err error) {
	var text string
	err = db.QueryRowContext(ctx, `SELECT record FROM reconciliations WHERE scope = ? AND account = ? AND subsidiary = ? AND last_day = ?`,
		h.Scope, h.Book.Account.ID, h.Book.Subsidiary.ID, lastDay.Format(time.DateOnly)).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, h.Store.Explain(store.State, err)
	}
	return found, json.Unmarshal([]byte(text), &found)
}

// Save keeps a result in place of the period's last. loaded is what [History.Load] gave as its choices.
func (h History) Save(ctx context.Context, result *Result, loaded []Choice) error {
	text, err := json.Marshal(record{Choices: result.Choices, Carried: result.Carried}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return h.Store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		stored, err := h.read(ctx, tx, h.Book.To)
		if err != nil {
			return err
		}
		if stored != nil && fmt.Sprint(stored.Choices) != fmt.Sprint(loaded) {
			return errors.New("another run has just made choices in this reconciliation; run it again")
		}
		_, err = tx.ExecContext(ctx, putRecord,
			h.Scope, h.Book.Account.ID, h.Book.Subsidiary.ID, h.Book.To.Format(time.DateOnly), string(text))
		return err
	})
}
