package ops

import (
	"context"
	"strings"

	"nsx/internal/apps"
	"nsx/internal/clients"
	"nsx/internal/clients/setup"
	"nsx/internal/guard"
	"nsx/internal/install"
	"nsx/internal/op"
)

// examineClients checks the client that is named, or whose agent asks, or else all of them.
// It also reports whether every call is blocked when nsx cannot start, as it is behind a gateway.
func examineClients(ctx context.Context, env *op.Env, set *apps.Set, name string) (findings []install.Finding, strict bool, err error) {
	examiner := setup.Examiner{
		Records: setup.RecordsIn(env.Guard.Store()), DataDir: env.Guard.Store().Path(),
		Claims: func(server string) bool {
			return env.Guard.WithPolicies(nil).Guards(ctx, guard.Call{Connector: server})
		},
	}
	client, chosen := clients.OfShell()
	if name != "" {
		if client, err = clients.Find(name); err != nil {
			return nil, false, op.Usage(err)
		}
		chosen = true
	}
	switch {
	case client.Name == clients.ClaudeCode:
		findings, strict = set.Coverage().Examine(ctx)
		return findings, strict, nil
	case chosen:
		standing := examiner.Examine(client)
		if !standing.HasGateway {
			return append([]install.Finding{unguarded(client, install.Fail)}, standing.Findings...), true, nil
		}
		return standing.Findings, true, nil
	}

	var without []string
	anyGateway := false
	for _, other := range clients.All() {
		if other.Name == clients.ClaudeCode {
			continue
		}
		standing := examiner.Examine(other)
		findings = append(findings, standing.Findings...)
		switch {
		case standing.HasGateway:
			anyGateway = true
		case other.Name == client.Name: // this may be its agent's shell
			findings = append(findings, unguarded(other, install.Warn))
		default:
			without = append(without, other.Title)
		}
	}
	// Someone who uses only other clients does not need Claude Code.
	if anyGateway && env.Session == "" && !install.HasPlugin(ctx) {
		without, strict = append([]string{"Claude Code"}, without...), true
	} else {
		var own []install.Finding
		own, strict = set.Coverage().Examine(ctx)
		findings = append(own, findings...)
	}
	if without != nil {
		findings = append(findings, install.Fine("clients", "nsx is not set up in %s, as far as their settings show", strings.Join(without, ", ")))
	}
	return findings, strict, nil
}

func unguarded(client clients.Client, state install.State) install.Finding {
	return install.Finding{
		Check: client.Name, State: state, Remedy: "run " + client.InstallCommand(),
		Detail: "nothing is guarded in " + client.Title + ", unless it connects to a team's gateway: its settings start none, and the plugin guards only Claude Code",
	}
}
