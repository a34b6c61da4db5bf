package guard

import "context"

// OwnToolScreener is an [App] that keeps some callers from a tool of the gateway's own.
// Only a hook knows which subagent calls, so the gateway cannot do that itself.
type OwnToolScreener interface {
	ScreenOwnTool(request *Request) Decision
}

func (g *Guard) screenOwnTool(ctx context.Context, request *Request) (refusal Decision, isRefused bool) {
	if !g.IsOwnTool(request.Tool) {
		return Decision{}, false
	}
	for _, app := range g.apps {
		screener, screens := app.(OwnToolScreener)
		if !screens {
			continue
		}
		if decision := screener.ScreenOwnTool(request); decision.Verdict == Deny {
			return g.Refuse(ctx, request.Call, decision.Rules[0], decision.Reason), true
		}
	}
	return Decision{}, false
}
