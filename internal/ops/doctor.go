package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"nsx/internal/config"
	"nsx/internal/install"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/writes"
	"nsx/internal/policy"
	"nsx/internal/signin"
	"nsx/internal/table"
)

// Doctor checks everything that the guard depends on. It reports whether no check failed.
func (o Ops) Doctor(ctx context.Context) (report *table.Table, healthy bool) {
	findings, strict := install.Examine(ctx)
	findings = append(findings, o.examineFolder(ctx))
	findings = append(findings, o.examineAccount(ctx)...)
	findings = append(findings, o.examinePolicies(strict))
	findings = append(findings, o.examineSignIns()...)

	var rows [][]string
	for _, finding := range findings {
		rows = append(rows, []string{finding.Check, string(finding.State), finding.Detail, finding.Remedy})
	}
	failed := slices.ContainsFunc(findings, func(f install.Finding) bool { return f.State == install.Fail })
	return table.OfText([]string{"check", "state", "detail", "remedy"}, rows...), !failed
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

func (o Ops) examineFolder(ctx context.Context) install.Finding {
	const check = "data folder"
	dir := o.Store.Path()
	info, err := os.Stat(dir)
	if errors.Is(err, os.ErrNotExist) {
		return fine(check, "%s will be made on the first call", dir)
	}
	if _, err = config.Load(dir); err == nil {
		err = o.Store.Check(ctx)
	}
	switch {
	case err != nil:
		return failure(check, err, "reads are unguarded and writes are denied")
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		return warning(check, "other users can look into "+dir, "run `chmod 700` on it")
	}
	return fine(check, "%s", dir)
}

func (o Ops) examineAccount(ctx context.Context) []install.Finding {
	account, _, err := o.Account(ctx)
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

func (o Ops) examinePolicies(strict bool) install.Finding {
	const check = "policies"
	entries, err := policy.InForce(o.Store.Path())
	switch {
	case err != nil:
		return failure(check, err, "every MCP call is denied")
	case len(entries) > 0 && !strict:
		return warning(check, fmt.Sprintf("%d in force, but most calls would run unchecked if nsx could not start", len(entries)), "run `nsx install --strict`")
	}
	return fine(check, "%d in force", len(entries))
}

func (o Ops) examineSignIns() []install.Finding {
	const check, notice = "sign-in", 24 * time.Hour
	all, err := signin.NewVault(o.Store).List()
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
