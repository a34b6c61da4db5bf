package writes

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
)

// noteReported adds to a request's scope what the account has said of itself.
func noteReported(ctx context.Context, request *guard.Request) {
	identity, _ := catalog.For(request).Identity(ctx) // the plan reports a cache that cannot be read
	request.Scope.Reported = config.Account{ID: identity.AccountID, Environment: identity.Environment}
}

// place words where a write goes. The account's own word outranks the settings.
func place(scope config.Scope) string {
	parts := []string{"connector " + plain(scope.Connector)}
	if scope.ToolPrefix != "" {
		parts = append(parts, "tool prefix "+quote(scope.ToolPrefix, nameWidth))
	}
	add := func(noun, set, reported string) {
		switch {
		case reported != "":
			parts = append(parts, fmt.Sprintf("%s %s by NetSuite's own word", noun, plain(reported)))
		case set != "" && scope.Unconfirmed:
			parts = append(parts, fmt.Sprintf("%s unconfirmed: set to %s", noun, plain(set)))
		case set != "":
			parts = append(parts, noun+" "+plain(set))
		}
	}
	add("environment", scope.Environment, scope.Reported.Environment)
	add("account", scope.AccountID, scope.Reported.ID)
	return strings.Join(parts, ", ")
}

// previewKey is what a preview is stored under.
func previewKey(scope config.Scope) string { return previewKeys(scope)[0] }

// previewKeys returns the keys of the previews that hold in a scope, its own first.
func previewKeys(scope config.Scope) []string {
	key := scope.Key()
	// An account id joins connectors only while nothing casts doubt on it.
	if scope.AccountID != "" && (scope.Unconfirmed || scope.IsContradicted()) {
		key += " on " + config.Scope{Connector: scope.Connector}.Key()
	}
	if scope.ToolPrefix == "" {
		return []string{key}
	}
	// An aggregator may serve two accounts, so a preview that names a prefix holds only there.
	return []string{key + " behind " + scope.Route(), key}
}
