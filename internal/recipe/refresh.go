package recipe

import (
	"context"
	"fmt"
	"slices"

	"nsx/internal/config"
	"nsx/internal/op"
	"nsx/internal/table"
)

// Refresh makes a result's calls and steps again, under a new id. Imported files are not read again.
func (a App) Refresh(ctx context.Context, env *op.Env, id string) (op.Answer, error) {
	draft, err := a.trace(ctx, env, []string{id}, true)
	if err != nil {
		return nil, err
	}
	if len(draft.Steps) == 0 {
		return nil, fmt.Errorf("%s came from a file, which no write changes; import the file again to read a newer one", draft.shown[0])
	}
	if err := useAccountOf(draft, env); err != nil {
		return nil, err
	}
	last := draft.Steps[len(draft.Steps)-1]
	draft.Title = last.result.ID
	r, err := a.parseDraft(env, draft)
	if err != nil {
		return nil, err
	}
	ran, err := r.runSteps(ctx, env, nil, true)
	if err != nil {
		return nil, err
	}
	made := ran.made[last.Name][0]
	if made.Err != nil {
		return nil, made.Err
	}
	said := fmt.Sprintf("Saved as %s (%s), in place of %s.", made.ID, table.Count(made.table.Len(), "row"), last.result.ID)
	if title := made.result.Title; made.result.Caption.Title != "" {
		said += " " + table.Line(title, 0)
	}
	made.table.Notes = append(slices.Clip(made.Notes), said)
	return op.Table{Table: made.table, ID: made.ID}, nil
}

// useAccountOf has the calls go where they went before, and refuses if they cannot.
func useAccountOf(draft *Draft, env *op.Env) error {
	for _, s := range draft.Steps {
		scope := s.result.Scope
		if env.Connector == "" && !scope.Sample {
			env.Connector = scope.Connector
		}
		switch {
		case scope.Connector == "":
		case scope.Sample && (!env.Sample || env.Connector != scope.Connector):
			return op.Usagef("%s is of the sample company %s; add the --sample that made it", s.result.ID, table.Cell(scope.Connector, nameWidth))
		case scope.Sample != env.Sample || !config.SameConnector(scope.Connector, env.Connector):
			return op.Usagef("%s was read on the connector %s, so it cannot be refreshed on %s", s.result.ID, table.Quote(scope.Connector, nameWidth), table.Quote(env.Connector, nameWidth))
		}
	}
	return nil
}
