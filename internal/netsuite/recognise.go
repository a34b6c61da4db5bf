package netsuite

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

// Recognise remembers a server that lists a standard tool, so that an
// account's own tools are guarded even if one of them is called first.
func (App) Recognise(ctx context.Context, request *guard.Request, tools []string) error {
	isStandard := func(name string) bool { return strings.HasPrefix(name, tool.Prefix) }
	if !slices.ContainsFunc(tools, isStandard) || isNetSuite(ctx, request) {
		return nil
	}
	return remember(ctx, request)
}
