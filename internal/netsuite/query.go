package netsuite

import (
	"context"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/rules"
	"nsx/internal/netsuite/tool"
)

// CheckSQL runs the SuiteQL rules under a connector's settings and cache. The guard and
// `nsx sql lint` both call it, so that they give one verdict.
func CheckSQL(ctx context.Context, request *guard.Request, query string, options rules.Options) rules.Report {
	options.Actions = RuleActions.In(request.Settings)
	options.Today = time.Now()
	if options.Catalog == nil {
		options.Catalog = knownTo(ctx, request, query)
	}
	report := rules.Check(query, options)
	options.Off = rulesOff(ctx, request, query, report.Rules())
	if len(options.Off) == 0 {
		return report
	}
	return rules.Check(query, options)
}

func checkCall(ctx context.Context, request *guard.Request, args guard.Args) rules.Report {
	return CheckSQL(ctx, request, args.Text("sqlQuery"), callOptions(args))
}

// hints names what in a query may have made NetSuite reject it.
func hints(ctx context.Context, request *guard.Request, fault faults.Fault) []string {
	var failure rules.Failure
	switch fault.Class {
	case faults.BadField:
		failure = rules.UnknownField
	case faults.Syntax, faults.Unsupported, faults.Unexpected, faults.Opaque, faults.Unknown:
		failure = rules.Rejected
	}
	if request.Tool != tool.SuiteQL || failure == 0 {
		return nil
	}
	args, _ := request.Args() // unreadable arguments hold no query
	return CheckSQL(ctx, request, args.Text("sqlQuery"), rules.Options{Failed: failure}).Hints()
}

func callOptions(args guard.Args) rules.Options {
	page, _ := args.Int("pageIndex") // without one, the call gets page 0
	return rules.Options{PageIndex: page, Description: args.Text("description")}
}

func checkQuery(ctx context.Context, request *guard.Request, args guard.Args) (guard.Decision, error) {
	query, options, cache := args.Text("sqlQuery"), callOptions(args), catalog.For(request)
	account := knownTo(ctx, request, query)
	options.Catalog = account
	report := CheckSQL(ctx, request, query, options)
	decision := guard.Decision{Rules: report.Rules(), Overrides: report.Overridden}
	if report.Verdict == rules.Deny {
		decision.Verdict, decision.Reason = guard.Deny, strings.Join(append([]string{report.Denial()}, inLedger(request, report)...), "\n")
		return account.settle(request.Call, decision, cache)
	}
	decision.Notes = append(report.Warnings(), inLedger(request, report)...)
	fetchFirst := 0
	if report.Analysis != nil {
		fetchFirst = report.Analysis.Root.FetchFirst()
	}
	return account.settle(request.Call, decision.Then(capQuery(args, request.Settings, fetchFirst)), cache)
}

// inLedger offers the ledger's call for the figure of a query that has a finding.
func inLedger(request *guard.Request, report rules.Report) []string {
	if request.Awaited {
		return nil
	}
	suggestion, ok := report.InLedger()
	if !ok {
		return nil
	}
	return []string{"Use " + request.Wording.Of(suggestion) + " for this figure, compared with NetSuite's own report where it has one."}
}
