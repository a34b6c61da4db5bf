package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/probe"
	"nsx/internal/op"
	"nsx/internal/run"
)

// ExamineAccount answers `nsx doctor --account`, and keeps what it finds in the profile.
func ExamineAccount(ctx context.Context, env *op.Env) (op.Answer, error) {
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	examined, failures, err := accountToExamine(ctx, env, account)
	if err != nil {
		return nil, err
	}
	findings, err := probe.Examine(ctx, examined)
	if err != nil {
		return nil, err
	}
	if err := catalog.For(account).KeepFindings(ctx, findings); err != nil {
		return nil, err
	}
	report := newAccountReport(findings, account.Settings.Rules)
	report.asides = slices.Concat(failures, []string{note})
	return report, op.FailedIf(report.count(catalog.Disproved) > 0 || report.count(catalog.Held) == 0)
}

// accountToExamine fills the catalog, and says which lists it could not.
func accountToExamine(ctx context.Context, env *op.Env, account *guard.Request) (examined probe.Account, failures []string, err error) {
	// The session comes too, so that findings are dropped if the connector is pointed at another account.
	sections := append([]catalog.Section{catalog.Session}, ledger.Request{}.Sections()...)
	if failures, err = Fill(ctx, env, account, sections...); err != nil {
		return examined, nil, err
	}
	if examined.Facts, err = ledger.FactsOf(ctx, catalog.For(account)); err != nil {
		return examined, nil, err
	}
	examined.Facts.Today = time.Now()
	examined.Source = func(ctx context.Context, calls []probe.Call) ([]probe.Reply, error) {
		return fetchProbes(ctx, env, account, calls)
	}
	books, err := OpenLedger(ctx, env, account, true, catalog.Accounts)
	if _, isPending := errors.AsType[*run.PendingError](err); isPending {
		return examined, nil, err
	}
	if err == nil { // without a ledger, the other assumptions can still be tested
		books.Findings, books.TriesEveryBasis = nil, true
		examined.Ledger = books.AnswerAll
	}
	return examined, failures, nil
}

func fetchProbes(ctx context.Context, env *op.Env, account *guard.Request, calls []probe.Call) ([]probe.Reply, error) {
	needs := make([]run.Need, len(calls))
	for i, call := range calls {
		needs[i] = run.Need{Call: connectorCall(call.Call), For: call.For, Optional: call.SQL == ""}
		if call.PageSize > 0 {
			needs[i].Call = needs[i].Call.With(guard.Args{}.WithText("sqlQuery", call.SQL).WithInt("pageSize", call.PageSize))
		}
	}
	fetched, err := env.Fetch(ctx, account, needs...)
	if err != nil {
		return nil, err
	}
	replies := make([]probe.Reply, len(calls))
	for i, f := range fetched {
		replies[i] = probe.Reply{Failed: f.Failure != "", Fault: classOf(f.Failure)}
		if f.Failure != "" || f.ResultID == "" {
			continue
		}
		saved, payload, err := env.Results().Raw(ctx, f.ResultID)
		if err != nil {
			return nil, err
		}
		replies[i].Payload, replies[i].Pages = payload, saved.Pages
		if !saved.IsTable {
			continue
		}
		if _, replies[i].Rows, err = env.Results().Load(ctx, f.ResultID); err != nil {
			return nil, err
		}
	}
	return replies, nil
}

// classOf returns the class that the app gave a connector's error, or "" for any other failure.
func classOf(failure string) faults.Class {
	if class := faultOf(failure).Class; strings.HasPrefix(failure, string(class)+": ") {
		return class
	}
	return ""
}

// accountReport is fit to share. What may hold a name is an aside, which goes to standard error.
type accountReport struct {
	Findings []claimFinding `json:"findings"`
	asides   []string
}

type claimFinding struct {
	catalog.Finding
	Claim string `json:"claim"`
}

// newAccountReport claims no rule as off that a setting keeps on.
func newAccountReport(findings catalog.Findings, setRules map[string]string) accountReport {
	var report accountReport
	for i, assumption := range probe.Assumptions() {
		finding := findings[i]
		if action := setRules[finding.RuleOff]; action != "" {
			finding.Why += fmt.Sprintf("; the setting rules keeps %s at %s", finding.RuleOff, action)
			finding.RuleOff = ""
		}
		report.Findings = append(report.Findings, claimFinding{Finding: finding, Claim: assumption.Claim})
	}
	return report
}

func (r accountReport) count(verdict catalog.Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f claimFinding) bool { return f.Verdict != verdict }))
}

// Show implements [op.Answer].
func (r accountReport) Show(d op.Display) error {
	for _, aside := range r.asides {
		if aside != "" {
			fmt.Fprintln(d.Aside, guard.Say(aside))
		}
	}
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "%-17s  %s: %s.\n%19s%s.\n", f.Verdict, f.Assumption, f.Claim, "", strings.ToUpper(f.Why[:1])+f.Why[1:])
		if f.RuleOff != "" {
			fmt.Fprintf(&text, "%19s→ The rule %s is off for this account.\n", "", f.RuleOff)
		}
	}
	fmt.Fprintf(&text, "\n%d held, %d disproved, %d could not be told. The profile keeps this for %d days.\n",
		r.count(catalog.Held), r.count(catalog.Disproved), r.count(catalog.Untold), catalog.FindingDays)
	text.WriteString("This report has no names or amounts, so it can go into a bug report, with `nsx version`.\n")
	return op.Text(r, "%s", text.String()).Show(d)
}
