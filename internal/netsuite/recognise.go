package netsuite

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

// isNetSuite holds for every tool of a NetSuite server. Of an aggregator's, it holds for those behind NetSuite's prefix.
func isNetSuite(ctx context.Context, request *guard.Request) bool {
	return request.Prefix != "" ||
		strings.HasPrefix(request.Tool, tool.Prefix) ||
		strings.Contains(strings.ToLower(request.Connector), "netsuite") ||
		treatAs.In(request.Settings) == "netsuite" ||
		slices.Contains(seenPrefixes(ctx, request), "")
}

// Prefix knows an aggregator's prefix by the standard tool behind it. Once it
// has been seen, it gives the account's own tools away too.
func (App) Prefix(ctx context.Context, request *guard.Request) string {
	if prefix := tool.AggregatorPrefix(request.Tool); prefix != "" || strings.HasPrefix(request.Tool, tool.Prefix) {
		return prefix
	}
	for _, prefix := range seenPrefixes(ctx, request) {
		if request.Tool == "" || prefix != "" && strings.HasPrefix(request.Tool, prefix) {
			return prefix
		}
	}
	return ""
}

// Recognise remembers a server that lists a standard tool, so that an
// account's own tools are guarded even if one of them is called first.
func (App) Recognise(ctx context.Context, request *guard.Request, tools []string) error {
	seen := seenPrefixes(ctx, request)
	for _, name := range tools {
		listed := *request
		listed.Tool = name
		listed.SetPrefix(tool.AggregatorPrefix(name))
		if !strings.HasPrefix(listed.Tool, tool.Prefix) || slices.Contains(seen, listed.Prefix) {
			continue
		}
		seen = append(seen, listed.Prefix)
		// A server that is known by its name or its settings is remembered when it is called.
		if listed.Prefix == "" && isNetSuite(ctx, request) {
			continue
		}
		if err := remember(ctx, &listed); err != nil {
			return err
		}
	}
	return nil
}

// seenPrefixes lists what has stood before a connector's NetSuite tools, latest
// first: "" for a NetSuite server itself. A broken folder gives none, since it
// must not block every other server.
func seenPrefixes(ctx context.Context, request *guard.Request) (prefixes []string) {
	if !request.Store.Exist() {
		return nil
	}
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return nil
	}
	rows, err := db.QueryContext(ctx, `SELECT connector, prefix FROM netsuite_prefixes ORDER BY turn DESC`)
	if err != nil {
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var connector, prefix string
		if rows.Scan(&connector, &prefix) == nil && config.SameConnector(connector, request.Connector) {
			prefixes = append(prefixes, prefix)
		}
	}
	if rows.Err() != nil {
		return nil
	}
	return prefixes
}
