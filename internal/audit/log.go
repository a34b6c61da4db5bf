package audit

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/rawjson"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.Audit, Owner: "audit", Migrations: []string{
	`CREATE TABLE events (seq INTEGER PRIMARY KEY, event TEXT NOT NULL, hash TEXT NOT NULL)`,
}}

// Log is the audit log of a store. Replicas that share one add to one chain.
type Log struct{ store *store.Store }

// New returns the log in a store.
func New(s *store.Store) Log { return Log{s} }

// Open does ahead of time what the first event would have to wait for.
func (l Log) Open(ctx context.Context) error {
	_, err := l.store.Open(ctx, schema)
	return err
}

// Append stamps events with the time and adds them to the chain, all or none.
// Any event outlasts a crash of nsx. One about a write, a setting or a run also
// outlasts a power cut, which costs a wait for the disk that reads are spared.
func (l Log) Append(ctx context.Context, events ...Event) error {
	_, err := l.AppendLinked(ctx, events...)
	return err
}

// AppendLinked is [Log.Append], and returns the last event as it was stored.
func (l Log) AppendLinked(ctx context.Context, events ...Event) (last Link, err error) {
	update := l.store.Update
	for _, event := range events {
		if event.Write != nil || event.Kind == Settings || event.Kind == Run {
			update = l.store.UpdateDurably
		}
	}
	err = update(ctx, schema, func(tx *sql.Tx) error {
		var head Head
		err := tx.QueryRowContext(ctx, `SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1`).Scan(&head.Seq, &head.Hash)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		// Stamped under the lock, so that times run in the order of the chain.
		now := time.Now().UTC().Truncate(time.Millisecond)
		for _, event := range events {
			event.Time = now
			// The log must hold arguments that were denied for being malformed.
			body, err := json.Marshal(event, rawjson.Tolerant())
			if err != nil {
				return err
			}
			last = Link{Previous: head.Hash, Event: string(body)}
			head = head.next(body)
			last.Seq, last.Hash = head.Seq, head.Hash
			if _, err := tx.ExecContext(ctx, `INSERT INTO events VALUES (?, ?, ?)`, last.Seq, last.Event, last.Hash); err != nil {
				return err
			}
		}
		return nil
	})
	return last, err
}

// next returns the head of the chain once an event is added. Its hash ties the
// event to its place and to all before it.
func (h Head) next(body []byte) Head {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s\n%d\n", h.Hash, h.Seq+1)
	hash.Write(body)
	return Head{Seq: h.Seq + 1, Hash: hex.EncodeToString(hash.Sum(nil))}
}
