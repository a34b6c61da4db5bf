package names

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// keep is how long a name that was read is shown.
const keep = 24 * time.Hour

var schema = store.Schema{Database: store.State, Owner: "names", Migrations: []string{`
	CREATE TABLE record_names (
		scope  TEXT NOT NULL,
		kind   TEXT NOT NULL,
		id     TEXT NOT NULL,
		at     INTEGER NOT NULL,
		record TEXT NOT NULL,
		PRIMARY KEY (scope, kind, id)
	);
	CREATE INDEX record_names_by_age ON record_names (at)`,
}}

// sighting is what one read showed of one record.
type sighting struct {
	kind   Kind
	record Record
}

// save adds sightings to what is known. A read of a few fields leaves the others as they were.
func save(ctx context.Context, request *guard.Request, seen []sighting) error {
	now := time.Now()
	return request.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM record_names WHERE at < ?`, now.Add(-keep).UnixMilli()); err != nil {
			return err
		}
		for batch := range store.Batches(seen) {
			if err := merge(ctx, tx, request.Scope.Key(), batch, now); err != nil {
				return err
			}
		}
		return nil
	})
}

func merge(ctx context.Context, tx *sql.Tx, scope string, seen []sighting, now time.Time) error {
	known, err := stored(ctx, tx, scope, seen)
	if err != nil {
		return err
	}
	merged := map[Ref]Record{}
	for _, s := range seen {
		ref := Ref{Kind: s.kind, ID: s.record.ID}
		record := known[ref]
		// JSON leaves out the fields that the read did not show.
		shown, err := json.Marshal(s.record, guard.Lenient())
		if err == nil {
			err = json.Unmarshal(shown, &record, guard.Lenient())
		}
		if err != nil {
			return err
		}
		known[ref], merged[ref] = record, record
	}
	for refs := range store.Batches(slices.Collect(maps.Keys(merged))) {
		var args []any
		for _, ref := range refs {
			text, err := json.Marshal(merged[ref], guard.Lenient())
			if err != nil {
				return err
			}
			args = append(args, scope, ref.Kind, ref.ID, now.UnixMilli(), string(text))
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO record_names VALUES `+store.List("(?, ?, ?, ?, ?)", len(refs))+`
			ON CONFLICT (scope, kind, id) DO UPDATE SET at = excluded.at, record = excluded.record`, args...)
		if err != nil {
			return err
		}
	}
	return nil
}

// stored returns what is known of the records that were seen, and perhaps of others with the same ids.
func stored(ctx context.Context, tx *sql.Tx, scope string, seen []sighting) (map[Ref]Record, error) {
	var kinds, ids []any
	for _, s := range seen {
		kinds, ids = append(kinds, s.kind), append(ids, s.record.ID)
	}
	each := store.List("?", len(seen))
	rows, err := tx.QueryContext(ctx, `SELECT kind, id, record FROM record_names WHERE scope = ? AND kind IN (`+each+`) AND id IN (`+each+`)`,
		slices.Concat([]any{scope}, kinds, ids)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	known := map[Ref]Record{}
	for rows.Next() {
		var ref Ref
		var text []byte
		var record Record
		if err := rows.Scan(&ref.Kind, &ref.ID, &text); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &record, guard.Lenient()); err != nil {
			return nil, err
		}
		known[ref] = record
	}
	return known, rows.Err()
}

// Expire drops the names that are too old to show.
func Expire(ctx context.Context, request *guard.Request) error {
	return save(ctx, request, nil)
}

// load returns what reads showed of a record, which is nothing if none did.
func load(ctx context.Context, request *guard.Request, ref Ref) (Record, error) {
	record := Record{ID: ref.ID}
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return record, err
	}
	var text []byte
	err = db.QueryRowContext(ctx, `SELECT record FROM record_names WHERE scope = ? AND kind = ? AND id = ? AND at >= ?`,
		request.Scope.Key(), ref.Kind, ref.ID, time.Now().Add(-keep).UnixMilli()).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return record, nil
	}
	if err != nil {
		return record, request.Store.Explain(store.State, err)
	}
	return record, json.Unmarshal(text, &record, guard.Lenient())
}
