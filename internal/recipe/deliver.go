package recipe

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"nsx/internal/op"
	"nsx/internal/store"
	"nsx/internal/workbook"
)

// Output is the part of a request that says how a recipe is run, and where its workbook goes.
type Output struct {
	Fresh    bool   `json:"fresh,omitzero" help:"read again what was read a while ago"`
	Evidence string `json:"evidence,omitzero" only:"command" help:"also keep the workbook, recipe, payloads and audit events in this {FILE.zip}"`
	op.Destination
}

// Deliver runs a recipe, and answers with its workbook. If a check fails, the workbook comes with [op.ErrFailed].
func Deliver(ctx context.Context, env *op.Env, r *Recipe, given Given, output Output) (op.Answer, error) {
	if output.Out != "" && output.Out != "-" && !strings.EqualFold(filepath.Ext(output.Out), ".xlsx") {
		return nil, op.Usagef("a recipe writes a workbook, so --out must end in .xlsx")
	}
	if output.Evidence != "" {
		if !strings.EqualFold(filepath.Ext(output.Evidence), ".zip") {
			return nil, op.Usagef("evidence is kept in a zip file, so --evidence must end in .zip")
		}
		env.Inputs = &op.Inputs{Files: map[string][]byte{}}
	}
	ran, err := r.Run(ctx, env, given, output.Fresh)
	if err != nil {
		return nil, err
	}
	data, err := workbook.XLSX(ran.Book)
	if err != nil {
		return nil, err
	}
	file := op.File{
		Destination: output.Destination, Name: ran.fileName() + ".xlsx", Data: data,
		Count: len(ran.Book.Sheets), Noun: "sheet", Notes: ran.summary(), Members: ran.members(),
	}
	if err := ran.record(ctx, env, &file, output.Evidence); store.IsDown(err) {
		return nil, err
	} else if err != nil {
		return file, fmt.Errorf("no evidence was kept: %w", err)
	}
	return file, op.FailedIf(env.Shell != nil && ran.Failed())
}

// fileName is the recipe's name and the period, in letters that any file system takes.
func (r *Run) fileName() string {
	name := strings.TrimSuffix(filepath.Base(r.Recipe.Name), filepath.Ext(r.Recipe.Name)) + " " + r.Book.Caption.Period
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
}

// members are what --json says of a run.
func (r *Run) members() map[string]any {
	type tab struct {
		Name string `json:"name"`
		ID   string `json:"id,omitzero"`
	}
	var sheets []tab
	for _, s := range r.Book.Sheets {
		sheets = append(sheets, tab{Name: s.Name, ID: s.Result.ID})
	}
	return map[string]any{"scope": r.Book.Caption, "parameters": r.Given, "figures": r.Book.Figures, "checks": r.Book.Checks, "sheets": sheets}
}
