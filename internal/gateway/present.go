package gateway

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
	"nsx/internal/run"
	"nsx/internal/table"
)

// outcome is the client's own call, with the response to it. That is empty if the server gave none.
type outcome struct {
	run.Outcome
	response rpc.Message
	shows    clients.Shows
}

// present returns the response that the client gets for a call and its follow-ups.
func present(t run.Transcript, response rpc.Message, shows clients.Shows) rpc.Message {
	first := outcome{Outcome: t.Outcomes[0], response: response, shows: shows}
	if t.Pages > 1 {
		t.Notes = append(t.Notes, fmt.Sprintf("The gateway then asked for further pages itself: %d in all.", t.Pages))
	}
	if t.Capped {
		t.Notes = append(t.Notes, fmt.Sprintf("The gateway stopped at its cap of %s for one call.", table.Count(t.Pages, "page")))
	}
	var added []string
	if notes := guard.Say(slices.Concat(t.Notes, first.Reply.Notes)...); notes != "" {
		added = append(added, notes)
	}
	for _, later := range t.Outcomes[1:] {
		added = append(added, guard.Say(fmt.Sprintf("%s, the gateway called %s:", later.After.Why, later.Call.Tool)))
		added = append(added, later.Texts()...)
		if notes := guard.Say(later.Reply.Notes...); notes != "" {
			added = append(added, notes)
		}
	}
	switch {
	case first.response.Raw != nil && first.Reply.Replacement == nil && added == nil:
		return first.response
	case first.response.Failed() && !first.Reply.Withheld:
		return first.asError(added)
	}
	return first.asResult(added)
}

// asError keeps a JSON-RPC error one, since its code may mean something to the client.
func (o outcome) asError(added []string) rpc.Message {
	fault := rawjson.Object{}.With("code", rawjson.Encode(rpc.CodeInternal))
	if code := rawjson.Members(o.response.Error).Get("code"); code.Kind() == '0' {
		fault = fault.With("code", code)
	}
	fault = fault.With("message", rawjson.Encode(strings.Join(slices.Concat(o.Texts(), added), "\n")))
	if data := o.Shown().Structured; data != nil {
		fault = fault.With("data", data)
	}
	return rpc.NewError(nil, rpc.CodeInternal, "").With("error", fault.JSON())
}

func (o outcome) asResult(added []string) rpc.Message {
	result := rawjson.Members(o.response.Result)
	hasStructure := o.needsStructure(result.Get("structuredContent"))
	blocks := rawjson.Elements(result.Get("content"))
	if o.Reply.Redacted != nil {
		result = rawjson.Members(o.Reply.Redacted.Extra)
	}
	if o.Reply.Replacement != nil || o.response.Raw == nil {
		blocks = content(o.Texts(), o.Shown().Media)
	}
	result = result.With("content", rawjson.Encode(arranged(blocks, added, o.shows)))
	if hasStructure {
		result = result.With("structuredContent", o.structured(added))
	}
	if o.Result.Failed || o.Reply.Withheld {
		result = result.With("isError", rawjson.Encode(true))
	}
	return rpc.NewResult(jsontext.Value("null"), result.JSON())
}

// needsStructure reports whether nsx writes structuredContent, given the server's.
func (o outcome) needsStructure(servers jsontext.Value) bool {
	if servers == nil || servers.Kind() == 'n' {
		return false
	}
	// Only an object has a place for notes. Any other value is replaced if the text is, or if the notes would go unread.
	return servers.Kind() == '{' || o.Reply.Replacement != nil || o.shows.FirstBlock
}

// structured returns structuredContent that says all that the text blocks do,
// unless the client would show both.
func (o outcome) structured(added []string) jsontext.Value {
	data := rawjson.Members(o.Shown().Structured)
	if data == nil || o.IsSummarised() {
		data, added = nil, slices.Concat(o.Texts(), added)
	}
	if o.shows.TextBesideStructure {
		added = []string{"See the text."}
	}
	return data.With(saidMember, rawjson.Encode(strings.Join(added, "\n"))).JSON()
}
