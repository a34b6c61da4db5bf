package netsuite

import (
	"context"
	"database/sql"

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
	CREATE TABLE netsuite_retries (call TEXT PRIMARY KEY, failures INTEGER NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID`, `
	CREATE TABLE netsuite_prefixes (
		turn      INTEGER PRIMARY KEY,
		connector TEXT NOT NULL,
		prefix    TEXT NOT NULL,
		UNIQUE (connector, prefix)
	);
	INSERT INTO netsuite_prefixes (connector, prefix) SELECT DISTINCT connector, '' FROM netsuite_callers`,
}, Postgres: map[int]string{
	// A B-tree takes no long key, and a prefix is text from outside. Only one is added at a time.
	1: `ALTER TABLE netsuite_prefixes DROP CONSTRAINT netsuite_prefixes_connector_prefix_key`,
}}

// remember notes that a session called a NetSuite connector. Most calls repeat
// the one before, and then nothing is written.
func remember(ctx context.Context, request *guard.Request) error {
	if request.Sample {
		return nil // it must never become the connector that commands use unasked
	}
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return err
	}
	session := request.Session
	if request.Caller != "" {
		session = "" // a gateway's callers name their connector, and would each cause a write as they take turns
	}
	var repeats bool
	err = db.QueryRowContext(ctx, `
		SELECT EXISTS (SELECT 1 FROM netsuite_callers WHERE turn = (SELECT max(turn) FROM netsuite_callers) AND session = ?1 AND connector = ?2)
			AND EXISTS (SELECT 1 FROM netsuite_prefixes WHERE turn = (SELECT max(turn) FROM netsuite_prefixes) AND connector = ?2 AND prefix = ?3)`,
		session, request.Connector, request.Prefix).Scan(&repeats)
	if err != nil || repeats {
		return request.Store.Explain(store.State, err)
	}
	return request.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		// A new row gets the last turn.
		return store.ExecAll(ctx, tx,
			store.SQL(`DELETE FROM netsuite_callers WHERE session = ? AND connector = ?`, session, request.Connector),
			store.SQL(`INSERT INTO netsuite_callers (session, connector) VALUES (?, ?)`, session, request.Connector),
			store.SQL(`DELETE FROM netsuite_prefixes WHERE connector = ? AND prefix = ?`, request.Connector, request.Prefix),
			store.SQL(`INSERT INTO netsuite_prefixes (connector, prefix) VALUES (?, ?)`, request.Connector, request.Prefix))
	})
}

// Connectors lists the servers that have been called as NetSuite: first the
// one that the session called last, or else the last one called at all.
func Connectors(ctx context.Context, s store.Tables, session string) ([]string, error) {
	if !s.Exist() {
		return nil, nil
	}
	db, err := s.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `
		SELECT connector FROM netsuite_callers GROUP BY connector
		ORDER BY max(CASE WHEN session = ?1 AND ?1 <> '' THEN turn ELSE 0 END) DESC, max(turn) DESC`, session)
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
