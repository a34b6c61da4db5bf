package guard

import (
	"context"
	"strings"
)

// Prefixed is an [App] whose tools may be served by an aggregator, which puts a prefix before their names.
type Prefixed interface {
	// Prefix returns the part of the request's tool that an aggregator added, or "".
	// For a request with no tool, it returns what the connector's tools were last called with.
	Prefix(ctx context.Context, request *Request) string
}

// Name returns the tool as it must be called: with its prefix.
func (c Call) Name() string { return c.Prefix + c.Tool }

// SetPrefix notes an aggregator's prefix, and takes it off the tool's name.
func (r *Request) SetPrefix(prefix string) {
	r.Tool = strings.TrimPrefix(r.Tool, prefix)
	r.Prefix, r.Scope.ToolPrefix = prefix, prefix
}

// splitPrefix is the one place where a prefix is recognised. From here on, apps see the names that they know.
func (g *Guard) splitPrefix(ctx context.Context, request *Request) {
	for _, app := range g.apps {
		prefixed, ok := app.(Prefixed)
		if !ok {
			continue
		}
		if prefix := prefixed.Prefix(ctx, request); prefix != "" {
			request.SetPrefix(prefix)
			return
		}
	}
}

// Addressed returns follow-ups of a call with the prefix that its server's tools need.
func (g *Guard) Addressed(ctx context.Context, after Call, follow []Next) []Next {
	request, _ := NewRequest(g.store, after) // the settings play no part
	g.splitPrefix(ctx, request)
	return withPrefix(follow, request.Prefix)
}

func withPrefix(follow []Next, prefix string) []Next {
	for i := range follow {
		follow[i].Call.Prefix = prefix
	}
	return follow
}
