package connector

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/run"
)

// Runner returns the way to make guarded calls to the connector within this process.
func (c *Connector) Runner(g *guard.Guard) *run.Runner {
	return &run.Runner{Guard: g, MaxPages: run.DefaultMaxPages, Send: func(ctx context.Context, call guard.Call, release func() error) (guard.Result, error) {
		if release != nil {
			if err := release(); err != nil {
				return guard.Result{}, err
			}
		}
		payload, err := c.Call(ctx, call.Name(), call.Input)
		return guard.Result{Blocks: []string{payload}}, err
	}}
}
