package recipe

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/table"
)

// Operations returns the commands on recipes.
func (a App) Operations() op.Set {
	tool := &op.Tool{Name: "nsx_recipe", Selector: "action", Description: "Keep the work behind saved results as a recipe, and repeat it for another period in one call."}
	complete := func(ctx context.Context, env *op.Env, _ []string) []string {
		names, _ := a.names(ctx, env) // a completion has no place for an error
		return names
	}
	return op.Set{
		Groups: []op.Group{{Name: "recipe", Summary: "Keep work as a file, and repeat it for another period"}},
		Operations: []op.Operation{{
			Name: "recipe run", Args: "NAME", Summary: "Run a recipe into a workbook",
			Help:      "NAME is that of a saved or built-in recipe, or a file's path. If a check fails, the workbook is\nstill written and the exit status is 1. A run that was interrupted goes on where it stopped.",
			Example:   "  nsx recipe run sales --period 2026-12\n  nsx recipe run team/close.yaml --set threshold=5000 --out close.xlsx",
			OnAccount: true, Tool: tool, Complete: complete, Func: op.Do(a.run),
		}, {
			Name: "recipe save", Args: "NAME ID:ids...", Summary: "Make a recipe of results",
			Help:    "The recipe has the calls and steps behind the results, and a sheet for each.\nPeriods, subsidiaries and input files become parameters.",
			Example: "  nsx recipe save sales r_7f3a2c r_91bc04\n  nsx recipe save sales r_7f3a2c --out team/sales.yaml",
			Tool:    tool, Func: op.Do(a.save),
		}, {
			Name: "recipe list", Summary: "List recipes", ReadOnly: true, Tool: tool, Func: op.Do(a.list),
		}, {
			Name: "recipe show", Args: "NAME", Summary: "Print a recipe", Example: "  nsx recipe show close > our-close.yaml",
			ReadOnly: true, Tool: tool, Complete: complete, Func: op.Do(a.show),
		}},
	}
}

// Named is the part of a request that names a recipe.
type Named struct {
	Name string `json:"name" help:"the recipe"`
}

type runRequest struct {
	Named
	Period     string   `json:"period,omitzero" help:"such as 2026-12"`
	Subsidiary string   `json:"subsidiary,omitzero" only:"command" help:"the parameter subsidiary"`
	Set        []string `json:"set,omitzero" help:"other parameters, each as {NAME=VALUE}"`
	Output
}

// With returns the values with more of one parameter. Blanks add nothing.
func (g Given) With(name string, values ...string) Given {
	for _, value := range values {
		if value != "" {
			g[name] = append(g[name], value)
		}
	}
	return g
}

func (a App) run(ctx context.Context, env *op.Env, request runRequest) (op.Answer, error) {
	given := Given{}.With("period", request.Period).With("subsidiary", request.Subsidiary)
	for _, setting := range request.Set {
		name, value, isPair := strings.Cut(setting, "=")
		if !isPair {
			return nil, op.Usagef("set takes NAME=VALUE, not %s", table.Quote(setting, nameWidth))
		}
		given[name] = append(given[name], value)
	}
	r, err := a.Find(ctx, env, request.Name)
	if err != nil {
		return nil, err
	}
	return Deliver(ctx, env, r, given, request.Output)
}

type saveRequest struct {
	Named
	IDs   []string `json:"ids" help:"saved results"`
	Out   string   `json:"out,omitzero" only:"command" short:"o" help:"write this file, in place of one in nsx's data folder"`
	Force bool     `json:"force,omitzero" only:"command" help:"replace the recipe if it exists"`
}

func (a App) save(ctx context.Context, env *op.Env, request saveRequest) (op.Answer, error) {
	if _, isBuiltIn := a.BuiltIn[strings.ToLower(request.Name)]; isBuiltIn || !isName(request.Name) {
		return nil, op.Usagef("a recipe cannot be called %s; use letters, digits, - and _, and no built-in recipe's name", table.Quote(request.Name, nameWidth))
	}
	draft, err := a.trace(ctx, env, request.IDs, false)
	if err != nil {
		return nil, err
	}
	draft.Title = request.Name
	for i, s := range draft.Steps {
		if file := s.Argument("file"); file != "" && a.readsFiles(s.Operation) && !strings.HasPrefix(file, "${") {
			draft.Steps[i].Suggestion = s.With("file", draft.Parameter("file", file))
		}
	}
	if err := a.Generalise(ctx, env, draft); err != nil {
		return nil, err
	}
	r, err := a.parseDraft(env, draft)
	if err != nil {
		return nil, err
	}
	notes := []string{"Parameters: " + r.describeParameters() + "."}
	if request.Out != "" {
		return op.File{Destination: op.Destination{Out: request.Out, Force: request.Force}, Data: []byte(r.Text), Count: len(r.steps), Noun: "step", Notes: notes}, nil
	}
	path, err := keep(ctx, env, request.Name, r.Text, request.Force)
	if err != nil {
		return nil, err
	}
	saved := struct {
		Name  string   `json:"name"`
		File  string   `json:"file,omitzero"`
		Notes []string `json:"notes"`
	}{Name: request.Name, Notes: notes}
	said := fmt.Sprintf("Saved the recipe %s (%s)", request.Name, table.Count(len(r.steps), "step"))
	if env.Caller == "" {
		saved.File, said = path, said+" as "+path
	}
	again := "To repeat it, use " + env.Wording.Of(advice.Suggest("recipe run").With("name", request.Name)) + "."
	return op.Text(saved, "%s\n", guard.Say(append(append([]string{said}, notes...), again)...)), nil
}

func (a App) parseDraft(env *op.Env, draft *Draft) (*Recipe, error) {
	text, err := draft.text()
	if err != nil {
		return nil, err
	}
	return a.Parse(draft.Title, text, env.Operations)
}

func (a App) list(ctx context.Context, env *op.Env, _ struct{}) (op.Answer, error) {
	var rows [][]string
	names, err := a.names(ctx, env)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if r, err := a.Find(ctx, env, name); err != nil {
			rows = append(rows, []string{name, err.Error()})
		} else {
			rows = append(rows, []string{name, r.Title, r.describeParameters()})
		}
	}
	bounds := table.ForAgent()
	bounds.Cell, bounds.Rows = 200, len(rows)
	return op.Within(table.OfText([]string{"name", "title", "parameters"}, rows...), bounds), nil
}

func (a App) show(ctx context.Context, env *op.Env, request Named) (op.Answer, error) {
	text, err := a.textOfRecipe(ctx, env, request.Name)
	if err != nil {
		return nil, err
	}
	shown := struct {
		Named
		Text  string   `json:"text"`
		Notes []string `json:"notes"`
	}{Named: request, Text: text}
	if _, err := a.Parse(request.Name, text, env.Operations); err != nil {
		shown.Notes = []string{err.Error()}
	}
	return op.Report(shown, func(d op.Display) error { return d.Data(text, shown.Notes) }), nil
}
