package guard

import (
	"context"
	"errors"

	"nsx/internal/results"
)

// Pager is an [App] whose results come in pages, which may be joined only when they are read.
type Pager interface {
	// Joiner reads a saved page again, as the answer to request. It returns nil for another app's page.
	Joiner(ctx context.Context, request *Request, page results.Received) (results.Joiner, error)
}

// joiner is [results.Rejoin].
func (r *Request) joiner(ctx context.Context, page results.Received) (results.Joiner, error) {
	call := r.Call
	call.Connector, call.Tool, call.Prefix, call.Input = page.Scope.Connector, page.Tool, page.Scope.ToolPrefix, page.Arguments
	request, _ := r.guard.NewRequest(call) // results can be read under broken settings
	request.Scope = page.Scope
	for _, app := range r.guard.apps {
		if pager, ok := app.(Pager); ok {
			if joiner, err := pager.Joiner(ctx, request, page); joiner != nil || err != nil {
				return joiner, err
			}
		}
	}
	return nil, errors.New("no app of this nsx reads its pages")
}
