package netsuite

import (
	"context"

	"nsx/internal/guard"
)

func checkQuery(_ context.Context, request *guard.Request, args guard.Args) (guard.Decision, error) {
	return capQuery(args, request.Settings, 0), nil
}
