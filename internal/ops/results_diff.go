package ops

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/advice"
	"nsx/internal/analysis"
	"nsx/internal/op"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results diff", Args: "BEFORE AFTER", Summary: "Show what was added, removed or changed, with variances",
		Example: `  nsx results diff r_7f3a2c r_91bd04 --key account
  nsx results diff r_7f3a2c r_91bd04 --key account=Account --value budget=amount`,
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(diff),
	})
}

type diffRequest struct {
	Before string   `json:"before" help:"the earlier result, or the budget"`
	After  string   `json:"after" help:"the later result, or the actuals"`
	Key    []string `json:"key" help:"the {columns} that identify a row, each NAME or BEFORE=AFTER"`
	Value  []string `json:"value,omitzero" help:"the {columns} to compare, each NAME or BEFORE=AFTER; all shared ones if left out"`
	Conditions
	BeforeWhere []string `json:"before_where,omitzero" help:"{conditions} on the earlier result alone"`
	AfterWhere  []string `json:"after_where,omitzero" help:"{conditions} on the later result alone"`
	All         bool     `json:"all,omitzero" help:"keep the keys that did not change"`
	Finish
}

func diff(ctx context.Context, env *op.Env, request diffRequest) (op.Answer, error) {
	if len(request.Key) == 0 {
		return nil, op.Usagef("say which columns identify a row, such as --key account")
	}
	where := [][]string{slices.Concat(request.Where, request.BeforeWhere), slices.Concat(request.Where, request.AfterWhere)}
	d, err := derive(ctx, env, "diff", []string{request.Before, request.After}, where...)
	if err != nil {
		return nil, err
	}
	t, refused, err := analysis.Diff(d.inputs[0], d.inputs[1], analysis.Comparison{Keys: request.Key, Values: request.Value, All: request.All})
	if err != nil {
		return nil, err
	}
	reasons := explain(refused, func(alike []analysis.Refused) advice.Suggestion {
		fix, side := remedyFor(alike...), alike[0].Input
		if fix.once || !d.allHave(fix.by) {
			return totalOf(aggRequest{Source: Source{ID: d.sources[side].ID}, Conditions: Conditions{Where: where[side]}, By: sideOf(request.Key, side)}, alike...)
		}
		fixed := request
		fixed.Key = table.AppendNew(fixed.Key, fix.by...)
		fixed.Where = table.AppendNew(fixed.Where, fix.where...)
		fixed.Columns, fixed.Save = nil, false
		fixed.Saving = fixed.withRows()
		return advice.For("results diff", fixed)
	})
	return d.finish(ctx, t.Inherit(reasons), request.Finish)
}

func (d *derivation) allHave(columns []string) bool {
	return !slices.ContainsFunc(d.inputs, func(input analysis.Named) bool {
		return len(table.AppendNew(input.Names(), columns...)) > len(input.Columns)
	})
}

// sideOf returns one side's names from a list of NAME or LEFT=RIGHT.
func sideOf(pairs []string, side int) []string {
	var names []string
	for written := range strings.SplitSeq(strings.Join(pairs, ","), ",") {
		both := strings.SplitN(written, "=", 2)
		names = append(names, strings.TrimSpace(both[min(side, len(both)-1)]))
	}
	return names
}
