package recipe

import (
	"cmp"
	"context"
	"fmt"

	"nsx/internal/advice"
	"nsx/internal/evidence"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/workbook"
)

// Rerun is [evidence.Rerun].
func (a App) Rerun(ctx context.Context, env *op.Env, job evidence.Job) (workbook.Book, error) {
	r, err := a.Parse(job.Name, job.Text, env.Operations)
	if err != nil {
		return workbook.Book{}, err
	}
	ran, err := r.Run(ctx, env, job.Given, false)
	if err != nil {
		return workbook.Book{}, err
	}
	return ran.Book, nil
}

// record puts a run in the audit log. If a path is given, its workbook gains a bundle of evidence beside it.
func (r *Run) record(ctx context.Context, env *op.Env, file *op.File, path string) (err error) {
	var shown []results.Result
	for _, s := range r.Book.Sheets {
		if s.Table != nil {
			shown = append(shown, s.Result)
		}
	}
	*file = env.Audited(ctx, *file, shown...)
	ran := evidence.Run{
		Job:   evidence.Job{Name: r.Recipe.Name, Text: r.Recipe.Text, Given: r.Given},
		Began: r.Began, Calls: r.Calls, Book: r.Book, Workbook: file.Data, Failed: r.Failed(),
	}
	if path != "" {
		var sealed evidence.Sealed
		if sealed, err = evidence.Seal(ctx, env, ran, r.Recipe.app.Rerun); err == nil {
			note := fmt.Sprintf("The evidence is in %s; %s checks it. Keep its head elsewhere: %s",
				path, env.Wording.Of(advice.Suggest("audit verify").With("bundle", path)), sealed.Head)
			bundle := op.File{Destination: op.Destination{Out: path, Force: file.Force}, Data: sealed.Zip, Notes: []string{note}}
			file.Beside = append(file.Beside, env.Audited(ctx, bundle, shown...))
			file.Members["evidence"] = map[string]string{"file": path, "head": sealed.Head.String()}
			return nil
		}
	}
	notes, recordErr := env.Record(ctx, ran.Event(env))
	file.Notes = append(file.Notes, notes...)
	return cmp.Or(err, recordErr)
}
