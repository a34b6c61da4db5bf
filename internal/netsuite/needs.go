package netsuite

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/netsuite/writes"
)

// Needs returns the reads that let a write's prompt show names, old values and open amounts.
func (App) Needs(ctx context.Context, request *guard.Request) ([]guard.Next, error) {
	if isRead(request) {
		return nil, nil
	}
	return writes.Needs(ctx, request)
}
