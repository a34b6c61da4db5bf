package guard

import "context"

// Unsent closes a call that Before asked about and that never left, because
// the person declined or could not be asked. A hook is not told of that.
func (g *Guard) Unsent(ctx context.Context, call Call, why string) error {
	request, _ := NewRequest(g.store, call) // Before reported broken settings
	app, claim := g.claim(ctx, request)
	if claim == Unclaimed {
		return nil
	}
	request.Input, _, _ = request.redact(ctx, request.Input, nil) // left out if that fails
	result := Result{Blocks: []string{why}, Failed: true, Unsent: true}
	reading, err := contain(func() (Reading, error) { return app.After(ctx, request, result) })
	if err != nil {
		return err
	}
	event := afterEvent(request, Result{}, reading)
	event.Arguments = nil // nothing was sent
	return g.record(ctx, event)
}
