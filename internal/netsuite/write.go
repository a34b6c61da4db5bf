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
func finishWrite(ctx context.Context, request *guard.Request, result guard.Result) guard.Reading {
	result = unwrapped(result)
	if fault, ok := findFault(request, result); ok {
		return writes.Finish(ctx, request, result, &fault)
	}
	return writes.Finish(ctx, request, result, nil)
}

// Lost closes a write whose answer nsx may not or cannot read.
func (App) Lost(ctx context.Context, request *guard.Request, cause error) (guard.Reading, bool) {
	if isRead(request) {
		return guard.Reading{}, false
	}
	return writes.Finish(ctx, request, guard.Result{Unreadable: cause}, nil), true
}

// Release checks an approved write again, and marks it as sent.
func (App) Release(ctx context.Context, request *guard.Request) (guard.Decision, error) {
	return writes.Release(ctx, request)
}

// withWriteOutcomes adds to the reading of a result what the result tells of earlier writes.
func withWriteOutcomes(ctx context.Context, request *guard.Request, result guard.Result, reading guard.Reading) guard.Reading {
	var reply guard.Reply
	var err error
	switch request.Tool {
	case tool.GetRecord:
		reply, err = writes.SeeRecord(ctx, request, result)
	case tool.SuiteQL:
		reply, err = writes.SeeQuery(ctx, request, result)
	}
	if err != nil {
		reply.Notes = []string{fmt.Sprintf("This result was not compared with earlier writes: %v. Tell the user.", err)}
	}
	reading.Notes = append(reading.Notes, reply.Notes...)
	reading.Next = append(reading.Next, reply.Next...)
	return reading
}
