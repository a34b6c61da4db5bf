package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"nsx/internal/config"
	"nsx/internal/install"
	"nsx/internal/netsuite/catalog"
	netsuiteops "nsx/internal/netsuite/ops"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/policy"
	"nsx/internal/signin"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "doctor", Summary: "Prove that the guard works, and say how to mend what does not",
		Help: `It runs the installed hook on a bad query and on a write, and checks Claude Code, the plugin, the data folder,
the cache, policies and sign-ins. The exit status is 1 if a check fails.`,
		ReadOnly: true, NoTool: forAdmins, Func: op.Do(doctor),
	})
}

func doctor(ctx context.Context, env *op.Env, _ struct{}) (op.Answer, error) {
	findings, strict := install.Examine(ctx)
	findings = append(findings, examineFolder(ctx, env))
	findings = append(findings, examineAccount(ctx, env)...)
	findings = append(findings, examinePolicies(env, strict))
	findings = append(findings, examineSignIns(env)...)

	// Each remedy has a line of its own, since a table would cut it.
	var text strings.Builder
	var rows [][]string
	for _, finding := range findings {
		rows = append(rows, []string{finding.Check, string(finding.State), finding.Detail, finding.Remedy})
		fmt.Fprintf(&text, "%-4s  %-11s  %s\n", finding.State, finding.Check, table.Line(finding.Detail, 0))
		if finding.Remedy != "" {
			fmt.Fprintf(&text, "%19s→ %s\n", "", table.Line(finding.Remedy, 0))
		}
	}
	failed := slices.ContainsFunc(findings, func(f install.Finding) bool { return f.State == install.Fail })
	return op.Text(table.OfText([]string{"check", "state", "detail", "remedy"}, rows...), "%s", text.String()), op.FailedIf(failed)
}

func fine(check, format string, args ...any) install.Finding {
	return install.Finding{Check: check, State: install.OK, Detail: fmt.Sprintf(format, args...)}
}

func warning(check, detail, remedy string) install.Finding {
	return install.Finding{Check: check, State: install.Warn, Detail: detail, Remedy: remedy}
}

// failure takes an error that ends in its own next step, and says what holds until then.
func failure(check string, err error, meanwhile string) install.Finding {
	return install.Finding{Check: check, State: install.Fail, Detail: err.Error(), Remedy: "do as it says; until then " + meanwhile}
}

func examineFolder(ctx context.Context, env *op.Env) install.Finding {
	const check = "data folder"
	dir := env.Store.Path()
	info, err := os.Stat(dir)
	if errors.Is(err, os.ErrNotExist) {
		return fine(check, "%s will be made on the first call", dir)
	}
	if _, err = config.Load(dir); err == nil {
		err = env.Store.Check(ctx)
	}
	switch {
	case err != nil:
		return failure(check, err, "reads are unguarded and writes are denied")
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		return warning(check, "other users can look into "+dir, "run `chmod 700` on it")
	}
	return fine(check, "%s", dir)
}

func examineAccount(ctx context.Context, env *op.Env) []install.Finding {
	account, _, err := netsuiteops.Account(ctx, env)
	if err != nil {
		return []install.Finding{failure("cache", err, "nothing is cached")}
	}
	if account.Connector == "" {
		return []install.Finding{warning("cache", "no NetSuite connector has been called yet", "run /nsx:init in Claude Code")}
	}
	status, err := catalog.For(account).Status(ctx)
	if err != nil {
		return []install.Finding{failure("cache", err, "nothing is cached")}
	}
	findings := []install.Finding{fine("cache", "fresh for %s", account.Connector)}
	if due := slices.DeleteFunc(status, func(s catalog.Standing) bool { return !s.Due() }); len(due) > 0 {
		findings[0] = warning("cache", fmt.Sprintf("%s of %s stale or missing", table.Count(len(due), "list"), account.Connector),
			"run /nsx:refresh in Claude Code; `nsx cache status` names them")
	}
	if unknown, _ := writes.Brief(ctx, account); unknown != "" { // the cache is in the same database, and was readable
		findings = append(findings, warning("writes", unknown, "see `nsx writes`"))
	}
	return findings
}

func examinePolicies(env *op.Env, strict bool) install.Finding {
	const check = "policies"
	entries, err := policy.InForce(env.Store.Path())
	switch {
	case err != nil:
		return failure(check, err, "every MCP call is denied")
	case len(entries) > 0 && !strict:
		return warning(check, fmt.Sprintf("%d in force, but most calls would run unchecked if nsx could not start", len(entries)), "run `nsx install --strict`")
	}
	return fine(check, "%d in force", len(entries))
}

func examineSignIns(env *op.Env) []install.Finding {
	const check, notice = "sign-in", 24 * time.Hour
	all, err := signin.NewVault(env.Store).List()
	if err != nil {
		return []install.Finding{failure(check, err, "the gateway cannot sign in")}
	}
	if len(all) == 0 {
		return []install.Finding{fine(check, "none; only `nsx gateway --url` needs one")}
	}
	var findings []install.Finding
	for _, signIn := range all {
		finding, again := fine(check, "%s", signIn.Describe()), fmt.Sprintf("run `nsx login --name %q`", signIn.Name)
		if due, known := signIn.DueAt(); signIn.Ended != "" {
			finding = install.Finding{Check: check, State: install.Fail, Detail: fmt.Sprintf("%q has expired: %s", signIn.Name, signIn.Ended), Remedy: again}
		} else if known && time.Until(due) < notice {
			finding = warning(check, fmt.Sprintf("%q reaches NetSuite's usual limit of 7 days on %s", signIn.Name, due.Local().Format(time.DateTime)), again)
		}
		findings = append(findings, finding)
	}
	return findings
}
