package op

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"nsx/internal/advice"
	"nsx/internal/run"
)

// Kept is what an operation leaves for the later steps of a recipe.
type Kept struct {
	// ID names its saved result.
	ID     string
	Proofs []Proof
	// Notes belong under its rows: totals, proofs, how words were read.
	Notes []string
}

// Proof is a comparison of an answer with another source, or the reason that there was none.
type Proof struct {
	Against string
	// Made is set if the two were compared, and Holds if they agree.
	Made, Holds bool
	Text        string
}

// Keeper is an [Answer] that has more to leave than the last result that it saved.
type Keeper interface{ Kept() Kept }

// Kept implements [Keeper].
func (a Table) Kept() Kept { return Kept{ID: a.ID} }

// Outcome is what came of one request of several.
type Outcome struct {
	Kept
	Err error
}

// Together answers several requests of one operation from reads that they share. Its error is that of all.
type Together func(ctx context.Context, env *Env, requests []any) ([]Outcome, error)

// Request reads the request of a suggestion.
func (o Operation) Request(asked advice.Suggestion) (any, error) {
	request := o.NewRequest()
	if err := json.Unmarshal(asked.Request, request, json.RejectUnknownMembers(true)); err != nil {
		return nil, Usage(err)
	}
	return request, checkCounts(request)
}

// Steps runs requests of one operation as a part of the present one, whose reads they share.
// Under hooks, the error of a step that waits for the agent is a [run.PendingError].
func (e Env) Steps(ctx context.Context, operation Operation, requests []any) []Outcome {
	e.operation = operation
	if operation.Together != nil {
		outcomes, err := operation.Together(ctx, &e, requests)
		if err != nil {
			return slices.Repeat([]Outcome{{Err: err}}, len(requests))
		}
		return outcomes
	}
	outcomes := make([]Outcome, len(requests))
	for i, request := range requests {
		e.request, e.lastSaved = request, ""
		answer, err := operation.Func.run(ctx, &e, request)
		outcomes[i].ID = e.lastSaved
		if keeper, ok := answer.(Keeper); ok {
			outcomes[i].Kept = keeper.Kept()
		}
		switch {
		case err != nil && !errors.Is(err, ErrFailed):
			outcomes[i].Err = err
		case outcomes[i].ID == "":
			outcomes[i].Err = errors.New("it gave no table")
		}
	}
	return outcomes
}

// Resume has each read made once, even across tries of a run that is interrupted.
// With fresh, none is taken from a run that has ended.
func (e *Env) Resume(fresh bool) { e.fetcher.Resumes, e.fetcher.Fresh = true, fresh }

// Calls lists the reads that the operation has used so far.
func (e *Env) Calls() []run.Made { return e.fetcher.Made }
