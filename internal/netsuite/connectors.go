package netsuite

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.State, Owner: "netsuite", Migrations: []string{`
	CREATE TABLE netsuite_callers (
		turn      INTEGER PRIMARY KEY,
		session   TEXT NOT NULL,
		connector TEXT NOT NULL,
		UNIQUE (session, connector)
	);
	CREATE TABLE netsuite_retries (call TEXT PRIMARY KEY, failures INTEGER NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID`,
}}

// remember notes that a session called a NetSuite connector. Most calls repeat
// the one before, and then nothing is written.
func remember(ctx context.Context, request *guard.Request) error {
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return err
	}
	var session, connector string
	err = db.QueryRowContext(ctx, `SELECT session, connector FROM netsuite_callers ORDER BY turn DESC LIMIT 1`).Scan(&session, &connector)
	if errors.Is(err, sql.ErrNoRows) || err == nil && (session != request.Session || connector != request.Connector) {
		_, err = db.ExecContext(ctx, `REPLACE INTO netsuite_callers (session, connector) VALUES (?, ?)`, request.Session, request.Connector)
	}
	return request.Store.Explain(store.State, err)
}

// Connectors lists the servers that have been called as NetSuite: first the
// one that the session called last, or else the last one called at all.
func Connectors(ctx context.Context, s *store.Store, session string) ([]string, error) {
	if !s.Exists(store.State) {
		return nil, nil
	}
	db, err := s.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `
		SELECT connector FROM netsuite_callers GROUP BY connector
		ORDER BY max(iif(session = ?1 AND ?1 <> '', turn, 0)) DESC, max(turn) DESC`, session)
	if err != nil {
		return nil, s.Explain(store.State, err)
	}
	defer rows.Close()
	var names []string
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, s.Explain(store.State, rows.Err())
}

func wasSeen(ctx context.Context, s *store.Store, connector string) bool {
	seen, _ := Connectors(ctx, s, "") // a broken folder must not block every other server
	return slices.ContainsFunc(seen, func(name string) bool { return config.SameConnector(name, connector) })
}
