package ops

import (
	"context"
	"fmt"

	"nsx/internal/analysis"
	"nsx/internal/op"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results filter", Args: "ID [CONDITION:where...]", Summary: "Pick rows and columns, and sort them",
		Help: `A condition is COLUMN OPERATOR VALUE, in quotes for the shell:

  amount >= 1,000.50         currency in (USD, EUR)      memo contains rent
  trandate = 2026-03         due between 2026-01-01 and 2026-03-31
  memo is not blank          debit > credit or (type = Journal and memo like 'FX%')

Text is compared without regard to case. A date may be a day, a month, 2026-Q1 or a year.`,
		Example:  "  nsx results filter r_7f3a2c --where 'amount > 1000' --columns customer,amount --sort -amount --limit 10",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(filter),
	}, op.Operation{
		Name: "results concat", Args: "ID:ids...", Summary: "Stack results, matching their columns by name",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(concat),
	})
}

type filterRequest struct {
	Source
	Conditions
	Finish
}

func filter(ctx context.Context, env *op.Env, request filterRequest) (op.Answer, error) {
	d, err := derive(ctx, env, "filter", []string{request.ID}, request.Where)
	if err != nil {
		return nil, err
	}
	t := d.inputs[0].Table
	if len(request.Where) > 0 {
		t.Notes = []string{fmt.Sprintf("Kept %s of %d.", table.Count(t.Len(), "row"), d.sources[0].Rows)}
	}
	return d.finish(ctx, t, request.Finish)
}

type concatRequest struct {
	IDs   []string `json:"ids" help:"two or more saved results"`
	Label string   `json:"label,omitzero" help:"add a column of this {name} with the id that each row came from"`
	Finish
}

func concat(ctx context.Context, env *op.Env, request concatRequest) (op.Answer, error) {
	if len(request.IDs) < 2 {
		return nil, op.Usagef("name at least two results to stack")
	}
	d, err := derive(ctx, env, "concat", request.IDs)
	if err != nil {
		return nil, err
	}
	t, err := analysis.Concat(d.inputs, request.Label)
	if err != nil {
		return nil, err
	}
	return d.finish(ctx, t, request.Finish)
}
