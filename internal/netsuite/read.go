package netsuite

import (
	"context"

	"nsx/internal/guard"
)

// read makes sense of a result that holds no error.
func read(_ context.Context, _ *guard.Request, _ guard.Result) (guard.Reading, error) {
	return guard.Reading{Outcome: "unknown"}, nil
}
