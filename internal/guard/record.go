package guard

import (
	"nsx/internal/audit"
	"nsx/internal/results"
)

// Audited returns a saved result as the audit log records it.
func Audited(saved results.Result) audit.Saved {
	return audit.Saved{ID: saved.ID, Payload: saved.Hashes.Payload, Table: saved.Hashes.Table, Pages: saved.Hashes.Pages, AsWritten: saved.Hashes.AsWritten}
}

func newEvent(kind audit.Kind, request *Request) audit.Event {
	return audit.Event{
		Kind:    kind,
		CallID:  request.ID,
		Session: request.Session,
		Agent:   request.Agent,
		Scope:   request.Scope,
		Tool:    request.Tool,
	}
}

func beforeEvent(request *Request, decision Decision) audit.Event {
	event := newEvent(audit.Before, request)
	event.Claims = request.Claims.Public()
	event.Arguments = request.Input
	if decision.Input != nil {
		event.Arguments = decision.Input
	}
	event.Decision = decision.Verdict.String()
	event.Message = decision.Reason
	event.Rules, event.Overrides = decision.Rules, decision.Overrides
	event.Write = decision.Write
	return event
}

func afterEvent(request *Request, result Result, reply Reply) audit.Event {
	event := newEvent(audit.After, request)
	// Another hook may have changed the arguments since the event before.
	event.Arguments = request.Input
	event.Outcome, event.Message = reply.Outcome, reply.Message
	event.Rows, event.ResultID = reply.Rows, reply.ResultID
	event.Write, event.Saved = reply.Write, request.saved
	event.DurationMS = result.Duration.Milliseconds()
	event.CharsReceived = result.Chars()
	event.CharsShown = event.CharsReceived
	if reply.Replacement != nil {
		event.CharsShown = countChars(reply.Replacement)
	}
	event.CharsShown += countChars(reply.Notes)
	return event
}
