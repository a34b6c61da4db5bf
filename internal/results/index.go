package results

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/config"
	"nsx/internal/rawjson"
	"nsx/internal/store"
	"nsx/internal/table"
)

// A row is a draft while its files are written, so that retention also finds
// the files of a process that died. Since is when its oldest rows were fetched.
func schema() store.Schema {
	return store.Schema{Database: store.State, Owner: "results", Migrations: []string{`
		CREATE TABLE results (
			seq       INTEGER PRIMARY KEY,
			id        TEXT NOT NULL UNIQUE,
			state     TEXT NOT NULL CHECK (state IN ('draft', 'saved', 'expired')),
			caller    TEXT NOT NULL,
			connector TEXT NOT NULL,
			session   TEXT NOT NULL,
			since     INTEGER NOT NULL,
			series    TEXT NOT NULL,
			run       TEXT NOT NULL,
			detail    TEXT NOT NULL
		);
		CREATE INDEX results_by_age ON results (connector, since) WHERE state <> 'expired';
		CREATE INDEX results_by_series ON results (series);
		CREATE INDEX results_by_run ON results (run);`,
	}}
}

// entry is a row of the index.
type entry struct {
	Result
	state string
	since int64
}

// query returns this caller's rows that meet a condition, which may end in ORDER BY and LIMIT.
func (s *Store) query(ctx context.Context, condition string, args ...any) ([]entry, error) {
	if !s.store.Exists(store.State) {
		return nil, nil
	}
	db, err := s.store.Open(ctx, schema())
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, "SELECT state, since, run, detail FROM results WHERE caller = ? AND "+condition, append([]any{s.caller}, args...)...)
	if err != nil {
		return nil, s.store.Explain(store.State, err)
	}
	defer rows.Close()
	var entries []entry
	for rows.Next() {
		var e entry
		var detail sql.RawBytes
		if err := rows.Scan(&e.state, &e.since, &e.run, &detail); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(detail, &e.Result, rawjson.Tolerant()); err != nil {
			return nil, s.store.Explain(store.State, err)
		}
		// The index holds only the file's name, so that the data folder can move.
		e.File = s.path(e.File)
		entries = append(entries, e)
	}
	return entries, s.store.Explain(store.State, rows.Err())
}

// Find returns what is known of a result. An expired one gives an [ExpiredError].
func (s *Store) Find(ctx context.Context, id string) (Result, error) {
	const width = 40
	id = strings.ToLower(strings.TrimSpace(id))
	if !IsID(id) {
		return Result{}, fmt.Errorf("%w %s: an id looks like r_7f3a2c", ErrNotFound, table.Quote(id, width))
	}
	if err := s.Expire(ctx); err != nil {
		return Result{}, err
	}
	found, err := s.query(ctx, "id = ? AND state <> 'draft'", id)
	switch {
	case err != nil:
		return Result{}, err
	case len(found) == 0:
		return Result{}, fmt.Errorf("%w %s", ErrNotFound, id)
	case found[0].state == "expired":
		return Result{}, &ExpiredError{found[0].Result}
	}
	err = s.markStale(ctx, found)
	return found[0].Result, err
}

// Filter narrows a listing. The zero value takes everything.
type Filter struct {
	// Connector is matched as [config.SameConnector] does.
	Connector string
	// WithFiles also takes the results of no connector: imports, and what was made from them.
	WithFiles bool
	Session   string
	Limit     int
}

// List returns saved results, newest first.
func (s *Store) List(ctx context.Context, filter Filter) ([]Result, error) {
	if err := s.Expire(ctx); err != nil {
		return nil, err
	}
	limit := filter.Limit
	if limit <= 0 || filter.Connector != "" {
		limit = -1
	}
	entries, err := s.query(ctx, "state = 'saved' AND ? IN ('', session) ORDER BY seq DESC LIMIT ?", filter.Session, limit)
	if err == nil {
		err = s.markStale(ctx, entries)
	}
	var list []Result
	for _, e := range entries {
		if filter.Limit > 0 && len(list) == filter.Limit {
			break
		}
		if filter.Connector == "" || filter.WithFiles && e.Scope.Connector == "" || config.SameConnector(filter.Connector, e.Scope.Connector) {
			list = append(list, e.Result)
		}
	}
	return list, err
}
