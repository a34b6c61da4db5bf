// Package shared keeps in the store what lets any replica answer a client's next
// request: its session, the form that it was shown, and messages for another replica.
package shared

import "nsx/internal/store"

// Times are in milliseconds.
var schema = store.Schema{Database: store.State, Owner: "gateway", Migrations: []string{`
	CREATE TABLE gateway_sessions (
		secret    TEXT PRIMARY KEY,
		caller    TEXT NOT NULL,
		id        TEXT NOT NULL,
		handshake BLOB NOT NULL,
		used      INTEGER NOT NULL
	);
	CREATE INDEX gateway_sessions_by_caller ON gateway_sessions (caller, used);
	CREATE INDEX gateway_sessions_by_use ON gateway_sessions (used);
	CREATE TABLE gateway_forms (
		secret   TEXT PRIMARY KEY,
		request  TEXT NOT NULL,
		question TEXT NOT NULL,
		shown    INTEGER NOT NULL,
		expires  INTEGER NOT NULL
	);
	CREATE TABLE gateway_mail (
		turn    INTEGER PRIMARY KEY,
		address TEXT NOT NULL,
		message BLOB NOT NULL,
		expires INTEGER NOT NULL
	)`,
}}
