package reconcile

import (
	"context"
	"database/sql"

	"nsx/internal/store"
)

// Stored is one period's reconciliation as [History] keeps it. Evidence bundles hold it, so a field is never renamed.
type Stored struct {
	Account    string `json:"account"`
	Subsidiary string `json:"subsidiary"`
	LastDay    string `json:"last_day"`
	Record     string `json:"record"`
}

// Snapshot returns every reconciliation of a scope.
func Snapshot(ctx context.Context, tables store.Tables, scope string) (all []Stored, err error) {
	db, err := tables.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT account, subsidiary, last_day, record FROM reconciliations WHERE scope = ? ORDER BY 1, 2, 3`, scope)
	if err != nil {
		return nil, tables.Explain(store.State, err)
	}
	defer rows.Close()
	for rows.Next() {
		var s Stored
		if err := rows.Scan(&s.Account, &s.Subsidiary, &s.LastDay, &s.Record); err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, tables.Explain(store.State, rows.Err())
}

// Restore gives a scope the reconciliations of a [Snapshot].
func Restore(ctx context.Context, tables store.Tables, scope string, all []Stored) error {
	return tables.Update(ctx, schema, func(tx *sql.Tx) error {
		for _, s := range all {
			_, err := tx.ExecContext(ctx, putRecord,
				scope, s.Account, s.Subsidiary, s.LastDay, s.Record)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
