package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
	"nsx/internal/store"
)

// Reader reads a log and never changes it.
type Reader struct {
	path string
	// own is set for a data folder's log, which is absent until the first event.
	own bool
	// shared is set for a log that has no file.
	shared *store.Store
	// after is the last event that is passed over, or the zero Head.
	after Head
}

// Reader returns a reader of the store's log.
func (l Log) Reader() Reader {
	if l.store.Shared() {
		return Reader{shared: l.store}
	}
	return Reader{path: l.store.Path(string(store.Audit)), own: true}
}

// Copy returns a reader of a log that was copied to path.
func Copy(path string) Reader { return Reader{path: path} }

// Latest returns a reader of the last count events, and of those that follow.
// Its check of the chain takes the hash of the event before them on trust.
func (r Reader) Latest(ctx context.Context, count int) (Reader, error) {
	var last int64
	err := r.scan(ctx, newestFirst, func(stored row) bool {
		last = stored.Seq
		return false
	})
	if err != nil || last <= int64(count) {
		return r, err
	}
	r.after = Head{Seq: last - int64(count) - 1}
	err = r.scan(ctx, oldestFirst, func(stored row) bool {
		r.after = Head{Seq: last - int64(count), Hash: stored.Hash}
		return false
	})
	return r, err
}

// lowest is the least seq to read. A row below 1 was inserted, which a check must see.
func (r Reader) lowest() int64 {
	if r.after.Seq == 0 {
		return math.MinInt64
	}
	return r.after.Seq + 1
}

// row is an event as it is stored. Its body is valid until the next is read.
type row struct {
	Head
	body sql.RawBytes
}

func (r row) entry() Entry {
	entry := Entry{Seq: r.Seq, Hash: r.Hash}
	if err := json.Unmarshal(r.body, &entry.Event, rawjson.Tolerant()); err != nil {
		entry.Event = Event{Kind: Unreadable, Message: "This row holds no event; run `nsx audit verify`."}
	}
	return entry
}

// selection says which rows a scan visits, and in what order.
type selection int

const (
	oldestFirst selection = iota
	newestFirst
	// savingResults may also pick events that save none.
	savingResults
)

// query takes the first and last seq to include.
func (s selection) query() string {
	const span = `SELECT seq, coalesce(hash, ''), event FROM events WHERE seq BETWEEN ? AND ?`
	switch s {
	case newestFirst:
		return span + ` ORDER BY seq DESC`
	case savingResults:
		return span + ` AND event LIKE '%"saved":[%' ORDER BY seq`
	default:
		return span + ` ORDER BY seq`
	}
}

// scan visits the rows of one moment's log, until visit returns false.
func (r Reader) scan(ctx context.Context, wanted selection, visit func(row) bool) error {
	if r.shared != nil {
		return r.shared.Explain(store.Audit, r.scanShared(ctx, wanted, visit))
	}
	return r.scanFile(ctx, wanted, visit)
}

// scanShared reads a page at a time, so that it holds neither the log in memory nor a connection that calls need.
func (r Reader) scanShared(ctx context.Context, wanted selection, visit func(row) bool) error {
	const pageRows = 500
	db, err := r.shared.Open(ctx, schema)
	if err != nil {
		return err
	}
	var first, last int64
	if err := db.QueryRowContext(ctx, `SELECT coalesce(min(seq), 0), coalesce(max(seq), 0) FROM events`).Scan(&first, &last); err != nil {
		return err
	}
	first = max(first, r.lowest())
	for {
		page, err := readPage(ctx, db, fmt.Sprint(wanted.query(), " LIMIT ", pageRows), first, last)
		if err != nil {
			return err
		}
		for _, stored := range page {
			if !visit(stored) {
				return nil
			}
		}
		if len(page) < pageRows {
			return nil
		}
		if reached := page[pageRows-1].Seq; wanted == newestFirst {
			last = reached - 1
		} else {
			first = reached + 1
		}
	}
}

func readPage(ctx context.Context, db store.Querier, query string, first, last int64) (page []row, err error) {
	rows, err := db.QueryContext(ctx, query, first, last)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var stored row
		if err := rows.Scan(&stored.Seq, &stored.Hash, (*[]byte)(&stored.body)); err != nil {
			return nil, err
		}
		page = append(page, stored)
	}
	return page, rows.Err()
}

func (r Reader) scanFile(ctx context.Context, wanted selection, visit func(row) bool) (err error) {
	defer func() {
		remedy := "check the file, and that a copy has the -wal and -shm files that lay beside it"
		if errors.Is(err, store.ErrNewer) {
			remedy = "upgrade nsx"
		}
		if err != nil {
			err = fmt.Errorf("cannot read %s as an audit log: %w; %s", r.path, err, remedy)
		}
	}()
	db, err := store.OpenReadOnly(ctx, r.path)
	if r.own && errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer db.Close()

	// A process may have made the file and not yet the table.
	var version int
	if err := db.QueryRowContext(ctx, `SELECT ifnull(max(version), 0) FROM migrations WHERE owner = ?`, schema.Owner).Scan(&version); err != nil {
		return err
	}
	if version > len(schema.Migrations) {
		return store.ErrNewer
	}
	rows, err := db.QueryContext(ctx, wanted.query(), r.lowest(), int64(math.MaxInt64))
	if err != nil && r.own && version == 0 {
		return nil
	} else if err != nil {
		return err
	}
	defer rows.Close()
	var current row
	for rows.Next() {
		if err := rows.Scan(&current.Seq, &current.Hash, &current.body); err != nil {
			return err
		}
		if !visit(current) {
			break
		}
	}
	return rows.Err()
}

// Entries yields the events that match, oldest first, and last any error.
func (r Reader) Entries(ctx context.Context, filter Filter) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		wanted := true
		err := r.scan(ctx, oldestFirst, func(stored row) bool {
			if entry := stored.entry(); filter.Matches(entry.Event) {
				wanted = yield(entry, nil)
			}
			return wanted
		})
		if err != nil && wanted {
			yield(Entry{}, err)
		}
	}
}

// Tail returns the last count events that match, oldest first.
func (r Reader) Tail(ctx context.Context, filter Filter, count int) ([]Entry, error) {
	var entries []Entry
	err := r.scan(ctx, newestFirst, func(stored row) bool {
		if entry := stored.entry(); len(entries) < count && filter.Matches(entry.Event) {
			entries = append(entries, entry)
		}
		return len(entries) < count
	})
	slices.Reverse(entries)
	return entries, err
}

// WriteLines writes the events that match as JSON lines, and returns how many.
// A line is the stored event, byte for byte, with seq and hash put in front.
func (r Reader) WriteLines(ctx context.Context, out io.Writer, filter Filter) (count int, err error) {
	var writeErr error
	err = r.scan(ctx, oldestFirst, func(stored row) bool {
		entry := stored.entry()
		if !filter.Matches(entry.Event) {
			return true
		}
		body := stored.body
		if entry.Time.IsZero() || body[0] != '{' || slices.Contains(body, '\n') {
			body, _ = json.Marshal(entry.Event, rawjson.Tolerant()) // not as nsx wrote it, so what could be read of it
		}
		hash, _ := jsontext.AppendQuote(nil, stored.Hash) // bad UTF-8 is replaced, which will do
		_, writeErr = fmt.Fprintf(out, "{\"seq\":%d,\"hash\":%s,%s\n", stored.Seq, hash, body[1:])
		count++
		return writeErr == nil
	})
	return count, errors.Join(err, writeErr)
}
