// Package tour plays an agent against the sample company, through the real
// guard, and tells what happened.
package tour

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/advice"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/run"
	"nsx/internal/store"
)

// Tour is what one run showed.
type Tour struct {
	Transactions int          `json:"transactions"`
	WrongTotal   WrongTotal   `json:"wrong_total"`
	LargeResult  LargeResult  `json:"large_result"`
	RefusedWrite RefusedWrite `json:"refused_write"`
}

// Run takes the tour, with a guard over a temporary data folder that it then removes.
func Run(ctx context.Context, newGuard func(*store.Store) *guard.Guard, wording advice.Wording) (tour *Tour, err error) {
	dir, err := os.MkdirTemp("", "nsx-demo-")
	if err != nil {
		return nil, fmt.Errorf("the demo needs a temporary folder: %w", err)
	}
	data, sample := store.New(dir), connector.New(connector.Options{})
	defer func() { err = errors.Join(err, sample.Close(), data.Close(), os.RemoveAll(dir)) }()

	a := &agent{runner: sample.Runner(newGuard(data)), wording: wording, sample: sample}
	send := a.runner.Send
	a.runner.Send = func(ctx context.Context, call guard.Call, release func() error) (guard.Result, error) {
		result, err := send(ctx, call, release)
		a.received += result.Chars()
		return result, err
	}
	tour = &Tour{Transactions: len(sample.Company().Transactions)}
	err = errors.Join(tour.WrongTotal.play(ctx, a), tour.LargeResult.play(ctx, a), tour.RefusedWrite.play(ctx, a))
	// The folder will be gone by the time that anyone reads of it.
	tour.LargeResult.Summary = strings.ReplaceAll(tour.LargeResult.Summary, dir, "…")
	return tour, err
}

// agent makes calls as a model would.
type agent struct {
	runner  *run.Runner
	wording advice.Wording
	sample  *connector.Connector
	// received counts the characters of guarded results.
	received int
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
	return a.runner.Run(ctx, guard.Call{ID: fmt.Sprint("call-", a.calls), Session: "demo", Connector: "netsuite-sample", Tool: tool, Input: input, Wording: a.wording}), nil
}

// surprise is a step of the tour that did not go as it is told.
func surprise(what string, t run.Transcript) error {
	return fmt.Errorf("the demo went wrong: %s (%s); please report it", what, strings.Join(t.Notes, " "))
}
