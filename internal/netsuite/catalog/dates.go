package netsuite

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/netsuite/rows"
	"nsx/internal/store"
	"nsx/internal/table"
)

var datesSchema = store.Schema{Database: store.State, Owner: "netsuite_dates", Migrations: []string{
	`CREATE TABLE netsuite_dates (scope TEXT PRIMARY KEY, date_order TEXT NOT NULL, changed INTEGER NOT NULL) WITHOUT ROWID`,
}}

// dateFormat returns what the scope's results have proved. What cannot be read
// counts as unknown, which only leaves more dates as text.
func dateFormat(ctx context.Context, request *guard.Request) (format rows.DateFormat) {
	if db, err := request.Store.Open(ctx, datesSchema); err == nil {
		_ = db.QueryRowContext(ctx, `SELECT date_order, changed FROM netsuite_dates WHERE scope = ?`, request.Scope.Key()).
			Scan(&format.Order, &format.Changed)
	}
	return format
}

// learnDateOrder keeps the order that a result proved. The latest proof wins,
// because the format is a preference that the user can change.
func learnDateOrder(ctx context.Context, request *guard.Request, known rows.DateFormat, proven table.DateOrder) error {
	format := rows.DateFormat{Order: proven, Changed: known.Order != "" && known.Order != proven}
	if proven == "" || format == known {
		return nil
	}
	db, err := request.Store.Open(ctx, datesSchema)
	if err == nil {
		_, err = db.ExecContext(ctx, `REPLACE INTO netsuite_dates VALUES (?, ?, ?)`, request.Scope.Key(), format.Order, format.Changed)
	}
	return request.Store.Explain(store.State, err)
}
