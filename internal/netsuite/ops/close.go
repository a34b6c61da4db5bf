package ops

import (
	"context"
	_ "embed"
	"strings"

	"nsx/internal/op"
	"nsx/internal/recipe"
)

//go:embed close.yaml
var closeRecipe string

const closeName = "close"

// Recipes returns NetSuite's part in recipes.
func Recipes() recipe.App {
	return recipe.App{
		BuiltIn: map[string]string{closeName: closeRecipe},
		Steps:   []string{"ledger", "sql run", "read"}, FileSteps: []string{"reconcile"},
		Repeat: repeatCall, Generalise: generalise,
	}
}

func init() {
	declared.Add(op.Operation{
		Name: closeName, Summary: "Make the month-end workbook, with its checks",
		Help: `It has the statements, the agings and the largest movements, and it only reads. If a check fails, the
workbook is still written and the exit status is 1. "nsx recipe show close" prints the recipe, to copy and change.`,
		Example:   "  nsx close --period 2026-11 --out close.xlsx --statement 1010=november.csv\n  nsx close --sample=group --budget Reforecast",
		OnAccount: true, Func: op.Do(closeMonth),
		Tool: &op.Tool{Name: "nsx_close", Description: "Month end in one call: a workbook of statements, agings, movements and checks. Answers with the headline figures and what failed. It only reads."},
	})
}

type closeRequest struct {
	Period     string   `json:"period,omitzero" help:"such as 2026-11; the last closed if left out"`
	Subsidiary string   `json:"subsidiary,omitzero" help:"one company, in place of the group"`
	Budget     string   `json:"budget,omitzero" help:"which budget, if there are rivals"`
	Threshold  string   `json:"threshold,omitzero" help:"list movements above this {amount}; 10000 if left out"`
	Statement  []string `json:"statement,omitzero" help:"bank statements to reconcile, each as {ACCOUNT=FILE} or ACCOUNT@SUBSIDIARY=FILE; FILE may be a result's id"`
	recipe.Output
}

func closeMonth(ctx context.Context, env *op.Env, request closeRequest) (op.Answer, error) {
	for _, statement := range request.Statement {
		if account, file, _ := strings.Cut(statement, "="); account == "" || file == "" {
			return nil, op.Usagef("give each statement with its account, as in 1010=november.csv or 1010@UK=november.csv")
		}
	}
	r, err := Recipes().Find(ctx, env, closeName)
	if err != nil {
		return nil, err
	}
	given := recipe.Given{}.With("period", request.Period).With("subsidiary", request.Subsidiary).With("budget", request.Budget).
		With("threshold", request.Threshold).With("statements", request.Statement...)
	return recipe.Deliver(ctx, env, r, given, request.Output)
}
