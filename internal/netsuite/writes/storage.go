package writes

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.State, Owner: "writes", Migrations: []string{`
	CREATE TABLE write_previews (
		fingerprint TEXT NOT NULL,
		scope       TEXT NOT NULL,
		caller      TEXT NOT NULL,
		connector   TEXT NOT NULL,
		tool        TEXT NOT NULL,
		record      TEXT NOT NULL,
		at          INTEGER NOT NULL,
		spent       INTEGER NOT NULL,
		input       TEXT NOT NULL,
		UNIQUE (fingerprint, scope)
	);
	CREATE TABLE write_reads (
		scope  TEXT NOT NULL,
		record TEXT NOT NULL,
		fields TEXT NOT NULL,
		at     INTEGER NOT NULL,
		data   TEXT NOT NULL,
		UNIQUE (scope, record, fields)
	);
	CREATE INDEX write_reads_by_age ON write_reads (at);
	CREATE TABLE writes (
		seq         INTEGER PRIMARY KEY,
		id          TEXT NOT NULL UNIQUE,
		at          INTEGER NOT NULL,
		scope       TEXT NOT NULL,
		origin      TEXT NOT NULL,
		call_id     TEXT NOT NULL,
		tool        TEXT NOT NULL,
		record_type TEXT NOT NULL,
		record_id   TEXT NOT NULL,
		external_id TEXT NOT NULL,
		fingerprint TEXT NOT NULL,
		content     TEXT NOT NULL,
		likeness    TEXT NOT NULL,
		appends     INTEGER NOT NULL,
		state       TEXT NOT NULL,
		answered    INTEGER NOT NULL,
		lost        INTEGER NOT NULL,
		read_back   TEXT NOT NULL,
		note        TEXT NOT NULL,
		before      TEXT NOT NULL,
		input       TEXT NOT NULL
	);
	CREATE INDEX writes_by_state ON writes (state, scope);
	CREATE INDEX writes_by_answer ON writes (scope, answered);
	CREATE INDEX writes_by_type ON writes (scope, record_type, at)`, `
	ALTER TABLE writes ADD COLUMN last_heard INTEGER NOT NULL DEFAULT 0;
	ALTER TABLE writes ADD COLUMN settled_by TEXT NOT NULL DEFAULT '';
	ALTER TABLE writes ADD COLUMN seen_in_part INTEGER NOT NULL DEFAULT 0;
	CREATE INDEX writes_by_call ON writes (call_id)`,
}, Postgres: map[int]string{
	// A B-tree takes no long key, and these hold text from outside.
	1: `ALTER TABLE write_previews ADD COLUMN rowid BIGINT GENERATED ALWAYS AS IDENTITY;
	ALTER TABLE write_reads ADD COLUMN rowid BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, DROP CONSTRAINT write_reads_scope_record_fields_key;
	CREATE INDEX write_reads_by_record ON write_reads USING hash (record);
	DROP INDEX writes_by_call, writes_by_type;
	CREATE INDEX writes_by_type ON writes USING hash (record_type);
	CREATE INDEX writes_by_call ON writes USING hash (call_id)`,
}}

// withinScopeSQL picks the writes of the scope ?1, under any role or caller. '0' is the character after '/'.
const withinScopeSQL = `(scope = ?1 OR scope >= ?1 || '/' AND scope < ?1 || '0')`

// scopeStore is one scope's previews, reads and writes, inside a transaction.
type scopeStore struct {
	tx    *sql.Tx
	scope config.Scope
	now   time.Time
}

func newScopeStore(tx *sql.Tx, request *guard.Request) scopeStore {
	return scopeStore{tx: tx, scope: request.Scope, now: time.Now()}
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func collect[T any](ctx context.Context, db querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

const writeColumns = `id, at, origin, call_id, tool, record_type, record_id, external_id,
	fingerprint, content, likeness, appends, state, answered, lost, read_back, note, last_heard, settled_by, seen_in_part`

func selectWrites(ctx context.Context, db querier, where string, args ...any) ([]*Write, error) {
	return collect(ctx, db, func(rows *sql.Rows) (*Write, error) {
		var w Write
		var at, lastHeard int64
		var origin []byte
		err := rows.Scan(&w.ID, &at, &origin, &w.callID, &w.Tool, &w.RecordType, &w.RecordID, &w.ExternalID,
			&w.fingerprint, &w.content, &w.likeness, &w.appends, &w.State, &w.answered, &w.lost, &w.ReadBack, &w.Note, &lastHeard, &w.settledBy, &w.seenInPart)
		if err != nil {
			return nil, err
		}
		w.Time = time.UnixMilli(at).UTC()
		w.lastHeard = time.Duration(lastHeard) * time.Millisecond
		return &w, json.Unmarshal(origin, &w.Scope)
	}, `SELECT `+writeColumns+` FROM writes WHERE `+where, args...)
}

func (s scopeStore) writes(ctx context.Context, where string, args ...any) ([]*Write, error) {
	return selectWrites(ctx, s.tx, where, args...)
}

func (s scopeStore) addWrite(ctx context.Context, request *guard.Request, p *plan) (*Write, error) {
	w := &Write{
		Time: s.now, Scope: s.scope, Tool: p.tool, RecordType: p.recordType, RecordID: p.shown.recordID, ExternalID: p.shown.externalID, State: Asked,
		callID: request.ID, fingerprint: p.fingerprint(), content: p.content(), likeness: p.likeness(), appends: appendsLines(p.changes),
	}
	origin, err := json.Marshal(w.Scope, guard.Lenient())
	for added := int64(0); err == nil && added == 0; {
		var random [3]byte
		rand.Read(random[:])
		w.ID = "w_" + hex.EncodeToString(random[:])
		var result sql.Result
		result, err = s.tx.ExecContext(ctx, `INSERT INTO writes (`+writeColumns+`, scope, before, input)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, '', '', 0, '', 0, ?, ?, ?) ON CONFLICT (id) DO NOTHING`,
			w.ID, w.Time.UnixMilli(), string(origin), w.callID, w.Tool, w.RecordType, w.RecordID, w.ExternalID,
			w.fingerprint, w.content, w.likeness, w.appends, w.State, s.scope.Key(), p.before.canonical(), p.shownInput)
		if err == nil {
			added, err = result.RowsAffected()
		}
	}
	return w, err
}

// changeOne runs a conditional update, and reports whether its condition held. Of two that race, only one is told so.
func (s scopeStore) changeOne(ctx context.Context, statement string, args ...any) (bool, error) {
	result, err := s.tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed == 1, err
}

// save stores what can change of a write.
func (s scopeStore) save(ctx context.Context, w *Write) error {
	_, err := s.tx.ExecContext(ctx, `UPDATE writes SET record_id = ?, state = ?, answered = ?, lost = ?, read_back = ?, note = ?, last_heard = ?, settled_by = ?, seen_in_part = ? WHERE id = ?`,
		w.RecordID, w.State, w.answered, w.lost, w.ReadBack, w.Note, w.lastHeard.Milliseconds(), w.settledBy, w.seenInPart, w.ID)
	return err
}

// sent returns a write's draft, and what was known of the record before it.
func (s scopeStore) sent(ctx context.Context, w *Write) (d *draft, before *node, err error) {
	var input, old string
	if err := s.tx.QueryRowContext(ctx, `SELECT input, before FROM writes WHERE id = ?`, w.ID).Scan(&input, &old); err != nil {
		return nil, nil, err
	}
	d, _ = readDraft(w.Tool, []byte(input)) // a write that ran unchecked may be malformed
	before, _ = parse(old)                  // empty if the record had not been read
	return d, before, nil
}
