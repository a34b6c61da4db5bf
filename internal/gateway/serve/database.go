package serve

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"nsx/internal/gateway"
	"nsx/internal/store"
)

const databaseDown = "The gateway cannot reach its database, so nothing was sent. Try again shortly."

// database is the store, as a condition of serving.
type database struct {
	store *store.Store
	log   *slog.Logger
	// down is set while it is known not to answer.
	down atomic.Bool
}

func databaseOf(g *gateway.Gateway) *database { return &database{store: g.Guard.Store(), log: g.Log} }

// isReady asks the shared database each time, since without it no call could be checked or audited.
func (d *database) isReady(ctx context.Context) bool {
	const patience = 5 * time.Second
	if !d.store.Shared() {
		return true
	}
	// A client that hangs up says nothing about the database.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	err := d.store.Ping(ctx)
	switch wasDown := d.down.Swap(err != nil); {
	case err != nil && !wasDown:
		d.log.Error("the database cannot be reached; every request is refused until it can", "error", err)
	case err == nil && wasDown:
		d.log.Info("the database can be reached again")
	}
	return err == nil
}
