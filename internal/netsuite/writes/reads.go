package writes

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"nsx/internal/store"
)

// keepReads is how long a record's values are offered as the old ones, and how
// long after a write a read counts as its read-back.
const keepReads = 24 * time.Hour

// reading is a record as one call of ns_getRecord gave it.
type reading struct {
	data *node
	// fields is the call's argument of that name. It is empty for a whole record.
	fields string
	at     time.Time
	// known has what nsx knew before this read of each record that it points at.
	known map[*node]knownRecord
}

// field returns a field's value: null if it is empty, and nil if the read does
// not tell. A name after ", " was not asked for, since the connector trims no space.
func (r reading) field(name string) *node {
	asked := r.fields == "" || strings.Contains(strings.ToLower(","+r.fields+","), strings.ToLower(","+name+","))
	if !asked && r.data.find(name) == nil {
		return nil
	}
	return within(r.data, name)
}

// showsLines reports whether the connector gave any sublist with its lines.
func (r reading) showsLines() bool {
	return slices.ContainsFunc(r.data.keys(), func(name string) bool {
		lines, _ := within(r.data, name).lines()
		return len(lines) > 0 && lines[0].is('{') && !lines[0].isReference()
	})
}

// within returns a part of what was read: null if it is empty, and nil if it is
// not known, as when the connector gave a link to it or only some of its lines.
func within(read *node, name string) *node {
	if read == nil {
		return nil
	}
	part := read.find(name)
	if lines, _ := part.lines(); part.isOnlyLinks() || part.get("hasMore").is('t') || len(lines) > 0 && lines[0].isOnlyLinks() {
		return nil
	}
	return cmp.Or(part, null())
}

func recordKey(recordType, recordID string) string { return recordType + "/" + recordID }

func (s scopeStore) addRead(ctx context.Context, record string, read reading) error {
	err := s.expire(ctx)
	if err == nil {
		err = store.ExecAll(ctx, s.tx,
			store.SQL(`DELETE FROM write_reads WHERE scope = ? AND record = ? AND fields = ?`, s.scope.Key(), record, read.fields),
			store.SQL(`INSERT INTO write_reads VALUES (?, ?, ?, ?, ?)`, s.scope.Key(), record, read.fields, s.now.UnixMilli(), read.data.canonical()))
	}
	return err
}

// expire drops every scope's old reads and previews.
func (s scopeStore) expire(ctx context.Context) error {
	oldest := s.now.Add(-keepReads).UnixMilli()
	return store.ExecAll(ctx, s.tx, store.SQL(`DELETE FROM write_reads WHERE at < ?`, oldest), store.SQL(`DELETE FROM write_previews WHERE at < ?`, oldest))
}

// forgetReads drops what a write has made stale.
func (s scopeStore) forgetReads(ctx context.Context, w *Write) error {
	_, err := s.tx.ExecContext(ctx, `DELETE FROM write_reads WHERE scope = (SELECT scope FROM writes WHERE id = ?) AND record = ?`, w.ID, recordKey(w.RecordType, w.RecordID))
	return err
}

// oldValues returns some fields of the record that a draft updates, as it spells them,
// each from the latest read that tells of it, and the time of the oldest read among those.
func (s scopeStore) oldValues(ctx context.Context, d *draft, names ...string) (before *node, at time.Time, err error) {
	reads, err := collect(ctx, s.tx, func(rows *sql.Rows) (read reading, err error) {
		var data string
		var millis int64
		if err := rows.Scan(&read.fields, &millis, &data); err != nil {
			return read, err
		}
		read.at = time.UnixMilli(millis)
		read.data, err = parse(data)
		return read, err
	}, `SELECT fields, at, data FROM write_reads WHERE scope = ? AND record = ? AND at >= ? ORDER BY rowid DESC`,
		s.scope.Key(), recordKey(d.recordType, d.recordID), s.now.Add(-keepReads).UnixMilli())

	before = newObject()
	for _, read := range reads {
		at = cmp.Or(at, read.at)
		for _, name := range names {
			if value := read.field(name); value != nil && before.find(name) == nil {
				before.set(cmp.Or(read.data.spelling(name), name), value)
				at = read.at
			}
		}
	}
	return before, at, err
}
