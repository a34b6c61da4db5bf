package results

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/config"
	"nsx/internal/rawjson"
	"nsx/internal/store"
	"nsx/internal/table"
)

// A large result's row is a draft while its files are written, so that retention also finds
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
		`ALTER TABLE results ADD COLUMN role TEXT NOT NULL DEFAULT ''`,
	}, Postgres: map[int]string{
		// SQLite ends every index in seq by itself. A team also has too many results to read them all for the expired ones.
		0: `DROP INDEX results_by_series, results_by_run;
		CREATE INDEX results_by_series ON results (series, seq);
		CREATE INDEX results_by_run ON results (run, seq);
		CREATE INDEX results_expired ON results (connector, since) WHERE state = 'expired'`,
	}}
}

// entry is a row of the index. Its JSON is the row's detail.
type entry struct {
	Result
	Layout layout `json:"layout,omitzero"`

	state string
	since int64
}

// detail holds only the file's name, so that the data folder can move.
func (e entry) detail() (string, error) {
	e.File = e.fileName
	detail, err := json.Marshal(e, rawjson.Tolerant())
	return string(detail), err
}

// write replaces the entry's row.
func (e entry) write(ctx context.Context, tx *sql.Tx) error {
	detail, err := e.detail()
	if err == nil {
		_, err = tx.ExecContext(ctx, "UPDATE results SET state = ?, detail = ? WHERE id = ? AND state <> 'expired'", e.state, detail, e.ID)
	}
	return err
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
	entries, err := s.entries(ctx, db, "caller = ? AND role IN ('', ?) AND "+condition, append([]any{s.caller, s.Role}, args...)...)
	return entries, s.store.Explain(store.State, err)
}

// entries returns the rows of every caller that meet a condition.
func (s *Store) entries(ctx context.Context, db store.Querier, condition string, args ...any) ([]entry, error) {
	rows, err := db.QueryContext(ctx, "SELECT id, state, since, run, detail FROM results WHERE "+condition, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []entry
	for rows.Next() {
		var e entry
		var detail sql.RawBytes
		if err := rows.Scan(&e.ID, &e.state, &e.since, &e.run, &detail); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(detail, &e, rawjson.Tolerant()); err != nil {
			return nil, err
		}
		e.fileName = e.File
		e.File = s.shownFile(e.Result)
		entries = append(entries, e)
	}
	return entries, rows.Err()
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
	if err := s.markStale(ctx, found); err != nil {
		return Result{}, err
	}
	result := found[0].Result
	if result.later, err = s.laterPages(ctx, result); result.later != "" {
		result.Warnings = append(result.Warnings, result.later)
	}
	return result, err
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
		limit = math.MaxInt32
	}
	entries, err := s.query(ctx, "state = 'saved' AND CAST(? AS TEXT) IN ('', session) ORDER BY seq DESC LIMIT ?", filter.Session, limit)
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
