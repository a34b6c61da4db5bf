// Package hook speaks Claude Code's hook protocol, to and from the guard.
package hook

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/handoff"
	"nsx/internal/run"
)

// Handler answers the hooks of one process.
type Handler struct {
	Guard *guard.Guard
	// Wording gives suggestions as the commands that the agent can run.
	Wording advice.Wording
	// FailClosed is set where the host matched a call that must not run
	// unchecked. It decides only when the input does not name the tool.
	FailClosed bool
	// EnvFile is where SessionStart may extend the agent's PATH by PathDir.
	EnvFile string
	PathDir string
	// Getenv reads the environment that the host gave the hook.
	Getenv func(string) string
}

// Answer is one of the handler's hooks. A nil output means nothing to say.
type Answer func(Handler, context.Context, Input) *Output

// Serve reads the host's input and prints one JSON object or nothing.
func (h Handler) Serve(ctx context.Context, answer Answer, stdin io.Reader, stdout io.Writer) (err error) {
	defer func() {
		// A panic would exit with status 2, which the host takes for a denial.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in nsx (%v); please report it", cause)
		}
	}()
	run.GrowStack()
	in := readInput(stdin)
	if host, isOther := h.otherHost(in); isOther {
		return h.serveOtherHost(ctx, host, in, stdout)
	}
	output := answer(h, ctx, in)
	if output == nil {
		return nil
	}
	return writeLine(stdout, envelope{Output: output})
}

func writeLine(stdout io.Writer, answer envelope) error {
	line, err := json.Marshal(answer, guard.Lenient())
	if err != nil {
		return err
	}
	_, err = stdout.Write(append(line, '\n'))
	return err
}

// meanwhile starts work beside the hook's own, which must wait for it before the store is closed.
func meanwhile(work func()) (wait func()) {
	var working sync.WaitGroup
	working.Go(func() {
		run.GrowStack()
		work()
	})
	return working.Wait
}

// Pre decides on a call.
func (h Handler) Pre(ctx context.Context, in Input) *Output {
	call, isMCP := in.call(h.Guard, h.Wording)
	switch {
	case in.ToolName == "" && h.FailClosed:
		return decisionOutput(guard.Denied("unchecked", "Denied, because nsx could not read the host's description of this call. Nothing was sent. Tell the user."))
	case !isMCP:
		return nil
	case in.err != nil:
		return decisionOutput(h.Guard.Unreadable(ctx, call, in.err))
	}
	warmed := meanwhile(func() { h.Guard.WarmLog(ctx, call) })
	decision := run.Before(ctx, h.Guard, call)
	warmed()
	if decision.Verdict == guard.Ask {
		if decision.Input != nil {
			call.Input = decision.Input
		}
		handoff.Prompted(call).Leave(ctx, h.Guard.Store())
		decision = run.UseApproval(ctx, h.Guard, call, decision)
	}
	return decisionOutput(decision)
}

// Post shapes the result of a call.
func (h Handler) Post(ctx context.Context, in Input) *Output {
	call, isMCP := in.call(h.Guard, h.Wording)
	if !isMCP {
		return nil
	}
	defer meanwhile(func() { h.Guard.WarmLog(ctx, call) })()
	// What needs the state takes about as long as reading a large result.
	var isAnswered bool
	var anticipated guard.Call
	wait := meanwhile(func() {
		if isAnswered = handoff.Answered(call).Take(ctx, h.Guard.Store()); !isAnswered {
			anticipated = h.Guard.Anticipate(ctx, call)
		}
	})
	result := in.result()
	wait()
	if isAnswered {
		return nil
	}
	reply := run.After(ctx, h.Guard, anticipated, result).Worded(call)
	if reply.Redacted != nil {
		result = *reply.Redacted
		if err := in.overwriteSpill(result); err != nil {
			reply.Notes = append(reply.Notes, fmt.Sprintf("The host's file of this result still holds what a policy took out: %v. Do not read it. Tell the user.", err))
		}
	}
	return replyOutput("PostToolUse", reply, result.Media)
}

// Failure gives the next step for a call that failed.
func (h Handler) Failure(ctx context.Context, in Input) *Output {
	call, isMCP := in.call(h.Guard, h.Wording)
	if !isMCP || handoff.Answered(call).Take(ctx, h.Guard.Store()) {
		return nil
	}
	result := guard.Failure(in.Error)
	result.Interrupted, result.Duration, result.Unreadable = in.IsInterrupt, in.duration(), in.err
	reply := run.After(ctx, h.Guard, call, result).Worded(call)
	reply.Replacement = nil // this hook cannot replace an error
	if reply.Redacted != nil {
		reply.Notes = append(reply.Notes, "The host does not let nsx change an error, so the one above is as the server sent it, against a policy. Do not repeat or store its details.")
	}
	return replyOutput("PostToolUseFailure", reply, nil)
}

// SessionStart briefs the agent and puts nsx on its PATH.
func (h Handler) SessionStart(ctx context.Context, in Input) *Output {
	briefing := h.Guard.Briefing(ctx, guard.Call{Session: in.SessionID, Wording: h.Wording})
	if err := extendPath(h.EnvFile, h.PathDir); err != nil {
		briefing += "\n" + guard.Say(fmt.Sprintf("nsx is not on your PATH (%v). It is in %s.", err, h.PathDir))
	}
	return &Output{Event: "SessionStart", Context: briefing}
}
