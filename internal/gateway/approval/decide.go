package approval

import (
	"context"
	"fmt"

	"nsx/internal/guard"
)

// Two of the means by which an answer comes, as the audit log has them.
const (
	ByCommand = "nsx approve"
	ByClient  = "the client declined the form by itself"
)

// Person is a front door's way to whoever may say yes.
type Person struct {
	// Ask puts a question to them. It answers [OnHold] if it cannot.
	Ask func(Question) guard.Answer
	// Terminal says where they can then run `nsx approve`.
	Terminal string
}

// Decide turns an Ask into a Pass or a Deny, and audits the answer.
func (q Queue) Decide(ctx context.Context, call guard.Call, decision guard.Decision, person Person) guard.Decision {
	lasting := context.WithoutCancel(ctx)
	answer, heldID, err := q.seekAnswer(ctx, call, decision, person)
	if err == nil {
		err = q.Guard.Answered(lasting, call, answer)
	}
	// A call that is not approved stays unsent, whether or not that can be recorded.
	decision.Verdict = guard.Deny
	switch {
	case err != nil:
		_ = q.Guard.Unsent(lasting, call, "it was not approved")
		decision.Reason = fmt.Sprintf("Denied, because nsx could not get and record the user's approval: %v. Nothing was sent. Tell the user.", err)
	case answer.Outcome == Approved:
		decision.Verdict, decision.Answer = guard.Pass, answer
	case answer.Outcome == Declined:
		_ = q.Guard.Unsent(lasting, call, "it was not approved")
		decision.Reason = "Denied: the user declined this call. Nothing was sent. Do not try it again or another way unless they ask."
	default:
		_ = q.Guard.Held(lasting, call)
		decision.Reason = heldReason(heldID, answer, person) + "\n" + decision.Reason
	}
	return decision
}

// seekAnswer also returns the id under which a call is held.
func (q Queue) seekAnswer(ctx context.Context, call guard.Call, decision guard.Decision, person Person) (answer guard.Answer, heldID string, err error) {
	question := q.question(call, decision)
	if !decision.Prompted {
		answer, err = q.TakeAnswer(ctx, question)
	}
	if err != nil || answer.Outcome != "" {
		return answer, "", err
	}
	answer = person.Ask(question)
	if answer.Outcome != OnHold {
		return answer, "", nil
	}
	shown, err := q.Guard.Redacted(ctx, call)
	if err != nil {
		return answer, "", err
	}
	heldID, err = q.Hold(ctx, question, shown)
	return answer, heldID, err
}

func (q Queue) question(call guard.Call, decision guard.Decision) Question {
	request, _ := q.Guard.NewRequest(call) // only the scope is needed
	question := Question{
		Connector: call.Connector, Role: call.Role, Caller: call.Caller, Session: call.Session, CallID: call.ID,
		Tool: call.Tool, Arguments: call.Input, Reason: decision.Reason,
		Terms: append([]string{request.Scope.Key()}, decision.Rules...),
	}
	if decision.Write != nil {
		question.WriteID = decision.Write.ID
	}
	return question
}

func heldReason(id string, answer guard.Answer, person Person) string {
	reason := "Held: this call needs a person's approval, which you cannot give. Nothing was sent. "
	if answer.Means == ByClient {
		reason += "The client closed the form before anyone could have read it. "
	}
	return reason + fmt.Sprintf("Ask the user to run `nsx approve %s` at %s within %g minutes, then repeat the call with the same arguments.",
		id, person.Terminal, Lifetime.Minutes())
}
