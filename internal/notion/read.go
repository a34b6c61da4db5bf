package notion

import (
	"context"
	"fmt"

	"nsx/internal/guard"
)

// After records how the call ended.
func (App) After(_ context.Context, _ *guard.Request, result guard.Result) (guard.Reading, error) {
	if result.Failed {
		return guard.Reading{Outcome: "error", Message: fmt.Sprintf("%.500s", result.Text())}, nil
	}
	return guard.Reading{Outcome: "unknown"}, nil
}
