package recipe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/run"
	"nsx/internal/table"
	"nsx/internal/workbook"
)

// Run is a recipe that has been run.
type Run struct {
	Recipe *Recipe
	// Given has every parameter, those left at their defaults too.
	Given Given
	Began time.Time
	Book  workbook.Book
	// Calls are the reads that it rests on.
	Calls []run.Made

	// made has one for each step, or for each item of a repeated step.
	made map[string][]*made
}

// made is what came of one run of a step.
type made struct {
	op.Outcome
	item    item
	request any
	result  results.Result
	table   *table.Table
}

// mostRepeats is the most items that a step may be repeated for.
const mostRepeats = 500

// Run runs the steps, then the checks. A step that fails stops only what rests
// on it. Under hooks, the error lists the calls that all steps are waiting for.
func (r *Recipe) Run(ctx context.Context, env *op.Env, given Given, fresh bool) (*Run, error) {
	ran, err := r.runSteps(ctx, env, given, fresh)
	if err != nil {
		return nil, err
	}
	return ran, ran.makeBook(ctx, env)
}

func (r *Recipe) runSteps(ctx context.Context, env *op.Env, given Given, fresh bool) (*Run, error) {
	ran := &Run{Recipe: r, Began: env.Now(), made: map[string][]*made{}}
	if err := ran.bind(given); err != nil {
		return nil, op.Usage(err)
	}
	if err := ran.checkRequests(); err != nil {
		return nil, op.Usagef("recipe %s: %w", table.Cell(r.Name, 0), err)
	}
	env.Resume(fresh)
	for _, batch := range r.batches() {
		ran.runBatch(ctx, env, batch)
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
	ran.Calls = env.Calls()
	return ran, ran.pending()
}

func (r *Run) bind(given Given) error {
	r.Given = Given{}
	for _, parameter := range r.Recipe.Parameters {
		values, isGiven := given[parameter.Name]
		if !isGiven {
			values = parameter.Default
		}
		if len(values) > 1 && !parameter.IsList {
			return fmt.Errorf("the parameter %s takes one value", parameter.Name)
		}
		r.Given[parameter.Name] = values
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, isKnown := r.Given[name]; !isKnown {
			return fmt.Errorf("recipe %s has no parameter %s; it has %s", table.Cell(r.Recipe.Name, 0), table.Quote(name, nameWidth), r.Recipe.describeParameters())
		}
	}
	return nil
}

func (r *Recipe) describeParameters() string {
	var described []string
	for _, p := range r.Parameters {
		described = append(described, strings.TrimSuffix(p.Name+"="+table.Line(strings.Join(p.Default, ", "), nameWidth), "="))
	}
	if described == nil {
		return "none"
	}
	return strings.Join(described, "; ")
}

// checkRequests makes every request before any call. What a step will give stands in as 1.
func (r *Run) checkRequests() error {
	for _, s := range r.Recipe.steps {
		if _, err := (scope{Run: r, isTrial: true}).request(s); err != nil {
			return err
		}
	}
	return nil
}

// batches divides the steps where one needs another of the same batch.
func (r *Recipe) batches() (batches [][]*step) {
	start := 0
	for at, s := range r.steps {
		if slices.ContainsFunc(r.steps[start:at], func(earlier *step) bool { return slices.Contains(s.needs, earlier.name) }) {
			batches, start = append(batches, r.steps[start:at]), at
		}
	}
	return append(batches, r.steps[start:])
}

// runBatch gives each operation all its requests at once, so that they can share reads.
func (r *Run) runBatch(ctx context.Context, env *op.Env, batch []*step) {
	due := map[string][]*made{}
	for _, s := range batch {
		r.made[s.name] = r.prepare(s)
		for _, m := range r.made[s.name] {
			if m.Err == nil {
				due[s.operation.Name] = append(due[s.operation.Name], m)
			}
		}
	}
	for _, s := range batch {
		asked := due[s.operation.Name]
		delete(due, s.operation.Name)
		if len(asked) > 0 {
			ask(ctx, *env, s, asked)
		}
	}
}

func ask(ctx context.Context, env op.Env, s *step, asked []*made) {
	if !s.mayReadFiles {
		env.Shell = nil
	}
	requests := make([]any, len(asked))
	for i, m := range asked {
		requests[i] = m.request
	}
	for i, outcome := range env.Steps(ctx, s.operation, requests) {
		m := asked[i]
		m.Outcome = outcome
		if m.Err == nil {
			m.result, m.table, m.Err = env.Results().Load(ctx, m.ID)
		}
	}
}

// prepare returns the runs of a step, each with its request or the reason that it has none.
func (r *Run) prepare(s *step) (runs []*made) {
	items, err := r.itemsOf(s)
	if err != nil {
		return []*made{{Outcome: op.Outcome{Err: err}}}
	}
	for _, item := range items {
		m := &made{item: item}
		m.request, m.Err = scope{Run: r, item: item}.request(s)
		runs = append(runs, m)
	}
	return runs
}

func (r *Run) itemsOf(s *step) (items []item, err error) {
	for _, need := range s.needs {
		for _, m := range r.made[need] {
			if m.Err != nil {
				return nil, m.Err
			}
		}
	}
	if s.each == "" {
		return []item{{}}, nil
	}
	for _, text := range r.Given[s.each] {
		items = append(items, item{text: text})
	}
	for _, source := range r.made[s.each] {
		if source.isCut() {
			return nil, fmt.Errorf("$%s lacks some rows, so nothing was repeated for it", s.each)
		}
		for row := range min(source.table.Len(), mostRepeats+1) {
			items = append(items, item{text: source.table.Columns[0].Text(row), row: source.table.Take([]int{row})})
		}
	}
	if len(items) > mostRepeats {
		return nil, fmt.Errorf("a step is repeated at most %d times, and $%s has more items", mostRepeats, s.each)
	}
	return items, nil
}

// isCut reports whether rows may be missing that were not left out on purpose.
func (m *made) isCut() bool {
	return !m.result.Caption.IsTop && (m.table.Completeness == table.Partial || m.table.Completeness == table.Unknown)
}

// pending joins the calls that the steps wait for, each once.
func (r *Run) pending() error {
	var all run.PendingError
	seen := map[string]bool{}
	for _, s := range r.Recipe.steps {
		for _, m := range r.made[s.name] {
			waiting, ok := errors.AsType[*run.PendingError](m.Err)
			if !ok {
				continue
			}
			for _, need := range waiting.Needs {
				if call := need.Call.Name() + string(need.Call.Input); !seen[call] {
					seen[call], all.Needs = true, append(all.Needs, need)
				}
			}
		}
	}
	if all.Needs == nil {
		return nil
	}
	return &all
}
