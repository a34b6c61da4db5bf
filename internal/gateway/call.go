package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/handoff"
)

// callTool answers one of the gateway's own tools, relays a call that the guard
// does not claim, and guards the rest.
func (x *exchange) callTool(ctx context.Context) (rpc.Message, error) {
	params := rpc.Members(x.request.Params)
	call := x.identity()
	call.Tool, call.Input = params.Text("name"), params.Get("arguments")
	if err := params.Unambiguous("name", "arguments", "task", "_meta"); err != nil {
		return rpc.Refusal(x.request, err), nil
	}
	if call.Tool == "" {
		return rpc.NewError(x.request.ID, rpc.CodeInvalidParams, "[nsx] The call names no tool."), nil
	}
	if !isOwnTool(call.Tool) && !x.gateway.Guard.Guards(ctx, call) {
		return x.relay(ctx)
	}
	x.yield()

	hostID := x.hostID(params)
	call.ID = cmp.Or(hostID, "call-"+strings.ToLower(rand.Text()[:16]))
	if isOwnTool(call.Tool) {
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
func (x *exchange) hostID(params rpc.Object) string {
	const longest = 200
	id := rpc.Members(params.Get("_meta")).Text("claudecode/toolUseId")
	if x.caller.ID != "" || len(id) > longest {
		return ""
	}
	return id
}

func (x *exchange) callGuarded(ctx context.Context, call guard.Call, params rpc.Object) rpc.Message {
	decision, prompted := x.decide(context.WithoutCancel(ctx), call, params)
	original := call.Input
	request := x.request
	if decision.Input != nil {
		call.Input = decision.Input
		request = request.With("params", params.With("arguments", call.Input).JSON())
	}
	x.log.Debug("guarded a call", "call", call.ID, "tool", call.Tool, "verdict", decision.Verdict.String())
	switch decision.Verdict {
	case guard.Pass:
		return present(x.followUp(ctx, x.perform(ctx, call, outgoing{request: request}), decision.Notes))
	case guard.Ask:
		if prompted {
			original = nil // the hook saw it, and the gateway only what policies made of it
		}
		decision = x.approve(ctx, call, decision, prompted)
		if decision.Verdict == guard.Pass {
			return x.sendApproved(ctx, guard.Approved{Call: call, Original: original}, request, decision.Notes)
		}
	}
	return x.toolError(append([]string{decision.Reason}, decision.Notes...)...)
}

var errNotReleased = errors.New("it was denied after the answer")

// sendApproved sends a call that has a person's yes, at most once.
func (x *exchange) sendApproved(ctx context.Context, approved guard.Approved, request rpc.Message, notes []string) rpc.Message {
	g, call, lasting := x.gateway.Guard, approved.Call, context.WithoutCancel(ctx)
	var final guard.Decision
	var left bool
	release := func() error {
		final = g.Release(lasting, approved)
		if final.Verdict == guard.Deny {
			return errNotReleased
		}
		left = ctx.Err() == nil
		return context.Cause(ctx)
	}
	began := time.Now()
	response, err := x.inSlot(ctx, outgoing{request: request, once: true, beforeSend: release})
	if left && !upstream.NeverArrived(err) {
		first := x.readResponse(ctx, call, response, err, time.Since(began))
		first.once = true
		return present(x.followUp(ctx, first, notes))
	}
	_ = g.Unsent(lasting, call, err.Error()) // it stays unsent, whether or not that can be recorded
	if final.Verdict == guard.Deny {
		return x.toolError("The user approved this call, but it was checked again after their answer.", final.Reason)
	}
	return x.toolError(fmt.Sprintf("This call was approved but not sent, so nothing was changed: %v. Another try needs a new preview and a new approval.", err))
}

// decide refuses a call that the guard could not follow from end to end, and asks the guard about any other.
// It also reports whether the host has prompted for the call already.
func (x *exchange) decide(ctx context.Context, call guard.Call, params rpc.Object) (decision guard.Decision, prompted bool) {
	g := x.gateway.Guard
	if task := params.Get("task"); task != nil && task.Kind() != 'n' {
		return g.Refuse(ctx, call, "task", "Denied: the result of a task would not pass the guard. Nothing was sent. Make the call without \"task\"."), false
	}
	if err := x.checkArguments(call); err != nil {
		return g.Refuse(ctx, call, "ambiguous", fmt.Sprintf("Denied, because the server might read this call differently from nsx: %v. Nothing was sent. Correct the arguments and call again.", err)), false
	}
	// The hook has then run this guard on these arguments, and has used up their preview.
	if x.hostID(params) != "" && handoff.Prompted(call).Take(ctx, g.Store()) {
		return guard.Decision{Verdict: guard.Ask}, true
	}
	x.readFirst(ctx, call)
	return g.Before(ctx, call), false
}

func (x *exchange) checkArguments(call guard.Call) error {
	if kind := call.Input.Kind(); call.Input != nil && kind != '{' && kind != 'n' {
		return guard.ErrNotObject
	}
	if err := rpc.UnambiguousThroughout(call.Input); err != nil {
		return err
	}
	return rpc.Members(call.Input).Unambiguous(x.tools.argumentsOf(call.Tool)...)
}

// toolError is an error that the model gets to read.
func (x *exchange) toolError(messages ...string) rpc.Message {
	result := rpc.Object{}.With("content", rpc.JSON(content([]string{guard.Say(messages...)}, nil)))
	return rpc.NewResult(x.request.ID, result.With("isError", rpc.JSON(true)).JSON())
}

// outcome is one call to the server and what the guard made of it.
type outcome struct {
	call guard.Call
	// response is empty if the server gave none.
	response rpc.Message
	result   guard.Result
	reply    guard.Reply
	// once is set for a call that needed a person's yes, which covers no second try.
	once bool
	// after is the follow-up that led to the call, if one did, and parent the place of the outcome that asked for it.
	after  guard.Next
	parent int
}

// perform sends a call that the guard has passed, and has the guard read what comes of it.
func (x *exchange) perform(ctx context.Context, call guard.Call, out outgoing) outcome {
	began := time.Now()
	response, err := x.inSlot(ctx, out)
	return x.readResponse(ctx, call, response, err, time.Since(began))
}

// readResponse has the guard read the response to a call that was sent, or the error that came in its place.
func (x *exchange) readResponse(ctx context.Context, call guard.Call, response rpc.Message, err error, took time.Duration) outcome {
	result := resultOf(response)
	if err != nil {
		result = guard.Failure(err.Error())
		result.Interrupted = wasWithdrawn(ctx)
	}
	result.Duration = took
	// A call that was sent is audited, even if nobody waits for it any more.
	reply := x.gateway.Guard.After(context.WithoutCancel(ctx), call, result)
	return outcome{call: call, response: response, result: result, reply: reply}
}

func (x *exchange) inSlot(ctx context.Context, out outgoing) (rpc.Message, error) {
	g := x.gateway
	out.related = x.noteProgress
	select {
	case g.slots <- struct{}{}:
		defer func() { <-g.slots }()
		return x.link.request(ctx, out)
	case <-ctx.Done():
		return rpc.Message{}, context.Cause(ctx)
	case <-time.After(g.Timeout):
		return rpc.Message{}, fmt.Errorf("could not reach the MCP server: it was busy with %d other calls for %v, so this one was not sent", g.MaxInFlight, g.Timeout)
	}
}

var errNotToolResult = errors.New("the server's answer is not a tool result that nsx can read")

func resultOf(response rpc.Message) guard.Result {
	if response.Failed() {
		fault := rpc.Members(response.Error)
		result := guard.Failure(fault.Text("message"))
		result.Structured = fault.Get("data")
		return result
	}
	if err := rpc.Members(response.Result).Unambiguous("content", "structuredContent", "isError"); err != nil {
		return guard.Result{Unreadable: fmt.Errorf("%w: %w", errNotToolResult, err)}
	}
	result, ok := guard.ParseToolResult(response.Result)
	if !ok {
		return guard.Result{Unreadable: errNotToolResult}
	}
	// Apps read the text, which should repeat structuredContent but may only say "400 rows".
	const wrapping = 64
	if !result.Failed && len(result.Structured) > 2*len(result.Text())+wrapping {
		result.Blocks = append(result.Blocks, string(result.Structured))
	}
	return result
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// content returns texts and media as the blocks of a tool result.
func content(texts []string, media []jsontext.Value) []jsontext.Value {
	blocks := make([]jsontext.Value, 0, len(texts)+len(media))
	for _, text := range texts {
		blocks = append(blocks, rpc.JSON(textBlock{"text", text}))
	}
	return append(blocks, media...)
}
