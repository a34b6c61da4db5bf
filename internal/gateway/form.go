package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
	"nsx/internal/rawjson"
)

const (
	// formState opens the requestState of the gateway's own form, and formName is the form's key in inputRequests.
	formState = "nsx-form-"
	formName  = "approval"
)

var errAnswerComesLater = errors.New("the client answers by repeating its call")

// round is one try of a stateless request. Nothing waits for a form there: the call is
// held, the form takes the place of its result, and the next try, on any replica, has the answer.
type round struct {
	// binding is equal for two tries of one request by one caller.
	binding string
	// answer is the client's to an earlier form, which it gave after so long.
	answered shared.Form
	answer   jsontext.Value
	took     time.Duration
	// settled is set once the answer has been used. The call's own result must then reach the client.
	settled bool
	// question and form are set if the client is to be asked.
	question string
	form     jsontext.Value
}

// showForm returns the client's response to a form, and how long it took.
func (x *exchange) showForm(ctx context.Context, question approval.Question, params jsontext.Value) (rpc.Message, time.Duration, error) {
	r := x.round
	if r == nil {
		asked := time.Now()
		response, err := x.questions.ask(ctx, x.send, rpc.Elicit, params)
		return response, time.Since(asked), err
	}
	// An answer does not cover another call, or a warning that was not shown.
	asked := digest(question.Connector, question.Tool, inOrder(question.Arguments), strings.Join(question.Terms, " "))
	switch {
	case r.settled:
	case r.answered.Question != asked:
		r.question, r.form = asked, params
	case r.answer != nil:
		r.settled = true
		return rpc.NewResult(x.request.ID, r.answer), r.took, nil
	}
	return rpc.Message{}, 0, errAnswerComesLater
}

// orForm returns the form that a call has led to, or else its response.
func (x *exchange) orForm(ctx context.Context, response rpc.Message) rpc.Message {
	r := x.round
	if r == nil || r.form == nil {
		return response
	}
	state := formState + rand.Text()
	forms := shared.Forms{Store: x.gateway.Guard.Store()}
	if err := forms.Add(ctx, state, r.binding, shared.Form{Question: r.question, Shown: time.Now()}, approval.Lifetime); err != nil {
		x.log.Warn("a form could not be recorded, so its call is only held", "error", err)
		return response
	}
	form := rawjson.Members(r.form).With("mode", rawjson.Encode("form"))
	return inputRequired(x.request.ID, state, rawjson.Object{inputRequest(formName, rpc.Elicit, form.JSON())})
}

// takeAnswer uses up the form that a repeated request names.
func (r *round) takeAnswer(ctx context.Context, forms shared.Forms, request rpc.Message) (err error) {
	params, arrived := rawjson.Members(request.Params), time.Now()
	if r.answered, err = forms.Take(ctx, params.Text("requestState"), r.binding); err != nil {
		return err
	}
	r.took = arrived.Sub(r.answered.Shown)
	if answers := params.Get("inputResponses"); rpc.UnambiguousThroughout(answers) == nil {
		r.answer = rawjson.Members(answers).Get(formName)
	}
	return nil
}

func inputRequest(name, method string, params jsontext.Value) rawjson.Member {
	if params == nil {
		params = jsontext.Value("{}")
	}
	return rawjson.Member{Name: name, Value: rawjson.Object{}.With("method", rawjson.Encode(method)).With("params", params).JSON()}
}

func inputRequired(id jsontext.Value, state string, requests rawjson.Object) rpc.Message {
	result := rawjson.Object{}.With("resultType", rawjson.Encode("input_required")).With("inputRequests", requests.JSON())
	return rpc.NewResult(id, result.With("requestState", rawjson.Encode(state)).JSON())
}
