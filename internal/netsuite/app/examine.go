package app

import (
	"context"
	"fmt"
	"slices"

	"nsx/internal/install"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ops"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/table"
)

func examineAccount(ctx context.Context, env *op.Env) []install.Finding {
	account, _, err := ops.Account(ctx, env)
	if err != nil {
		return []install.Finding{install.Failure("cache", err, "nothing is cached")}
	}
	if account.Connector == "" {
		return []install.Finding{install.Warning("cache", "no NetSuite connector has been called yet", "run /nsx:init in Claude Code; a gateway fetches what it needs by itself")}
	}
	status, err := catalog.For(account).Status(ctx)
	if err != nil {
		return []install.Finding{install.Failure("cache", err, "nothing is cached")}
	}
	findings := []install.Finding{install.Fine("cache", "fresh for %s", account.Connector)}
	if due := slices.DeleteFunc(status, func(s catalog.Standing) bool { return !s.Due() }); len(due) > 0 {
		findings[0] = install.Warning("cache", fmt.Sprintf("%s of %s stale or missing", table.Count(len(due), "list"), account.Connector),
			"run /nsx:refresh in Claude Code; `nsx cache status` names them")
	}
	if unknown, _ := writes.Brief(ctx, account); unknown != "" { // the cache is in the same database, and was readable
		findings = append(findings, install.Warning("writes", unknown, "see `nsx writes`"))
	}
	return findings
}
