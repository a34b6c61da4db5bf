package netsuite

import (
	"context"
	"fmt"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
)

// IsWrite reports whether nsx treats a call to a NetSuite server as a write.
func IsWrite(request *guard.Request) bool { return !isRead(request) }

// finishWrite closes a write by its answer.
func finishWrite(ctx context.Context, request *guard.Request, result guard.Result) guard.Reply {
	result = unwrapped(result)
	if fault, ok := findFault(request, result); ok {
		return writes.Finish(ctx, request, result, &fault)
	}
	return writes.Finish(ctx, request, result, nil)
}

// Lost closes a write whose answer nsx may not or cannot read.
func (App) Lost(ctx context.Context, request *guard.Request, cause error) (guard.Reply, bool) {
	if isRead(request) {
		return guard.Reply{}, false
	}
	return writes.Finish(ctx, request, guard.Result{Unreadable: cause}, nil), true
}

// Release checks an approved write again, and marks it as sent.
func (App) Release(ctx context.Context, request *guard.Request) (guard.Decision, error) {
	return writes.Release(ctx, request)
}

// ScreenOwnTool keeps a caller who may not write from the tool that posts journals.
func (App) ScreenOwnTool(request *guard.Request) guard.Decision {
	if request.Tool != writes.JournalsTool {
		return guard.Decision{}
	}
	return writes.CheckAgent(request)
}

// withWriteOutcomes adds to the reading of a result what the result tells of earlier writes.
func withWriteOutcomes(ctx context.Context, request *guard.Request, result guard.Result, reply guard.Reply) guard.Reply {
	var seen guard.Reply
	var err error
	switch request.Tool {
	case tool.GetRecord:
		seen, err = writes.SeeRecord(ctx, request, result)
	case tool.SuiteQL:
		seen, err = writes.SeeQuery(ctx, request, result)
	}
	if err != nil {
		seen.Notes = []string{fmt.Sprintf("This result was not compared with earlier writes: %v. Tell the user.", err)}
	}
	reply.Notes = append(reply.Notes, seen.Notes...)
	reply.Next = append(reply.Next, seen.Next...)
	return reply
}
