package gateway

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
)

// answer is what became of a question to a person, and by which means. Both are audited.
type answer struct{ outcome, means string }

const (
	approved = "approved"
	declined = "declined"
	held     = "held"
)

// approve turns an Ask into a Pass or a Deny. Every way to a yes leads past the
// model: the host's own prompt, a form in the client, or a terminal.
func (x *exchange) approve(ctx context.Context, call guard.Call, decision guard.Decision, prompted bool) guard.Decision {
	question := approval.Question{
		Connector: call.Connector, Role: call.Role, Caller: call.Caller,
		Tool: call.Tool, Arguments: call.Input, Reason: decision.Reason,
	}
	got := answer{approved, "the host's prompt"}
	var id string
	var err error
	if !prompted {
		got, id, err = x.seekAnswer(ctx, call, question)
	}
	if err == nil {
		err = x.gateway.Guard.Answered(context.WithoutCancel(ctx), call, got.outcome, got.means)
	}
	// A call that is not approved stays unsent, whether or not that can be recorded.
	if err == nil && got.outcome == held {
		_ = x.gateway.Guard.Held(context.WithoutCancel(ctx), call)
	} else if err != nil || got.outcome == declined {
		_ = x.gateway.Guard.Unsent(context.WithoutCancel(ctx), call, "it was not approved")
	}
	decision.Verdict = guard.Deny
	switch {
	case err != nil:
		decision.Reason = fmt.Sprintf("Denied, because nsx could not get and record the user's approval: %v. Nothing was sent. Tell the user.", err)
	case got.outcome == approved:
		decision.Verdict = guard.Pass
	case got.outcome == declined:
		decision.Reason = "Denied: the user declined this call. Nothing was sent. Do not try it again or another way unless they ask."
	default:
		decision.Reason = fmt.Sprintf("Held: this call needs a person's approval, which you cannot give. Nothing was sent. "+
			"Ask the user to run `nsx approve %s` at a terminal on the gateway's machine within %g minutes, then repeat the call with the same arguments.\n%s",
			id, approval.Lifetime.Minutes(), decision.Reason)
	}
	return decision
}

// seekAnswer also returns the id under which a call is held.
func (x *exchange) seekAnswer(ctx context.Context, call guard.Call, question approval.Question) (answer, string, error) {
	desk := approval.Desk{Store: x.gateway.Guard.Store()}
	if granted, err := desk.Redeem(ctx, question); granted || err != nil {
		return answer{approved, "nsx approve"}, "", err
	}
	if outcome := x.elicit(ctx, question); outcome != held {
		return answer{outcome, "elicitation"}, "", nil
	}
	if wasWithdrawn(ctx) {
		return answer{declined, "the call was withdrawn"}, "", nil
	}
	shown, err := x.gateway.Guard.Redacted(ctx, call)
	if err != nil {
		return answer{}, "", err
	}
	id, err := desk.Hold(ctx, question, shown)
	return answer{held, "nsx approve"}, id, err
}

// A form with a box to tick cannot be accepted by a client that only confirms whatever it is shown.
const approvalForm = `{"type":"object","required":["approve"],"properties":{"approve":{"type":"boolean","title":"Send this call"}}}`

// elicit asks through the client. The call is held if the client cannot ask, or the user does not choose.
func (x *exchange) elicit(ctx context.Context, question approval.Question) string {
	if !x.canElicit.Load() {
		return held
	}
	ctx, cancel := context.WithTimeout(ctx, approval.Lifetime)
	defer cancel()
	params := rpc.Object{}.With("message", rpc.JSON(guard.Say(question.Words()))).With("requestedSchema", jsontext.Value(approvalForm))
	response, err := x.questions.ask(ctx, x.send, rpc.Elicit, params.JSON())
	if err != nil || response.Failed() || rpc.UnambiguousThroughout(response.Result) != nil {
		return held
	}
	result := rpc.Members(response.Result)
	switch result.Text("action") {
	case "accept":
		if rpc.Members(result.Get("content")).Get("approve").Kind() == 't' {
			return approved
		}
		return declined
	case "decline":
		return declined
	}
	return held
}
