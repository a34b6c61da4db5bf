package ops

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/apps"
	"nsx/internal/audit"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/table"
)

func verifyOperation(set *apps.Set) op.Operation {
	return op.Operation{
		Name: "audit verify", Summary: "Check that no event, saved result or evidence bundle was edited",
		Help: `It prints the head of the log's hash chain. The exit status is 1 if the chain is broken, or a
saved result no longer matches its hash. With --bundle it checks a file that --evidence wrote, and
recomputes its workbook offline.

Whoever can write the log can also cut off its end or rewrite all of it. Only a head that was kept
elsewhere shows that: give it with --head.`,
		Example:  "  nsx audit verify\n  nsx audit verify --bundle november.zip",
		ReadOnly: true, NoTool: forAdmins,
		Func: op.Do(func(ctx context.Context, env *op.Env, request verifyRequest) (op.Answer, error) {
			if request.Bundle != nil {
				return verifyBundle(ctx, env, request, set.Recipes.Rerun)
			}
			return verify(ctx, env, request)
		}),
	}
}

type verifyRequest struct {
	Log
	Kept
	// Bundle is a pointer so that an empty one, from an unset variable in a script, is refused.
	Bundle *string `json:"bundle,omitzero" help:"check this {FILE.zip} of evidence in place of a log"`
}

// verdict is what was found of a log and the results that it records.
type verdict struct {
	OK     bool         `json:"ok"`
	Events int64        `json:"events"`
	Head   string       `json:"head"`
	Broken *audit.Break `json:"broken,omitzero"`
	// Results is nil for a copy of a log, which has none beside it.
	Results *resultsVerdict `json:"results,omitzero"`
}

type resultsVerdict struct {
	Matching int `json:"matching"`
	// Unrecorded counts those whose hash is not in the log.
	Unrecorded int             `json:"unrecorded"`
	Changed    []changedResult `json:"changed"`
}

type changedResult struct {
	ID      string `json:"id"`
	Problem string `json:"problem"`
}

func verify(ctx context.Context, env *op.Env, request verifyRequest) (op.Answer, error) {
	kept, err := request.head()
	if err != nil {
		return nil, err
	}
	log := request.reader(env)
	chain, err := log.Verify(ctx, kept)
	if err != nil {
		return nil, err
	}
	found := verdict{OK: chain.Broken == nil, Events: chain.Head.Seq, Head: chain.Head.String(), Broken: chain.Broken}
	text := describeChain(chain, request.Head != nil)
	if request.File == "" && found.OK {
		// The log outlives any loss of state, so its verdict is given even if the results cannot be listed.
		if found.Results, err = verifyResults(ctx, env, log); err != nil {
			env.Shell.Warn(fmt.Sprintf("The saved results were not checked: %v.", err))
		} else {
			found.OK = len(found.Results.Changed) == 0
			text = found.Results.describeChanged() + text + found.Results.describeOthers()
		}
	}
	return op.Text(found, "%s", text), op.FailedIf(!found.OK)
}

func describeChain(chain audit.Chain, isKept bool) string {
	switch events := table.Count(int(chain.Head.Seq), "event"); {
	case chain.Broken != nil:
		return fmt.Sprintf("The chain is broken: %s.\nKeep the file as it is, and compare it with a backup or an earlier export.\n", chain.Broken.Problem)
	case chain.Head.Seq == 0:
		return "The log has no events.\n"
	case isKept:
		return fmt.Sprintf("The chain holds: %s, and it passes through the head that was kept.\nHead: %s\n", events, chain.Head)
	default:
		return fmt.Sprintf("The chain holds: %s.\nHead: %s\nKeep the head elsewhere. Given to --head later, it shows a log that was cut off or rewritten.\n", events, chain.Head)
	}
}

// verifyResults compares each result's files with the index, and the index with the log.
func verifyResults(ctx context.Context, env *op.Env, log audit.Reader) (*resultsVerdict, error) {
	inspected, err := results.Inspect(ctx, env.Guard.Store())
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	for _, result := range inspected {
		ids[result.ID] = true
	}
	logged, err := log.SavedAs(ctx, ids)
	if err != nil {
		return nil, err
	}
	var found resultsVerdict
	for _, result := range inspected {
		saved, isLogged := logged[result.ID]
		switch {
		case result.Problem != "":
			found.Changed = append(found.Changed, changedResult{ID: result.ID, Problem: result.Problem})
		case !isLogged:
			found.Unrecorded++
		case result.Hashes != results.Hashes{Payload: saved.Payload, Table: saved.Table, Pages: saved.Pages, AsWritten: saved.AsWritten}:
			found.Changed = append(found.Changed, changedResult{ID: result.ID, Problem: "its hashes in state.db are not those in the log"})
		default:
			found.Matching++
		}
	}
	return &found, nil
}

func (v resultsVerdict) describeChanged() string {
	const listed = 50
	if len(v.Changed) == 0 {
		return ""
	}
	var text strings.Builder
	for _, result := range v.Changed[:min(len(v.Changed), listed)] {
		fmt.Fprintf(&text, "Result %s is not as it was saved: %s.\n", table.Line(result.ID, 0), table.Line(result.Problem, 0))
	}
	if len(v.Changed) > listed {
		fmt.Fprintf(&text, "--json lists all %d.\n", len(v.Changed))
	}
	return text.String() + "Keep the files as they are, and fetch or make the results again.\n"
}

func (v resultsVerdict) describeOthers() (text string) {
	if v.Matching > 0 {
		text = fmt.Sprintf("Saved results that match their hashes in the log: %d.\n", v.Matching)
	}
	if v.Unrecorded > 0 {
		text += fmt.Sprintf("Saved results with no hash in the log, such as those of release 0.1.0 or of a call that was cut off: %d.\n", v.Unrecorded)
	}
	return text
}
