package gateway

import (
	"cmp"
	"context"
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
	byWithdrawal = "the call was withdrawn"
)

// approve turns an Ask into a Pass or a Deny. Every way to a yes leads past the
// model: the host's own prompt, a form in the client, a signed-in page or a terminal.
func (x *exchange) approve(ctx context.Context, call guard.Call, decision guard.Decision) guard.Decision {
	ask := func(question approval.Question) guard.Answer {
		if decision.Prompted {
			return guard.Answer{Outcome: approval.Approved, Means: byHostPrompt, By: x.user()}
		}
		answer := x.elicit(ctx, question)
		if answer.Outcome == approval.OnHold && wasWithdrawn(ctx) {
			return guard.Answer{Outcome: approval.Declined, Means: byWithdrawal, By: x.client()}
		}
		return answer
	}
	person := approval.Person{Ask: ask, Terminal: "a terminal on the gateway's machine"}
	if call.Person.ID != "" {
		person.PagesURL = x.gateway.PagesURL
	}
	return approval.Queue{Guard: x.gateway.Guard}.Decide(ctx, call, decision, person)
}

// A form with a box to tick cannot be accepted by a client that only confirms
// whatever it is shown. Without the default, some clients open it on "yes".
const approvalForm = `{"type":"object","required":["approve"],"properties":{"approve":{"type":"boolean","title":"Send this call","default":false}}}`

// quickestPerson is the least time in which a person sees a form and declines it. Headless clients take 10 ms.
const quickestPerson = 500 * time.Millisecond

// elicit asks through the client. The call is held if the client cannot ask, or the user does not choose.
func (x *exchange) elicit(ctx context.Context, question approval.Question) guard.Answer {
	unanswered := guard.Answer{Outcome: approval.OnHold, Means: approval.ByCommand}
	if !x.canElicit.Load() {
		return unanswered
	}
	ctx, cancel := context.WithTimeout(ctx, approval.Lifetime)
	defer cancel()
	params := rawjson.Object{}.With("message", rawjson.Encode(guard.Say(question.Words()))).With("requestedSchema", jsontext.Value(approvalForm))
	response, took, err := x.showForm(ctx, question, params.JSON())
	if err != nil || response.Failed() || rpc.UnambiguousThroughout(response.Result) != nil {
		return unanswered
	}
	result := rawjson.Members(response.Result)
	switch action := result.Text("action"); {
	case action == "accept" && rawjson.Members(result.Get("content")).Get("approve").Kind() == 't':
		return guard.Answer{Outcome: approval.Approved, Means: byForm, By: x.user()}
	case action == "decline" && took < quickestPerson:
		return guard.Answer{Outcome: approval.OnHold, Means: approval.ByClient, By: x.client()}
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
	return cmp.Or(table.Line(x.clientName(), longest), "an unnamed client")
}
