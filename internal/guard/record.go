package guard

import "nsx/internal/audit"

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

func afterEvent(request *Request, result Result, reading Reading) audit.Event {
	event := newEvent(audit.After, request)
	// Another hook may have changed the arguments since the event before.
	event.Arguments = request.Input
	event.Outcome, event.Message = reading.Outcome, reading.Message
	event.Rows, event.ResultID = reading.Rows, reading.ResultID
	event.Write = reading.Write
	event.DurationMS = result.Duration.Milliseconds()
	event.CharsReceived = result.Chars()
	event.CharsShown = event.CharsReceived
	if reading.Replacement != nil {
		event.CharsShown = countChars(reading.Replacement)
	}
	event.CharsShown += countChars(reading.Notes)
	return event
}
