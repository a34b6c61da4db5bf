// Package tour plays an agent against the sample company, through the real
// guard, and tells what happened.
package tour

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"nsx/internal/advice"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/run"
	"nsx/internal/store"
)

// Tour is what one run showed.
type Tour struct {
	Transactions int          `json:"transactions"`
	ProvedAnswer ProvedAnswer `json:"proved_answer"`
	WrongTotal   WrongTotal   `json:"wrong_total"`
	LargeResult  LargeResult  `json:"large_result"`
	RefusedWrite RefusedWrite `json:"refused_write"`
}

// Run takes the tour, with a guard over a temporary data folder that it then removes.
func Run(ctx context.Context, newGuard func(*store.Store) *guard.Guard, operations op.Set, wording advice.Wording) (tour *Tour, err error) {
	dir, err := os.MkdirTemp("", "nsx-demo-")
	if err != nil {
		return nil, fmt.Errorf("the demo needs a temporary folder: %w", err)
	}
	data, sample := store.New(dir), connector.New(connector.Options{})
	defer func() { err = errors.Join(err, sample.Close(), data.Close(), os.RemoveAll(dir)) }()

	a := &agent{runner: sample.Runner(newGuard(data)), operations: operations, wording: wording, sample: sample}
	send := a.runner.Send
	a.runner.Send = func(ctx context.Context, call guard.Call, release func() error) (guard.Result, error) {
		result, err := send(ctx, call, release)
		a.received.Add(int64(result.Chars()))
		return result, err
	}
	tour = &Tour{Transactions: len(sample.Company().Transactions)}
	// The answer is told first but played last, so that the other steps meet an empty cache.
	err = errors.Join(tour.WrongTotal.play(ctx, a), tour.LargeResult.play(ctx, a), tour.RefusedWrite.play(ctx, a), tour.ProvedAnswer.play(ctx, a))
	// The folder will be gone by the time that anyone reads of it.
	tour.LargeResult.Summary = strings.ReplaceAll(tour.LargeResult.Summary, dir, "…")
	return tour, err
}

// agent makes calls as a model would.
type agent struct {
	runner     *run.Runner
	operations op.Set
	wording    advice.Wording
	sample     *connector.Connector
	// received counts the characters of guarded results.
	received atomic.Int64
	calls    int
}

func (a *agent) bare(ctx context.Context, tool string, arguments any) (payload string, err error) {
	input, err := json.Marshal(arguments)
	if err != nil {
		return "", err
	}
	return a.sample.Call(ctx, tool, input)
}

func (a *agent) guarded(ctx context.Context, tool string, arguments any) (run.Transcript, error) {
	input, err := json.Marshal(arguments)
	if err != nil {
		return run.Transcript{}, err
	}
	a.calls++
	call := a.caller()
	call.ID, call.Tool, call.Input = fmt.Sprint("call-", a.calls), tool, input
	return a.runner.Run(ctx, call), nil
}

func (a *agent) caller() guard.Call {
	return guard.Call{Session: "demo", Connector: "netsuite-sample", Wording: a.wording}
}

// ask runs one of nsx's own operations, and returns what the agent reads.
func (a *agent) ask(ctx context.Context, request advice.Suggestion) (string, error) {
	env := op.Env{Call: a.caller(), Guard: a.runner.Guard, Connect: func(string) (*run.Runner, error) { return a.runner, nil }}
	answer, err := a.operations.Ask(ctx, env, request)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = answer.Show(op.Display{Out: &text, Aside: &text, Wording: a.wording})
	return text.String(), err
}

// surprise is a step of the tour that did not go as it is told.
func surprise(what string, t run.Transcript) error {
	return fmt.Errorf("the demo went wrong: %s (%s); please report it", what, strings.Join(t.Notes, " "))
}
