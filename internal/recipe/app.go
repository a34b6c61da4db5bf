package recipe

import (
	"context"
	"slices"

	"nsx/internal/advice"
	"nsx/internal/op"
	"nsx/internal/results"
)

// App is what an app adds to recipes.
type App struct {
	// BuiltIn has the text of its own recipes, by name.
	BuiltIn map[string]string
	// Steps are its operations that a recipe may run. Only FileSteps may read a file.
	Steps, FileSteps []string
	// Repeat returns the request that makes a result's call again, if the call was one of its reads.
	Repeat func(results.Result) (advice.Suggestion, bool)
	// Generalise turns the periods and the like in a draft into parameters.
	Generalise func(ctx context.Context, env *op.Env, draft *Draft) error
}

const importStep = "results import"

func (a App) stepNames() []string {
	onResults := []string{importStep, "results filter", "results agg", "results pivot", "results diff", "results match", "results concat", "results sql"}
	return slices.Concat(a.Steps, a.FileSteps, onResults)
}

func (a App) readsFiles(operation string) bool {
	return operation == importStep || slices.Contains(a.FileSteps, operation)
}
