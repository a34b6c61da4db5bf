package gateway

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
)

// present returns the response that the client gets for a call and its follow-ups.
func present(chain callChain) rpc.Message {
	first := chain.outcomes[0]
	var added []string
	if notes := guard.Say(slices.Concat(chain.notes, first.reply.Notes)...); notes != "" {
		added = append(added, notes)
	}
	for _, later := range chain.outcomes[1:] {
		added = append(added, guard.Say(fmt.Sprintf("%s, the gateway called %s:", later.after.Why, later.call.Tool)))
		added = append(added, later.texts()...)
		if notes := guard.Say(later.reply.Notes...); notes != "" {
			added = append(added, notes)
		}
	}
	switch {
	case first.response.Raw != nil && first.reply.Replacement == nil && added == nil:
		return first.response
	case first.response.Failed() && !first.reply.Withheld:
		return first.asError(added)
	}
	return first.asResult(added)
}

// shown is the result as the policies left it.
func (o outcome) shown() guard.Result {
	if o.reply.Screened != nil {
		return *o.reply.Screened
	}
	return o.result
}

func (o outcome) texts() []string {
	if o.reply.Replacement != nil {
		return o.reply.Replacement
	}
	return o.result.Blocks
}

// isSummarised reports whether nsx's words stand in for the result, which is more than redacting it.
func (o outcome) isSummarised() bool {
	return !slices.Equal(o.texts(), o.shown().Blocks)
}

// asError keeps a JSON-RPC error one, since its code may mean something to the client.
func (o outcome) asError(added []string) rpc.Message {
	fault := rpc.Object{}.With("code", rpc.JSON(rpc.CodeInternal))
	if code := rpc.Members(o.response.Error).Get("code"); code.Kind() == '0' {
		fault = fault.With("code", code)
	}
	fault = fault.With("message", rpc.JSON(strings.Join(slices.Concat(o.texts(), added), "\n")))
	if data := o.shown().Structured; data != nil {
		fault = fault.With("data", data)
	}
	return rpc.NewError(nil, rpc.CodeInternal, "").With("error", fault.JSON())
}

func (o outcome) asResult(added []string) rpc.Message {
	result := rpc.Members(o.response.Result)
	hadStructure := result.Get("structuredContent").Kind() == '{'
	blocks := rpc.Elements(result.Get("content"))
	if o.reply.Screened != nil {
		result = nil // even _meta may repeat what was redacted
	}
	if o.reply.Replacement != nil || o.response.Raw == nil {
		blocks = content(o.texts(), o.shown().Media)
	}
	result = result.With("content", rpc.JSON(append(blocks, content(added, nil)...)))
	if hadStructure {
		result = result.With("structuredContent", o.structured(added))
	}
	if o.result.Failed || o.reply.Withheld {
		result = result.With("isError", rpc.JSON(true))
	}
	return rpc.NewResult(jsontext.Value("null"), result.JSON())
}

// structured returns structuredContent that says all that the text blocks do.
func (o outcome) structured(added []string) jsontext.Value {
	data := rpc.Members(o.shown().Structured)
	if data == nil || o.isSummarised() {
		data, added = nil, slices.Concat(o.texts(), added)
	}
	return data.With(saidMember, rpc.JSON(strings.Join(added, "\n"))).JSON()
}
