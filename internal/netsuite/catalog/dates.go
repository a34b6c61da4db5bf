package catalog

import (
	"context"
	"database/sql"

	"nsx/internal/store"
	"nsx/internal/table"
)

// DateOrder returns what results have proved of how the account writes 3/4/2026, and whether the
// proof before that gave the other order. What cannot be read counts as unknown, which only leaves more dates as text.
func (c Cache) DateOrder(ctx context.Context) (order table.DateOrder, changed bool) {
	_ = c.each(ctx, `SELECT date_order, changed FROM catalog_dates WHERE scope = ?`, []any{c.ownScope}, func(rows *sql.Rows) error {
		return rows.Scan(&order, &changed)
	})
	return order, changed
}

// LearnDateOrder keeps the order that a result proved, if any. The latest proof wins,
// because the format is a preference that the user can change.
func (c Cache) LearnDateOrder(ctx context.Context, proven table.DateOrder) error {
	if proven == "" {
		return nil
	}
	known, changed := c.DateOrder(ctx)
	if known == proven && !changed {
		return nil
	}
	db, err := c.store.Open(ctx, schema)
	if err == nil {
		_, err = db.ExecContext(ctx, putDates, c.ownScope, proven, known != "" && known != proven)
	}
	return c.store.Explain(store.State, err)
}
