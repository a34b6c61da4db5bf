// Package netsuite guards the NetSuite AI Connector: it checks and caps calls,
// and makes sense of their results and errors.
package netsuite

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/names"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
)

// App is the connector as the guard sees it.
type App struct{}

// Claim takes every tool of a NetSuite server, whatever the tool is called.
func (App) Claim(ctx context.Context, request *guard.Request) guard.Claim {
	switch {
	case !isNetSuite(ctx, request):
		return guard.Unclaimed
	case isRead(request):
		return guard.FailOpen
	}
	return guard.FailClosed
}

// isRead goes by exact names, because the connector's annotations call some reads destructive.
func isRead(request *guard.Request) bool {
	own := readTools.In(request.Settings)
	isListed := slices.Contains(own, request.Tool) || slices.Contains(own, request.Name())
	return tool.IsRead(request.Tool) || isListed && !tool.Changes(request.Tool)
}

// Before checks a call, then caps it.
func (App) Before(ctx context.Context, request *guard.Request) (guard.Decision, error) {
	check := writes.Check
	if isRead(request) {
		check = checkRead
	}
	decision, err := check(ctx, request)
	if err != nil {
		return decision, err
	}
	return decision, remember(ctx, request)
}

func checkRead(ctx context.Context, request *guard.Request) (guard.Decision, error) {
	args, err := request.Args()
	if err != nil {
		return guard.Decision{}, err
	}
	switch request.Tool {
	case tool.SuiteQL:
		return checkQuery(ctx, request, args)
	case tool.SavedSearch:
		return checkSearch(ctx, request, args)
	case tool.Report:
		return checkReport(ctx, request, args)
	case tool.GetRecord:
		return checkGetRecord(ctx, request, args)
	}
	return guard.Decision{}, nil
}

// After finds an error in a result, and otherwise reads it.
func (App) After(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	if !isRead(request) {
		return finishWrite(ctx, request, result), nil
	}
	isAnticipated := request.Anticipated() != nil
	if !isAnticipated {
		// A session that began before nsx was installed has had no call checked.
		if err := remember(ctx, request); err != nil && !result.Failed {
			return guard.Reply{}, err
		}
	}
	result = unwrapped(result)
	if fault, ok := findFault(request, result); ok {
		return learnFromFault(ctx, request, fault, explain(ctx, request, result, fault)), nil
	}
	if !isAnticipated {
		if err := forgetRetries(ctx, request); err != nil {
			return guard.Reply{}, err
		}
	}
	reply, err := readAndLearn(ctx, request, result)
	reply = withWriteOutcomes(ctx, request, result, reply)
	_ = names.Learn(ctx, request, result) // without them, a prompt says that a name is unread
	return reply, err
}

// unwrapped opens a whole MCP result that arrived as the text of another.
func unwrapped(result guard.Result) guard.Result {
	if len(result.Blocks) != 1 || !opensWithContent(result.Blocks[0]) {
		return result
	}
	if inner, ok := guard.ParseToolResult([]byte(result.Blocks[0])); ok {
		result.Blocks, result.Failed = inner.Blocks, result.Failed || inner.Failed
	}
	return result
}

// opensWithContent spares a large payload a parse that it does not need.
func opensWithContent(text string) bool {
	const opening = 64
	return strings.Contains(text[:min(len(text), opening)], `ontent"`)
}

func findFault(request *guard.Request, result guard.Result) (faults.Fault, bool) {
	args, _ := request.Args() // unreadable arguments cannot be echoed
	var sent []string
	for name := range args {
		sent = append(sent, args.Text(name))
	}
	if result.Failed {
		return faults.Classify(result.Text(), sent), true
	}
	for _, block := range result.Blocks {
		if fault, ok := faults.Find(block, sent); ok {
			return fault, true
		}
	}
	return faults.Fault{}, false
}
