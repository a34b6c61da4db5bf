package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/rawjson"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.Audit, Owner: "audit", Migrations: []string{
	`CREATE TABLE events (seq INTEGER PRIMARY KEY, event TEXT NOT NULL, hash TEXT NOT NULL)`,
}}

// Log is the audit log of a store. Replicas that share one add to one chain.
type Log struct {
	store *store.Store
	// head is where this Log's last event left the chain. Another writer may have added to it since.
	head *atomic.Pointer[Head]
}

// New returns the log in a store.
func New(s *store.Store) Log { return Log{store: s, head: new(atomic.Pointer[Head])} }

// Warm does ahead of time what the first event would have to wait for.
func (l Log) Warm(ctx context.Context) error { return l.store.Warm(ctx, schema) }

// Append stamps events with the time and adds them to the chain, all or none.
// Any event outlasts a crash of nsx. One about a write, a setting or a run also
// outlasts a power cut, which costs a wait for the disk that reads are spared.
// In a shared store every event does, and with it all that was committed before.
func (l Log) Append(ctx context.Context, events ...Event) error {
	_, err := l.AppendLinked(ctx, events...)
	return err
}

// AppendLinked is [Log.Append], and returns the last event as it was stored.
func (l Log) AppendLinked(ctx context.Context, events ...Event) (Link, error) {
	own := &appending{events: events}
	if l.store.Shared() {
		l.appendInBatch(own)
		return own.last, own.err
	}
	inTransaction := func(tx *sql.Tx) error { return extend(ctx, tx, own) }
	var err error
	if slices.ContainsFunc(events, outlastsPowerCut) {
		err = l.store.UpdateDurably(ctx, schema, inTransaction)
	} else if !l.appendToKnownHead(ctx, own) {
		err = l.store.Update(ctx, schema, inTransaction)
	}
	if err = cmp.Or(own.err, err); err == nil {
		l.head.Store(new(own.last.Head()))
	}
	return own.last, err
}

func outlastsPowerCut(event Event) bool {
	return event.Write != nil || event.Kind == Settings || event.Kind == Run
}

// appendToKnownHead adds one event to a folder's log in one statement, which takes half
// as long as a transaction. It reports false, and adds nothing, if the head has moved.
func (l Log) appendToKnownHead(ctx context.Context, own *appending) (isSettled bool) {
	head := l.head.Load()
	if head == nil || len(own.events) != 1 {
		return false
	}
	links, err := linked(*head, now(), own.events)
	if err != nil {
		return false
	}
	db, err := l.store.Open(ctx, schema)
	if err != nil {
		return false
	}
	own.last = links[0]
	// After any other head the hash is NULL, which the table does not take.
	inserted, err := db.ExecContext(ctx, `INSERT OR IGNORE INTO events VALUES (?1, ?2,
		CASE (SELECT hash FROM events ORDER BY seq DESC LIMIT 1) WHEN ?4 THEN ?3 END)`,
		own.last.Seq, own.last.Event, own.last.Hash, head.Hash)
	var count int64
	if err == nil {
		count, err = inserted.RowsAffected()
	}
	own.err = l.store.Explain(store.Audit, err)
	return err != nil || count > 0
}

// now stamps events. It is called once their head is known, so that times run in the order of the chain.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// appending is one call's events, and what came of them.
type appending struct {
	events []Event
	last   Link
	err    error
	done   chan struct{}
}

// extend adds to the chain. Events that cannot be encoded fail their own call alone.
func extend(ctx context.Context, tx *sql.Tx, calls ...*appending) error {
	var head Head
	err := tx.QueryRowContext(ctx, `SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1`).Scan(&head.Seq, &head.Hash)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	stamp := now()
	var links []Link
	for _, call := range calls {
		var own []Link
		if own, call.err = linked(head, stamp, call.events); len(own) > 0 {
			call.last = own[len(own)-1]
			head, links = call.last.Head(), append(links, own...)
		}
	}
	for batch := range store.Batches(links) {
		var args []any
		for _, link := range batch {
			args = append(args, link.Seq, link.Event, link.Hash)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO events VALUES `+store.List("(?, ?, ?)", len(batch)), args...); err != nil {
			return err
		}
	}
	return nil
}

// linked returns events as the links that follow a head.
func linked(head Head, stamp time.Time, events []Event) (links []Link, err error) {
	for _, event := range events {
		event.Time = stamp
		// The log must hold arguments that were denied for being malformed.
		body, err := json.Marshal(event, rawjson.Tolerant())
		if err != nil {
			return nil, err
		}
		next := head.next(body)
		links = append(links, Link{Seq: next.Seq, Previous: head.Hash, Hash: next.Hash, Event: string(body)})
		head = next
	}
	return links, nil
}

// next returns the head of the chain once an event is added. Its hash ties the
// event to its place and to all before it.
func (h Head) next(body []byte) Head {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s\n%d\n", h.Hash, h.Seq+1)
	hash.Write(body)
	return Head{Seq: h.Seq + 1, Hash: hex.EncodeToString(hash.Sum(nil))}
}
