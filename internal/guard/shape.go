package guard

import "context"

// read has the app make sense of a result.
func (g *Guard) read(ctx context.Context, app App, request *Request, result Result) (Reading, error) {
	if result.Unreadable != nil {
		return Reading{}, result.Unreadable
	}
	return app.After(ctx, request, result)
}
