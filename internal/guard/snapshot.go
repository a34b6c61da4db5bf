package guard

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/config"
	"nsx/internal/store"
)

// Snapshotter is an [App] whose operations also read what it has cached of an account.
type Snapshotter interface {
	Snapshot(ctx context.Context, tables store.Tables, scope config.Scope) (jsontext.Value, error)
	// Restore fills an empty cache, in which all is then as old as it was at the snapshot.
	Restore(ctx context.Context, tables store.Tables, scope config.Scope, snapshot jsontext.Value) error
}

// Over returns a guard of the same apps over another data folder, with no policies.
func (g *Guard) Over(data *store.Store) *Guard { return New(data, g.apps...).With(g.declared) }

func (g *Guard) snapshotters() (all []Snapshotter) {
	for _, app := range g.apps {
		if snapshotter, ok := app.(Snapshotter); ok {
			all = append(all, snapshotter)
		}
	}
	return all
}

// Snapshot returns what each app has cached of an account.
func (g *Guard) Snapshot(ctx context.Context, scope config.Scope) (snapshots []jsontext.Value, err error) {
	for _, app := range g.snapshotters() {
		snapshot, err := app.Snapshot(ctx, g.store.ForApps(), scope)
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, snapshot)
	}
	return snapshots, nil
}

// Restore gives each app its part of what [Guard.Snapshot] returned.
func (g *Guard) Restore(ctx context.Context, scope config.Scope, snapshots []jsontext.Value) error {
	apps := g.snapshotters()
	if len(snapshots) > len(apps) {
		return errors.New("the cached lists are of more apps than this nsx has")
	}
	for i, snapshot := range snapshots {
		if err := apps[i].Restore(ctx, g.store.ForApps(), scope, snapshot); err != nil {
			return err
		}
	}
	return nil
}
