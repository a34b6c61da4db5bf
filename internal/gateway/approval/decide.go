package approval

import (
	"context"
	"fmt"
	"time"

	"nsx/internal/guard"
)

// Some of the means by which an answer comes, as the audit log has them.
const (
	ByCommand = "nsx approve"
	ByPage    = "the gateway's page"
	ByClient  = "the client declined the form by itself"
)

// Person is a front door's way to whoever may say yes.
type Person struct {
	// Ask puts a question to them. It answers [OnHold] if it cannot.
	Ask func(Question) guard.Answer
	// Terminal says where they can then run `nsx approve`.
	Terminal string
	// PagesURL stands in for that if they can sign in to the gateway's pages.
	PagesURL string
}

// Decide turns an Ask into a Pass or a Deny, and audits the answer.
func (q Queue) Decide(ctx context.Context, call guard.Call, decision guard.Decision, person Person) guard.Decision {
	lasting := context.WithoutCancel(ctx)
	request, _ := q.Guard.NewRequest(call) // Before reported broken settings
	answer, held, err := q.seekAnswer(ctx, request, decision, person)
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
		decision.Reason = heldReason(held, request, answer, person) + "\n" + decision.Reason
	}
	return decision
}

// holding is how a call came to wait.
type holding struct {
	id string
	// hadYes is set if an earlier yes no longer counts.
	hadYes bool
}

// seekAnswer holds the call if it finds no answer.
func (q Queue) seekAnswer(ctx context.Context, request *guard.Request, decision guard.Decision, person Person) (answer guard.Answer, held holding, err error) {
	question := questionOf(request, decision)
	if !decision.Prompted {
		answer, err = q.takeAnswer(ctx, question)
	}
	// The settings may have changed since the yes.
	if err != nil || answer.Outcome == Declined || answer.Outcome == Approved && request.CheckApprover(answer.PersonID) == nil {
		return answer, held, err
	}
	held.hadYes = answer.Outcome != ""
	answer = guard.Answer{Outcome: OnHold, Means: ByCommand}
	if !request.NeedsSecondPerson() {
		answer = person.Ask(question)
	}
	if answer.Outcome != OnHold {
		return answer, held, q.withdraw(context.WithoutCancel(ctx), question)
	}
	if answer.Means == ByCommand && person.PagesURL != "" {
		answer.Means = ByPage
	}
	shown, err := q.Guard.Redacted(ctx, request.Call)
	if err != nil {
		return answer, held, err
	}
	held.id, err = q.Hold(ctx, question, shown)
	return answer, held, err
}

func questionOf(request *guard.Request, decision guard.Decision) Question {
	call := request.Call
	question := Question{
		Connector: call.Connector, Role: call.Role, Caller: call.Caller, Person: call.Person, OwnRole: call.OwnRole,
		Session: call.Session, CallID: call.ID, Tool: call.Tool, Arguments: call.Input, Reason: decision.Reason,
		Terms: termsOf(request, decision),
	}
	if decision.Write != nil {
		question.WriteID = decision.Write.ID
	}
	if call.Person.ID != "" {
		question.Asked, question.Parts = time.Now().UTC().Truncate(time.Second), decision.PartReasons
	}
	return question
}

func heldReason(held holding, request *guard.Request, answer guard.Answer, person Person) string {
	const repeat = "repeat the call with the same arguments."
	reason := "Held: this call needs a person's approval, which you cannot give. Nothing was sent. "
	if held.hadYes {
		reason += "The earlier yes does not count, since an old value, a warning or a setting has changed. "
	}
	if answer.Means == ByClient {
		reason += "The client closed the form before anyone could have read it. "
	}
	switch link := person.PagesURL + Path(held.id); {
	case person.PagesURL == "":
		return reason + fmt.Sprintf("Ask the user to run `nsx approve %s` at %s within %g minutes, then %s", held.id, person.Terminal, Lifetime.Minutes(), repeat)
	case request.NeedsSecondPerson():
		return reason + fmt.Sprintf("Another person than the user must approve it within %g hours, on their list of waiting writes or at %s . Give the user that link. Once they say that it is approved, %s",
			secondPersonLifetime.Hours(), link, repeat)
	default:
		return reason + fmt.Sprintf("Give the user this link, where they can approve it within %g minutes: %s . Once they have, %s", Lifetime.Minutes(), link, repeat)
	}
}
