package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/handoff"
	"nsx/internal/rawjson"
	"nsx/internal/run"
)

// callTool answers one of the gateway's own tools, relays a call that the guard
// does not claim, and guards the rest.
func (x *exchange) callTool(ctx context.Context) (rpc.Message, error) {
	params := rawjson.Members(x.request.Params)
	call := x.gateway.Guard.Begin(x.identity())
	call.Tool, call.Input = params.Text("name"), params.Get("arguments")
	if err := rpc.Unambiguous(params, "name", "arguments", "task", "_meta"); err != nil {
		return rpc.Refusal(x.request, err), nil
	}
	if call.Tool == "" {
		return rpc.NewError(x.request.ID, rpc.CodeInvalidParams, "[nsx] The call names no tool."), nil
	}
	if !x.gateway.Guard.IsOwnTool(call.Tool) && !x.gateway.Guard.Guards(ctx, call) {
		return x.relay(ctx)
	}
	x.yield()
	run.GrowStack()
	// An own tool may need no server at all.
	x.decidedUnlisted = !x.gateway.Guard.IsOwnTool(call.Tool) && x.learnTools(ctx) != nil
	x.dropClientArgument(ctx, &call)

	hostID := x.hostID(params)
	call.ID = cmp.Or(hostID, "call-"+strings.ToLower(rand.Text()[:16]))
	if x.gateway.Guard.IsOwnTool(call.Tool) {
		return x.callOwnTool(ctx, call), nil
	}
	response := x.callGuarded(ctx, call, params)
	if hostID != "" {
		handoff.Answered(call).Leave(ctx, x.gateway.Guard.Store())
	}
	return response, nil
}

// hostID returns the id by which Claude Code's hooks know the call. Hooks run
// as the gateway's own user, so no other caller has one.
func (x *exchange) hostID(params rawjson.Object) string {
	const longest = 200
	id := rawjson.Members(params.Get("_meta")).Text("claudecode/toolUseId")
	if x.caller.ID != "" || len(id) > longest {
		return ""
	}
	return id
}

func (x *exchange) callGuarded(ctx context.Context, call guard.Call, params rawjson.Object) rpc.Message {
	sender := &sender{exchange: x, call: call, responses: map[string]rpc.Message{}}
	runner := sender.runner()
	decision := x.decide(context.WithoutCancel(ctx), call, params, func() { runner.ReadFirst(ctx, call) })
	x.log.Debug("guarded a call", "call", call.ID, "tool", call.Tool, "verdict", decision.Verdict.String())
	transcript := runner.RunDecided(ctx, call, decision)
	if len(transcript.Outcomes) == 0 {
		return x.toolError(transcript.Notes...)
	}
	return present(transcript, sender.responses[transcript.Outcomes[0].Call.ID], x.shows())
}

// decide refuses a call that the guard could not follow from end to end, and asks the guard about any other.
func (x *exchange) decide(ctx context.Context, call guard.Call, params rawjson.Object, readFirst func()) guard.Decision {
	g := x.gateway.Guard
	if task := params.Get("task"); task != nil && task.Kind() != 'n' {
		return g.Refuse(ctx, call, "task", "Denied: the result of a task would not pass the guard. Nothing was sent. Make the call without \"task\".")
	}
	if err := x.checkArguments(call); err != nil {
		return g.Refuse(ctx, call, "ambiguous", fmt.Sprintf("Denied, because the server might read this call differently from nsx: %v. Nothing was sent. Correct the arguments and call again.", err))
	}
	// The hook has then run this guard on these arguments, and has used up their preview.
	if x.hostID(params) != "" && handoff.Prompted(call).Take(ctx, g.Store()) {
		return guard.Decision{Verdict: guard.Ask, Prompted: true}
	}
	readFirst()
	return run.Before(ctx, g, call)
}

func (x *exchange) checkArguments(call guard.Call) error {
	if kind := call.Input.Kind(); call.Input != nil && kind != '{' && kind != 'n' {
		return guard.ErrNotObject
	}
	if err := rpc.UnambiguousThroughout(call.Input); err != nil {
		return err
	}
	return rpc.Unambiguous(rawjson.Members(call.Input), x.tools.argumentsOf(call.Tool)...)
}

// toolError is an error that the model gets to read.
func (x *exchange) toolError(messages ...string) rpc.Message {
	result := rawjson.Object{}.With("content", rawjson.Encode(content([]string{guard.Say(messages...)}, nil)))
	return rpc.NewResult(x.request.ID, result.With("isError", rawjson.Encode(true)).JSON())
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// content returns texts and media as the blocks of a tool result.
func content(texts []string, media []jsontext.Value) []jsontext.Value {
	blocks := make([]jsontext.Value, 0, len(texts)+len(media))
	for _, text := range texts {
		blocks = append(blocks, rawjson.Encode(textBlock{"text", text}))
	}
	return append(blocks, media...)
}
