package evidence

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/run"
	"nsx/internal/store"
	"nsx/internal/table"
	"nsx/internal/workbook"
)

// replay runs a bundle's recipe in a temporary data folder. It has no way to a
// connector or to this machine's files: the bundle answers every read.
func replay(ctx context.Context, outer *op.Env, b bundle, ran record, rerun Rerun) (book workbook.Book, err error) {
	dir, err := os.MkdirTemp("", "nsx-evidence-")
	if err != nil {
		return book, err
	}
	data := store.New(dir)
	defer func() { err = errors.Join(err, data.Close(), os.RemoveAll(dir)) }()
	if err := store.WriteFile(config.Path(dir), b[settingsFile]); err != nil {
		return book, err
	}
	env := op.Env{
		Call:  guard.Call{Session: "replay", Connector: ran.Scope.Connector, Sample: ran.Scope.Sample, Wording: outer.Wording},
		Guard: outer.Guard.Over(data), Operations: outer.Operations, Today: ran.Began,
		Inputs: &op.Inputs{Files: map[string][]byte{}, IsClosed: true},
	}
	for name, file := range ran.Inputs {
		if env.Inputs.Files[name], err = b.file(file); err != nil {
			return book, err
		}
	}
	if err := restoreLists(ctx, &env, b); err != nil {
		return book, err
	}
	job, err := restoreJob(ctx, &env, b, ran)
	if err != nil {
		return book, err
	}
	runner := &run.Runner{Guard: env.Guard, Recorded: newRecording(ctx, &env, b, ran.Calls).answer}
	env.Connect = func(string) (*run.Runner, error) { return runner, nil }
	operation := op.Operation{Name: "recipe run", Func: op.Do(func(ctx context.Context, env *op.Env, _ struct{}) (_ op.Answer, err error) {
		book, err = rerun(ctx, env, job)
		return nil, err
	})}
	_, err = operation.Run(ctx, env, operation.NewRequest())
	return book, err
}

func restoreLists(ctx context.Context, env *op.Env, b bundle) error {
	var lists []jsontext.Value
	if err := b.readJSON(listsFile, &lists); err != nil {
		return err
	}
	account, err := env.Guard.NewRequest(env.Call)
	if err != nil {
		return err
	}
	return env.Guard.Restore(ctx, account.Scope, lists)
}

// restoreJob saves the earlier results that the job names, and has it name their new ids.
func restoreJob(ctx context.Context, env *op.Env, b bundle, ran record) (Job, error) {
	var renamed []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ran.Tables))) {
		t, err := table.Decode(string(b[tableFile(id)]))
		at := slices.IndexFunc(ran.Book.Sources, func(source results.Result) bool { return source.ID == id })
		if err != nil || at < 0 || !results.IsID(id) {
			return Job{}, fmt.Errorf("%s is not a table of this run", tableFile(id))
		}
		origin := ran.Book.Sources[at].Origin
		origin.Sources = nil // they are not in the bundle
		saved, err := env.Results().Save(ctx, results.Draft{Origin: origin, Table: t})
		if err != nil {
			return Job{}, err
		}
		renamed = append(renamed, id, saved.ID, strings.ToUpper(id), saved.ID)
	}
	rename := strings.NewReplacer(renamed...)
	job := Job{Name: ran.Recipe, Text: rename.Replace(string(b[recipeFile])), Given: map[string][]string{}}
	for name, values := range ran.Given {
		job.Given[name] = nil
		for _, value := range values {
			job.Given[name] = append(job.Given[name], rename.Replace(value))
		}
	}
	return job, nil
}

// recording answers a run's reads by passing their payloads through the guard again.
type recording struct {
	guard  *guard.Guard
	bundle bundle
	calls  map[string]call
	// mu keeps the pages of one call together.
	mu sync.Mutex
}

func newRecording(ctx context.Context, env *op.Env, b bundle, calls []call) *recording {
	r := &recording{guard: env.Guard, bundle: b, calls: map[string]call{}}
	for _, recorded := range calls {
		asked := env.Call
		asked.Tool, asked.Input = recorded.Tool, recorded.Arguments
		identity, _ := r.guard.Identify(ctx, asked)
		r.calls[identity] = recorded
	}
	return r
}

func (r *recording) answer(ctx context.Context, asked guard.Call) run.Fetched {
	r.mu.Lock()
	defer r.mu.Unlock()
	identity, _ := r.guard.Identify(ctx, asked)
	recorded, isRecorded := r.calls[identity]
	if !isRecorded {
		return run.Fetched{Time: time.Now(), Failure: "the bundle has no answer to a call of " + asked.Tool}
	}
	fetched := run.Fetched{Time: time.Now(), Failure: recorded.Failure, Advice: recorded.Advice}
	asked.Awaited = true
	for _, page := range recorded.Pages {
		asked.Input = page.Arguments
		fetched.ResultID = r.guard.After(ctx, asked, guard.Result{Blocks: []string{string(r.bundle[payloadFile(page.ID)])}}).ResultID
	}
	return fetched
}
