package ops

import (
	"context"

	"nsx/internal/apps"
	"nsx/internal/op"
)

func refreshOperation(set *apps.Set) op.Operation {
	return op.Operation{
		Name: "results refresh", Args: "ID", Summary: "Make a result's calls and steps again",
		Help:     "Use it on a result that a write has put out of date. The new result has a new id; the old one stays as it was.",
		ReadOnly: true, OnAccount: true, Tool: resultsTool, Complete: completeIDs,
		Func: op.Do(func(ctx context.Context, env *op.Env, request Source) (op.Answer, error) {
			answer, err := set.Recipes.Refresh(ctx, env, request.ID)
			return answer, withNextStep(env, request.ID, err)
		}),
	}
}
