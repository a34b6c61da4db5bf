package gateway

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
	"nsx/internal/table"
)

// The means by which an answer comes, as the audit log has them.
const (
	byHostPrompt = "the host's prompt"
	byForm       = "elicitation"
	byTerminal   = "nsx approve"
	byClient     = "the client declined the form by itself"
	byWithdrawal = "the call was withdrawn"
)

// approve turns an Ask into a Pass or a Deny. Every way to a yes leads past the
// model: the host's own prompt, a form in the client, or a terminal.
func (x *exchange) approve(ctx context.Context, call guard.Call, decision guard.Decision) guard.Decision {
	g, lasting := x.gateway.Guard, context.WithoutCancel(ctx)
	answer := guard.Answer{Outcome: approval.Approved, Means: byHostPrompt, By: x.user()}
	var heldID string
	var err error
	if !decision.Prompted {
		answer, heldID, err = x.seekAnswer(ctx, call, x.question(call, decision))
	}
	if err == nil {
		err = g.Answered(lasting, call, answer)
	}
	// A call that is not approved stays unsent, whether or not that can be recorded.
	decision.Verdict = guard.Deny
	switch {
	case err != nil:
		_ = g.Unsent(lasting, call, "it was not approved")
		decision.Reason = fmt.Sprintf("Denied, because nsx could not get and record the user's approval: %v. Nothing was sent. Tell the user.", err)
	case answer.Outcome == approval.Approved:
		decision.Verdict = guard.Pass
	case answer.Outcome == approval.Declined:
		_ = g.Unsent(lasting, call, "it was not approved")
		decision.Reason = "Denied: the user declined this call. Nothing was sent. Do not try it again or another way unless they ask."
	default:
		_ = g.Held(lasting, call)
		decision.Reason = heldReason(heldID, answer) + "\n" + decision.Reason
	}
	return decision
}

func heldReason(id string, answer guard.Answer) string {
	reason := "Held: this call needs a person's approval, which you cannot give. Nothing was sent. "
	if answer.Means == byClient {
		reason += "The client closed the form before anyone could have read it. "
	}
	return reason + fmt.Sprintf("Ask the user to run `nsx approve %s` at a terminal on the gateway's machine within %g minutes, then repeat the call with the same arguments.",
		id, approval.Lifetime.Minutes())
}

func (x *exchange) question(call guard.Call, decision guard.Decision) approval.Question {
	request, _ := x.gateway.Guard.NewRequest(call) // only the scope is needed
	question := approval.Question{
		Connector: call.Connector, Role: call.Role, Caller: call.Caller, Session: call.Session, CallID: call.ID,
		Tool: call.Tool, Arguments: call.Input, Reason: decision.Reason,
		Terms: append([]string{request.Scope.Key()}, decision.Rules...),
	}
	if decision.Write != nil {
		question.WriteID = decision.Write.ID
	}
	return question
}

// seekAnswer also returns the id under which a call is held.
func (x *exchange) seekAnswer(ctx context.Context, call guard.Call, question approval.Question) (answer guard.Answer, heldID string, err error) {
	queue := approval.Queue{Guard: x.gateway.Guard}
	answer, err = queue.TakeAnswer(ctx, question)
	if err != nil || answer.Outcome != "" {
		return answer, "", err
	}
	answer = x.elicit(ctx, question)
	switch {
	case answer.Outcome != approval.OnHold:
		return answer, "", nil
	case wasWithdrawn(ctx):
		return guard.Answer{Outcome: approval.Declined, Means: byWithdrawal, By: x.client()}, "", nil
	}
	shown, err := x.gateway.Guard.Redacted(ctx, call)
	if err != nil {
		return answer, "", err
	}
	heldID, err = queue.Hold(ctx, question, shown)
	return answer, heldID, err
}

// A form with a box to tick cannot be accepted by a client that only confirms
// whatever it is shown. Without the default, some clients open it on "yes".
const approvalForm = `{"type":"object","required":["approve"],"properties":{"approve":{"type":"boolean","title":"Send this call","default":false}}}`

// quickestPerson is the least time in which a person sees a form and declines it. Headless clients take 10 ms.
const quickestPerson = 500 * time.Millisecond

// elicit asks through the client. The call is held if the client cannot ask, or the user does not choose.
func (x *exchange) elicit(ctx context.Context, question approval.Question) guard.Answer {
	unanswered := guard.Answer{Outcome: approval.OnHold, Means: byTerminal}
	if !x.canElicit.Load() {
		return unanswered
	}
	ctx, cancel := context.WithTimeout(ctx, approval.Lifetime)
	defer cancel()
	params := rawjson.Object{}.With("message", rawjson.Encode(guard.Say(question.Words()))).With("requestedSchema", jsontext.Value(approvalForm))
	asked := time.Now()
	response, err := x.questions.ask(ctx, x.send, rpc.Elicit, params.JSON())
	if err != nil || response.Failed() || rpc.UnambiguousThroughout(response.Result) != nil {
		return unanswered
	}
	result := rawjson.Members(response.Result)
	switch action := result.Text("action"); {
	case action == "accept" && rawjson.Members(result.Get("content")).Get("approve").Kind() == 't':
		return guard.Answer{Outcome: approval.Approved, Means: byForm, By: x.user()}
	case action == "decline" && time.Since(asked) < quickestPerson:
		return guard.Answer{Outcome: approval.OnHold, Means: byClient, By: x.client()}
	case action == "accept", action == "decline":
		return guard.Answer{Outcome: approval.Declined, Means: byForm, By: x.user()}
	}
	return unanswered
}

// user names the person at the client: the verified caller, or else whoever started the gateway.
func (x *exchange) user() string {
	return cmp.Or(x.caller.ID, approval.LocalUser()) + " in " + x.client()
}

// client is the name that the client gave itself.
func (x *exchange) client() string {
	const longest = 60
	var name string
	if handshake := x.link.handshake.Load(); handshake != nil {
		name = rawjson.Members(rawjson.Members(handshake.Params).Get("clientInfo")).Text("name")
	}
	return cmp.Or(table.Line(name, longest), "an unnamed client")
}
