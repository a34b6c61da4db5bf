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

	"nsx/internal/apps"
	"nsx/internal/install"
	"nsx/internal/op"
	"nsx/internal/policy"
	"nsx/internal/signin"
	"nsx/internal/table"
)

func doctorOperation(set *apps.Set) op.Operation {
	return op.Operation{
		Name: "doctor", Summary: "Prove that the guard works, and say how to mend what does not",
		Help: `It runs the installed hook on a bad query and on a write, and checks Claude Code, the plugin, the data folder,
the cache, policies and sign-ins. It reads the settings of the other clients for the gateway, and for entries that
bypass it. Run by the agent of one, it checks that client. The exit status is 1 if a check fails.

With --account it tests what nsx assumes of your account instead, by reads alone, and keeps what it finds.
That report has no names or amounts. The exit status is 1 if an assumption is disproved, or none held.`,
		Example: `  nsx doctor
  nsx doctor --client codex
  nsx doctor --account > report.txt`,
		ReadOnly: true, OnAccount: true, NoTool: forAdmins,
		Func: op.Do(func(ctx context.Context, env *op.Env, request doctorRequest) (op.Answer, error) {
			switch {
			case request.Account && request.Client != "":
				return nil, op.Usagef("give --account or --client, not both")
			case request.Account:
				return examineAccount(ctx, env, set)
			case env.Sample:
				return nil, op.Usagef("--sample needs --account")
			}
			return doctor(ctx, env, set, request.Client)
		}),
	}
}

type doctorRequest struct {
	Account bool   `json:"account,omitzero" help:"test what nsx assumes of the account, by reads alone"`
	Client  string `json:"client,omitzero" help:"check this {client} alone, and fail if nothing guards it"`
}

func examineAccount(ctx context.Context, env *op.Env, set *apps.Set) (op.Answer, error) {
	for _, app := range set.Apps {
		if app.ExamineAccount != nil {
			return app.ExamineAccount(ctx, env)
		}
	}
	return nil, op.Usagef("no app has an account to test")
}

func doctor(ctx context.Context, env *op.Env, set *apps.Set, client string) (op.Answer, error) {
	var findings []install.Finding
	var strict bool
	// No hook or client on this machine uses a team's database.
	if !env.Guard.Store().Shared() || client != "" {
		var err error
		if findings, strict, err = examineClients(ctx, env, set, client); err != nil {
			return nil, err
		}
	}
	findings = append(findings, examineFolder(ctx, env))
	for _, app := range set.Apps {
		if app.Examine != nil {
			findings = append(findings, app.Examine(ctx, env)...)
		}
	}
	findings = append(findings, examinePolicies(ctx, env, strict))
	findings = append(findings, examineSignIns(env)...)

	// Each remedy has a line of its own, since a table would cut it.
	var text strings.Builder
	var rows [][]string
	width := 0
	for _, finding := range findings {
		width = max(width, len(finding.Check))
	}
	for _, finding := range findings {
		rows = append(rows, []string{finding.Check, string(finding.State), finding.Detail, finding.Remedy})
		fmt.Fprintf(&text, "%-4s  %-*s  %s\n", finding.State, width, finding.Check, table.Line(finding.Detail, 0))
		if finding.Remedy != "" {
			fmt.Fprintf(&text, "%*s→ %s\n", len("warn  ")+width+len("  "), "", table.Line(finding.Remedy, 0))
		}
	}
	failed := slices.ContainsFunc(findings, func(f install.Finding) bool { return f.State == install.Fail })
	return op.Text(table.OfText([]string{"check", "state", "detail", "remedy"}, rows...), "%s", text.String()), op.FailedIf(failed)
}

func examineFolder(ctx context.Context, env *op.Env) install.Finding {
	if env.Guard.Store().Shared() {
		return examineDatabase(ctx, env)
	}
	const check = "data folder"
	dir := env.Guard.Store().Path()
	info, err := os.Stat(dir)
	if errors.Is(err, os.ErrNotExist) {
		return install.Fine(check, "%s will be made on the first call", dir)
	}
	if _, err = env.Guard.Settings(env.Call); err == nil {
		err = env.Guard.Store().Check(ctx)
	}
	switch {
	case err != nil:
		return install.Failure(check, err, "reads are unguarded and writes are denied")
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		return install.Warning(check, "other users can look into "+dir, "run `chmod 700` on it")
	}
	return install.Fine(check, "%s", dir)
}

func examineDatabase(ctx context.Context, env *op.Env) install.Finding {
	const check = "database"
	err := env.Guard.Store().Check(ctx)
	if err == nil {
		_, err = env.Guard.Settings(env.Call)
	}
	if err != nil {
		return install.Failure(check, err, "the gateway refuses calls")
	}
	return install.Fine(check, "%s", env.Guard.Store())
}

func examinePolicies(ctx context.Context, env *op.Env, strict bool) install.Finding {
	const check = "policies"
	entries, err := policy.InForce(ctx, env.Guard.Store())
	switch {
	case err != nil:
		return install.Failure(check, err, "every MCP call is denied")
	case len(entries) > 0 && !strict && !env.Guard.Store().Shared():
		return install.Warning(check, fmt.Sprintf("%d in force, but most calls would run unchecked if nsx could not start", len(entries)), "run `nsx install --strict`")
	}
	return install.Fine(check, "%d in force", len(entries))
}

func examineSignIns(env *op.Env) []install.Finding {
	const check, notice = "sign-in", 24 * time.Hour
	all, err := signin.NewVault(env.Guard.Store()).List()
	if err != nil {
		return []install.Finding{install.Failure(check, err, "the gateway cannot sign in")}
	}
	if len(all) == 0 {
		return []install.Finding{install.Fine(check, "none; only `nsx gateway --url` needs one")}
	}
	var findings []install.Finding
	for _, signIn := range all {
		finding, again := install.Fine(check, "%s", signIn.Describe()), fmt.Sprintf("run `nsx login --name %q`", signIn.Name)
		if due, known := signIn.DueAt(); signIn.Ended != "" {
			finding = install.Finding{Check: check, State: install.Fail, Detail: fmt.Sprintf("%q has expired: %s", signIn.Name, signIn.Ended), Remedy: again}
		} else if known && time.Until(due) < notice {
			finding = install.Warning(check, fmt.Sprintf("%q reaches %s on %s", signIn.Name, signin.UsualLimit, due.Local().Format(time.DateTime)), again)
		}
		findings = append(findings, finding)
	}
	return findings
}
