package guard

import (
	"context"

	"nsx/internal/config"
	"nsx/internal/results"
	"nsx/internal/store"
)

// Changer is an [App] whose writes can put saved results out of date.
type Changer interface {
	// Changes is [results.Changes] for the app's own writes.
	Changes(ctx context.Context, tables store.Tables, scope config.Scope) ([]results.Change, error)
}

func (g *Guard) changes(ctx context.Context, scope config.Scope) (all []results.Change, err error) {
	for _, app := range g.apps {
		if changer, ok := app.(Changer); ok {
			changes, err := changer.Changes(ctx, g.store.ForApps(), scope)
			if err != nil {
				return nil, err
			}
			all = append(all, changes...)
		}
	}
	return all, nil
}
