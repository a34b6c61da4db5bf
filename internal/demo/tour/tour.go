// Package tour plays an agent against the sample company, through the real
// guard, and tells what happened.
package tour

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/demo/connector"
	"nsx/internal/guard"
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
func Run(ctx context.Context, newGuard func(*store.Store) *guard.Guard) (tour *Tour, err error) {
	dir, err := os.MkdirTemp("", "nsx-demo-")
	if err != nil {
		return nil, fmt.Errorf("the demo needs a temporary folder: %w", err)
	}
	data, sample := store.New(dir), connector.New(connector.Options{})
	defer func() { err = errors.Join(err, sample.Close(), data.Close(), os.RemoveAll(dir)) }()

	a := &agent{guard: newGuard(data), sample: sample}
	tour = &Tour{Transactions: len(sample.Company().Transactions)}
	err = errors.Join(tour.WrongTotal.play(ctx, a), tour.LargeResult.play(ctx, a), tour.RefusedWrite.play(ctx, a))
	// The folder will be gone by the time that anyone reads of it.
	tour.LargeResult.Summary = strings.ReplaceAll(tour.LargeResult.Summary, dir, "…")
	return tour, err
}

// agent makes calls as a model would.
type agent struct {
	guard  *guard.Guard
	sample *connector.Connector
	calls  int
}

// exchange is one call through the guard.
type exchange struct {
	decision guard.Decision
	// payload is what the connector sent, and is empty if the call was stopped.
	payload string
	reply   guard.Reply
}

func (a *agent) bare(ctx context.Context, tool string, arguments any) (payload string, err error) {
	input, err := json.Marshal(arguments)
	if err != nil {
		return "", err
	}
	return a.sample.Call(ctx, tool, input)
}

func (a *agent) guarded(ctx context.Context, tool string, arguments any) (e exchange, err error) {
	a.calls++
	call := guard.Call{ID: fmt.Sprint("call-", a.calls), Session: "demo", Connector: "netsuite-sample", Tool: tool}
	if call.Input, err = json.Marshal(arguments); err != nil {
		return e, err
	}
	if e.decision = a.guard.Before(ctx, call); e.decision.Verdict != guard.Pass {
		return e, nil
	}
	if e.decision.Input != nil {
		call.Input = e.decision.Input
	}
	if e.payload, err = a.sample.Call(ctx, tool, call.Input); err != nil {
		return e, err
	}
	e.reply = a.guard.After(ctx, call, guard.Result{Blocks: []string{e.payload}})
	return e, nil
}

// surprise is a step of the tour that did not go as it is told.
func surprise(what string, e exchange) error {
	said := strings.Join(slices.Concat([]string{e.decision.Reason}, e.decision.Notes, e.reply.Notes), " ")
	return fmt.Errorf("the demo went wrong: %s (%s); please report it", what, strings.TrimSpace(said))
}
