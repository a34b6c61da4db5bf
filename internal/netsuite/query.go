package netsuite

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/suiteql/rules"
)

// CheckSQL runs the SuiteQL rules under a connector's settings. The guard and
// `nsx sql lint` both call it, so that they give one verdict.
func CheckSQL(_ context.Context, request *guard.Request, query string, options rules.Options) rules.Report {
	options.Actions = request.Settings.Rules
	return rules.Check(query, options)
}

func checkCall(ctx context.Context, request *guard.Request, args guard.Args) rules.Report {
	page, _ := args.Int("pageIndex") // without one, the call gets page 0
	return CheckSQL(ctx, request, args.Text("sqlQuery"), rules.Options{PageIndex: page, Description: args.Text("description")})
}

func checkQuery(ctx context.Context, request *guard.Request, args guard.Args) (guard.Decision, error) {
	report := checkCall(ctx, request, args)
	decision := guard.Decision{Rules: report.Rules(), Overrides: report.Overridden}
	if report.Verdict == rules.Deny {
		decision.Verdict, decision.Reason = guard.Deny, report.Denial()
		return decision, nil
	}
	decision.Notes = report.Warnings()
	fetchFirst := 0
	if report.Analysis != nil {
		fetchFirst = report.Analysis.Root.FetchFirst()
	}
	return decision.Then(capQuery(args, request.Settings, fetchFirst)), nil
}
