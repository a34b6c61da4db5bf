package netsuite

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/netsuite/rows"
	"nsx/internal/netsuite/tool"
	"nsx/internal/results"
)

// groundwork is what reading a call's rows needs, apart from the rows.
type groundwork struct {
	account rows.Account
	// doubts and summary have what the rules say of a query.
	doubts  []string
	summary results.Summary
}

// Anticipate lays the groundwork for a query or a saved search. It returns that only
// once the connector is remembered, and if the call has no failures to forget.
func (App) Anticipate(ctx context.Context, request *guard.Request) any {
	if request.Tool != tool.SuiteQL && request.Tool != tool.SavedSearch || remember(ctx, request) != nil || mayHaveFailed(ctx, request) {
		return nil
	}
	return layGroundwork(ctx, request)
}

func layGroundwork(ctx context.Context, request *guard.Request) groundwork {
	work := groundwork{account: accountFacts(ctx, request)}
	args, _ := request.Args() // unreadable arguments hold no query
	if request.Tool == tool.SuiteQL && args.Has("sqlQuery") {
		report := checkCall(ctx, request, args)
		work.doubts = report.Doubts()
		work.summary = results.Summary{Said: report.Warnings(), Warned: report.Hazards(), Reading: report.Reading()}
	}
	return work
}
