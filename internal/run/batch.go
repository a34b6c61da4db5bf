package run

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"nsx/internal/guard"
)

// Batch is some calls that one yes covers, once each. Every one passes the guard as it would alone.
type Batch struct {
	// Whole says who asks. Its tool names the batch to the person and in the audit log.
	Whole guard.Call
	// Calls need only their tool and input.
	Calls []guard.Call
	// Words returns the one question, from what the guard would ask of each call.
	Words func(asked []guard.Decision) string
	// Recheck runs after the yes. If it fails, nothing is sent.
	Recheck func(ctx context.Context) error
	// Sent hears what came of a call, and reports whether the next may follow.
	Sent func(at int, transcript Transcript) bool
}

// DeniedError says that the guard denied one call of a batch, so that nobody was asked.
type DeniedError struct {
	At     int
	Reason string
}

func (e *DeniedError) Error() string { return e.Reason }

// UnapprovedError says that a batch was declined or is held.
type UnapprovedError struct{ Reason string }

func (e *UnapprovedError) Error() string { return e.Reason }

// checkedBatch is a batch with the guard's decision on each call.
type checkedBatch struct {
	// whole has as its parts the calls as they will be sent, and originals has them as they came.
	whole     guard.Call
	originals []guard.Call
	asked     []guard.Decision
}

// RunBatch asks once, and then sends the calls in order. Each is checked again just before it leaves.
func (r *Runner) RunBatch(ctx context.Context, batch Batch) error {
	checked, err := r.checkBatch(ctx, batch)
	if err != nil {
		return err
	}
	answer, err := r.approveBatch(ctx, batch, checked)
	if err != nil {
		return err
	}
	if err := batch.Recheck(ctx); err != nil {
		r.closeFrom(ctx, checked.whole, 0, "it no longer held after the answer")
		return err
	}
	for at, call := range checked.whole.Parts {
		r.announce(guard.Next{Call: call, Why: fmt.Sprintf("For %d of %d", at+1, len(batch.Calls))})
		transcript := r.sendApproved(ctx, guard.Approved{Call: call, Original: checked.originals[at].Input, Answer: answer}, checked.asked[at].Notes)
		if !batch.Sent(at, transcript) {
			r.closeFrom(ctx, checked.whole, at+1, "an earlier call of its batch failed")
			break
		}
	}
	return nil
}

// HandOver is [Runner.RunBatch] where only the agent can make the calls. After a
// yes, a hook lets each of them pass once without a prompt: see [UseApproval].
func (r *Runner) HandOver(ctx context.Context, batch Batch) error {
	checked, err := r.checkBatch(ctx, batch)
	if err != nil {
		return err
	}
	lasting, approvals := context.WithoutCancel(ctx), approvedCalls{r.Guard}
	if approvals.cover(ctx, checked) {
		return r.Guard.Held(lasting, checked.whole)
	}
	answer, err := r.approveBatch(ctx, batch, checked)
	if err != nil {
		return err
	}
	// The hook checks each call anew, and needs its preview for that.
	if err := r.Guard.Held(lasting, checked.whole); err != nil {
		return err
	}
	return approvals.add(ctx, checked, answer)
}

func (r *Runner) checkBatch(ctx context.Context, batch Batch) (checkedBatch, error) {
	checked := checkedBatch{whole: batch.Whole}
	checked.whole.ID = "call-" + strings.ToLower(rand.Text()[:16])
	inputs := sha256.New()
	for at, given := range batch.Calls {
		call := batch.Whole
		call.ID, call.Tool, call.Input = fmt.Sprintf("%s/part%d", checked.whole.ID, at+1), given.Tool, given.Input
		checked.originals = append(checked.originals, call)
		decision := r.Guard.Before(context.WithoutCancel(ctx), call)
		if decision.Verdict != guard.Ask {
			r.closeFrom(ctx, checked.whole, 0, "another call of its batch was denied")
			return checked, &DeniedError{At: at, Reason: reasonNotAsked(decision)}
		}
		if decision.Input != nil {
			call.Input = decision.Input
		}
		checked.whole.Parts, checked.asked = append(checked.whole.Parts, call), append(checked.asked, decision)
		fmt.Fprintf(inputs, "%q %q\n", call.Tool, call.Input)
	}
	// A yes is for a call's arguments, so these stand for exactly the parts.
	checked.whole.Input = guard.Args{}.WithInt("calls", len(batch.Calls)).WithText("sha256", fmt.Sprintf("%x", inputs.Sum(nil))).JSON()
	return checked, nil
}

func reasonNotAsked(decision guard.Decision) string {
	if decision.Verdict == guard.Pass {
		return "Denied, and nothing was sent: the settings count this call as a read, so nsx could not follow it as a write. Tell the user."
	}
	return decision.Reason
}

func (r *Runner) approveBatch(ctx context.Context, batch Batch, checked checkedBatch) (guard.Answer, error) {
	question := guard.Decision{Verdict: guard.Ask, Reason: batch.Words(checked.asked)}
	for at, decision := range checked.asked {
		question.PartReasons = append(question.PartReasons, decision.Reason)
		for _, rule := range decision.Rules {
			question.Rules = append(question.Rules, fmt.Sprintf("%d:%s", at+1, rule))
		}
	}
	decision := r.approve(ctx, checked.whole, question)
	if decision.Verdict != guard.Pass {
		return guard.Answer{}, &UnapprovedError{decision.Reason}
	}
	return decision.Answer, nil
}

// closeFrom closes the parts from one on as unsent.
func (r *Runner) closeFrom(ctx context.Context, whole guard.Call, first int, why string) {
	for _, call := range whole.Parts[first:] {
		_ = r.Guard.Unsent(context.WithoutCancel(ctx), call, why) // it stays unsent, whether or not that can be recorded
	}
}
