package recipe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/workbook"
)

// makeBook fails only if every step did, as when the period is unknown.
func (r *Run) makeBook(ctx context.Context, env *op.Env) error {
	var ids []string
	var failure error
	for _, s := range r.Recipe.steps {
		for _, m := range r.made[s.name] {
			failure = cmp.Or(failure, m.Err)
			if m.Err == nil {
				ids = append(ids, m.ID)
			}
		}
	}
	if ids == nil && failure != nil {
		return failure
	}
	r.Book = workbook.Book{Title: r.Recipe.Title, Made: r.Began}
	for _, f := range r.Recipe.figures {
		r.Book.Figures = append(r.Book.Figures, r.figureOf(f))
	}
	for _, c := range r.Recipe.checks {
		r.Book.Checks = append(r.Book.Checks, r.judge(c))
	}
	for _, s := range r.Recipe.sheets {
		r.addSheets(s)
	}
	if at := slices.IndexFunc(r.Book.Sheets, func(s workbook.Sheet) bool { return s.Result.Caption.Period != "" }); at >= 0 {
		r.Book.Caption = r.Book.Sheets[at].Result.Caption
	}
	var err error
	r.Book.Sources, err = sourcesOf(ctx, env.Results(), ids)
	return err
}

func (r *Run) figureOf(f figure) workbook.Figure {
	shown := workbook.Figure{Label: f.label}
	if number, err := r.number(f.of); err == nil {
		shown.Amount = amountText(number)
	}
	for _, m := range r.made[f.of.name] {
		shown.Currency = m.result.Caption.Currency
	}
	return shown
}

func (r *Run) addSheets(s sheet) {
	for _, m := range r.made[s.step] {
		if s.isOptional && (m.Err != nil || m.table.Len() == 0) {
			continue
		}
		name, err := expand(s.name, false, scope{Run: r, item: m.item}.find)
		name = strings.TrimSpace(name)
		if err != nil || name == "" {
			name = s.step
		}
		tab := workbook.Sheet{Name: name, Result: m.result, Table: m.table, Notes: m.Notes, Chart: s.chart}
		if tab.Result.Caption.Period == "" {
			inherited := r.captionBehind(r.Recipe.step(s.step))
			inherited.Title, inherited.IsTop = m.result.Caption.Title, m.result.Caption.IsTop
			tab.Result.Caption = inherited
		}
		if m.Err != nil {
			tab.Notes = []string{reasonOf(m.Err)}
		}
		r.Book.Sheets = append(r.Book.Sheets, tab)
	}
}

// captionBehind gives a step that works on one other step's rows that one's entity, period and currency.
func (r *Run) captionBehind(s *step) results.Caption {
	for strings.HasPrefix(s.operation.Name, "results ") && len(s.needs) == 1 && len(r.made[s.needs[0]]) == 1 {
		s = r.Recipe.step(s.needs[0])
		if caption := r.made[s.name][0].result.Caption; caption.Period != "" {
			return caption
		}
	}
	return results.Caption{}
}

// sourcesOf returns some results and all that they were made from, each once.
func sourcesOf(ctx context.Context, store *results.Store, ids []string) (sources []results.Result, err error) {
	seen := map[string]bool{}
	for i := 0; i < len(ids); i++ {
		if seen[ids[i]] {
			continue
		}
		seen[ids[i]] = true
		source, err := findEvenExpired(ctx, store, ids[i])
		if err != nil {
			return nil, err
		}
		sources, ids = append(sources, source), append(ids, source.Sources...)
	}
	return sources, nil
}

// findEvenExpired serves where only a result's origin is needed, which outlasts its rows.
func findEvenExpired(ctx context.Context, store *results.Store, id string) (results.Result, error) {
	result, err := store.Find(ctx, id)
	if expired, ok := errors.AsType[*results.ExpiredError](err); ok {
		return expired.Result, nil
	}
	return result, err
}

// Failed reports whether a check failed, or a sheet could not be made.
func (r *Run) Failed() bool {
	return slices.ContainsFunc(r.Book.Checks, func(c workbook.Check) bool { return c.State == workbook.Failed }) ||
		slices.ContainsFunc(r.Book.Sheets, func(s workbook.Sheet) bool { return s.Table == nil })
}
