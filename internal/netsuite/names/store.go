package names

import (
	"context"
	"database/sql"
	"errors"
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
		upsert, err := tx.PrepareContext(ctx, `INSERT INTO record_names VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET at = ?4, record = json_patch(record, ?5)`)
		if err != nil {
			return err
		}
		defer upsert.Close()
		for _, s := range seen {
			record, err := json.Marshal(s.record, guard.Lenient())
			if err != nil {
				return err
			}
			if _, err := upsert.ExecContext(ctx, request.Scope.Key(), s.kind, s.record.ID, now.UnixMilli(), string(record)); err != nil {
				return err
			}
		}
		return nil
	})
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
