package audit

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/store"
)

var schema = store.Schema{Database: store.Audit, Owner: "audit", Migrations: []string{
	`CREATE TABLE events (seq INTEGER PRIMARY KEY, event TEXT NOT NULL, hash TEXT NOT NULL)`,
}}

// Log is the audit log of a data folder.
type Log struct{ store *store.Store }

// New returns the log in a store.
func New(s *store.Store) Log { return Log{s} }

// Append stamps an event with the time and adds it to the chain.
func (l Log) Append(ctx context.Context, event Event) error {
	return l.store.Update(ctx, schema, func(tx *sql.Tx) error {
		var seq int64
		var previous string
		err := tx.QueryRowContext(ctx, `SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1`).Scan(&seq, &previous)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		// Stamped under the lock, so that times run in the order of the chain.
		event.Time = time.Now().UTC().Truncate(time.Millisecond)
		body, err := json.Marshal(event, asSent())
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO events VALUES (?, ?, ?)`, seq+1, string(body), link(previous, seq+1, body))
		return err
	})
}

// Tail returns the last count events, oldest first.
func (l Log) Tail(ctx context.Context, count int) ([]Entry, error) {
	db, err := l.store.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT seq, event, hash FROM events ORDER BY seq DESC LIMIT ?`, count)
	if err != nil {
		return nil, l.store.Explain(store.Audit, err)
	}
	defer rows.Close()

	var entries []Entry
	for rows.Next() {
		var entry Entry
		var body []byte
		if err := rows.Scan(&entry.Seq, &body, &entry.Hash); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(body, &entry.Event, asSent()); err != nil {
			return nil, fmt.Errorf("event %d cannot be read: %w", entry.Seq, err)
		}
		entries = append(entries, entry)
	}
	slices.Reverse(entries)
	return entries, l.store.Explain(store.Audit, rows.Err())
}

// link is the hash that ties an event to its place and to all before it.
func link(previous string, seq int64, body []byte) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%s", previous, seq, body))
	return hex.EncodeToString(sum[:])
}

// asSent lets the log hold arguments that were denied for being malformed.
func asSent() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
