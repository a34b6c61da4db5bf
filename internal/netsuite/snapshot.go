package netsuite

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/reconcile"
	"nsx/internal/store"
)

// snapshot is what an operation reads of an account without a call.
type snapshot struct {
	Catalog         catalog.Snapshot   `json:"catalog"`
	Reconciliations []reconcile.Stored `json:"reconciliations,omitempty"`
}

// Snapshot implements [guard.Snapshotter].
func (App) Snapshot(ctx context.Context, tables store.Tables, scope config.Scope) (_ jsontext.Value, err error) {
	var s snapshot
	if s.Catalog, err = catalog.Of(tables, scope).Snapshot(ctx); err != nil {
		return nil, err
	}
	if s.Reconciliations, err = reconcile.Snapshot(ctx, tables, scope.Key()); err != nil {
		return nil, err
	}
	return json.Marshal(s, guard.Lenient())
}

// Restore implements [guard.Snapshotter].
func (App) Restore(ctx context.Context, tables store.Tables, scope config.Scope, stored jsontext.Value) error {
	var s snapshot
	if err := json.Unmarshal(stored, &s, guard.Lenient()); err != nil {
		return err
	}
	if err := catalog.Of(tables, scope).Restore(ctx, s.Catalog); err != nil {
		return err
	}
	return reconcile.Restore(ctx, tables, scope.Key(), s.Reconciliations)
}
