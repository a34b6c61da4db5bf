// Package run takes a call through the guard from end to end: before, approve,
// send, after and follow-ups. It also gets an operation the calls that it needs,
// by making them or by leaving them to the agent. It knows no app and no wire.
package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"nsx/internal/guard"
)

// Runner makes guarded calls to one server.
type Runner struct {
	Guard *guard.Guard
	// Send delivers a call. If release is not nil, Send calls it just before the call
	// leaves, keeps the call back if it fails, and never sends it a second time.
	Send func(ctx context.Context, call guard.Call, release func() error) (guard.Result, error)
	// Recorded, if set, answers an operation's reads from a record of them, and nothing is sent.
	Recorded func(ctx context.Context, call guard.Call) Fetched
	// Approve turns an Ask into a Pass or a Deny. Without it, nobody can be asked.
	Approve func(ctx context.Context, call guard.Call, asked guard.Decision) guard.Decision
	// Lacks, if set, reports whether the server is known not to have a tool.
	Lacks func(tool string) bool
	// Progress, if set, hears of each call that the runner adds. It may be called from several goroutines.
	Progress func(guard.Next)
	// MaxPages is how many pages one call may gather, the first included.
	MaxPages int
}

// DefaultMaxPages is the usual [Runner.MaxPages].
const DefaultMaxPages = 20

// NeverArrived is an error of [Runner.Send] after which the server cannot have run the call.
type NeverArrived struct{ Cause error }

func (e NeverArrived) Error() string { return e.Cause.Error() }

// Outcome is one call to the server and what the guard made of it.
type Outcome struct {
	Call   guard.Call
	Result guard.Result
	Reply  guard.Reply
	// After is the follow-up that led to the call, if one did.
	After guard.Next

	// parent is the place of the outcome that asked for this one.
	parent int
	// approved is set for a call that needed a person's yes, which covers no second try.
	approved bool
}

// Shown returns the result as the policies left it.
func (o Outcome) Shown() guard.Result {
	if o.Reply.Redacted != nil {
		return *o.Reply.Redacted
	}
	return o.Result
}

// Texts returns what the agent reads of the result.
func (o Outcome) Texts() []string {
	if o.Reply.Replacement != nil {
		return o.Reply.Replacement
	}
	return o.Result.Blocks
}

// IsSummarised reports whether nsx's words stand in for the result, which is more than redacting it.
func (o Outcome) IsSummarised() bool { return !slices.Equal(o.Texts(), o.Shown().Blocks) }

// Transcript is a call with its follow-ups.
type Transcript struct {
	// Outcomes begins with the call itself. It is empty if that was not sent, and Notes then say why.
	Outcomes []Outcome
	Notes    []string
	// Pages counts those of the call's own result, and Capped is set if there are more.
	Pages  int
	Capped bool

	otherSteps int
}

// Run decides on a call and, unless it is denied, makes it.
func (r *Runner) Run(ctx context.Context, call guard.Call) Transcript {
	r.ReadFirst(ctx, call)
	return r.RunDecided(ctx, call, r.Guard.Before(context.WithoutCancel(ctx), call))
}

// RunDecided is [Runner.Run] for a call that the guard has decided on.
func (r *Runner) RunDecided(ctx context.Context, call guard.Call, decision guard.Decision) Transcript {
	original := call.Input
	if decision.Prompted {
		original = nil // the host's hook saw it, and this door only what policies made of it
	}
	if decision.Input != nil {
		call.Input = decision.Input
	}
	if decision.Verdict == guard.Pass {
		return r.followUp(ctx, r.send(ctx, call), decision.Notes)
	}
	if decision.Verdict == guard.Ask {
		decision = r.approve(ctx, call, decision)
	}
	if decision.Verdict == guard.Pass {
		return r.sendApproved(ctx, guard.Approved{Call: call, Original: original, Answer: decision.Answer}, decision.Notes)
	}
	return Transcript{Notes: append([]string{decision.Reason}, decision.Notes...)}
}

func (r *Runner) approve(ctx context.Context, call guard.Call, asked guard.Decision) guard.Decision {
	if r.Approve != nil {
		return r.Approve(ctx, call, asked)
	}
	_ = r.Guard.Unsent(ctx, call, "nobody could be asked") // it stays unsent, whether or not that can be recorded
	return guard.Denied("unapproved", "Denied: this call needs a person's approval, and nobody can be asked here. Nothing was sent.")
}

func (r *Runner) send(ctx context.Context, call guard.Call) Outcome {
	anticipated := make(chan guard.Call, 1)
	go func() {
		GrowStack()
		anticipated <- r.Guard.Anticipate(context.WithoutCancel(ctx), call)
	}()
	began := time.Now()
	result, err := r.Send(ctx, call, nil)
	took := time.Since(began)
	outcome := r.read(ctx, <-anticipated, result, err, took)
	outcome.Call = call // a transcript need not keep what was anticipated
	return outcome
}

// read has the guard read the result of a call that was sent, or the error that came in its place.
func (r *Runner) read(ctx context.Context, call guard.Call, result guard.Result, err error, took time.Duration) Outcome {
	if err != nil {
		result.Blocks, result.Failed, result.Unreadable = []string{err.Error()}, true, nil
	}
	result.Duration = took
	// A call that was sent is audited, even if nobody waits for it any more.
	return Outcome{Call: call, Result: result, Reply: After(context.WithoutCancel(ctx), r.Guard, call, result)}
}

var errNotReleased = errors.New("it was denied after the answer")

// sendApproved sends a call that has a person's yes, at most once.
func (r *Runner) sendApproved(ctx context.Context, approved guard.Approved, notes []string) Transcript {
	lasting := context.WithoutCancel(ctx)
	var final guard.Decision
	var left bool
	began := time.Now()
	result, err := r.Send(ctx, approved.Call, func() error {
		final = r.Guard.Release(lasting, approved)
		if final.Verdict == guard.Deny {
			return errNotReleased
		}
		left = ctx.Err() == nil
		return context.Cause(ctx)
	})
	if _, neverArrived := errors.AsType[NeverArrived](err); left && !neverArrived {
		first := r.read(ctx, approved.Call, result, err, time.Since(began))
		first.approved = true
		return r.followUp(ctx, first, notes)
	}
	_ = r.Guard.Unsent(lasting, approved.Call, err.Error()) // it stays unsent, whether or not that can be recorded
	if final.Verdict == guard.Deny {
		return Transcript{Notes: []string{"The user approved this call, but it was checked again after their answer.", final.Reason}}
	}
	return Transcript{Notes: []string{fmt.Sprintf("This call was approved but not sent, so nothing was changed: %v. Another try needs a new preview and a new approval.", err)}}
}
