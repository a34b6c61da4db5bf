package catalog

import (
	"context"
	"database/sql"
)

// WorthSuggesting reports whether to suggest fetching a table's fields. That is
// said once, and only of an account whose tables have begun to be cached.
func (c Cache) WorthSuggesting(ctx context.Context, table string) (worth bool, err error) {
	err = c.each(ctx, `SELECT EXISTS (SELECT 1 FROM catalog_lists WHERE scope = ?1 AND section IN (?2, ?3))
		AND NOT EXISTS (SELECT 1 FROM catalog_lists WHERE scope = ?1 AND section = ?3 AND subject = ?4)
		AND NOT EXISTS (SELECT 1 FROM catalog_suggestions WHERE scope = ?1 AND subject = ?4)`,
		[]any{c.scope, Tables, Fields, Fields.Of(table).Subject}, func(rows *sql.Rows) error { return rows.Scan(&worth) })
	return worth, err
}

// Suggested notes that an agent was told to fetch these tables' fields.
func (c Cache) Suggested(ctx context.Context, tables []string) error {
	return c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		for _, table := range tables {
			if _, err := tx.ExecContext(ctx, `INSERT INTO catalog_suggestions VALUES (?, ?) ON CONFLICT DO NOTHING`, c.scope, Fields.Of(table).Subject); err != nil {
				return err
			}
		}
		return nil
	})
}
