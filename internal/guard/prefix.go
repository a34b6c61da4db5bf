package guard

import (
	"context"
	"strings"

	"nsx/internal/config"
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

func withPrefix(follow []Next, prefix string) []Next {
	for i := range follow {
		follow[i].Call.Prefix = prefix
	}
	return follow
}

// SplitToolName takes mcp__<server>__<tool> apart. Either part may hold "__"
// itself, so the server's name settles it where the host gives one.
func (g *Guard) SplitToolName(name, server string) (connector, tool string, ok bool) {
	const separator = "__"
	rest, ok := strings.CutPrefix(name, "mcp"+separator)
	if !ok {
		return "", "", false
	}
	at := -1
	for _, opening := range g.declared.ToolOpenings {
		at = max(at, strings.LastIndex(rest, separator+opening))
	}
	if at < 0 {
		at = strings.LastIndex(rest, separator)
	}
	// Names are short, but this input need not be.
	const longestServer = 256
	for i := min(at, longestServer); i > 0 && server != ""; i-- {
		if strings.HasPrefix(rest[i:], separator) && config.SameConnector(rest[:i], server) {
			at = i
			break
		}
	}
	if at < 0 {
		return "", "", false
	}
	return rest[:at], rest[at+len(separator):], true
}
