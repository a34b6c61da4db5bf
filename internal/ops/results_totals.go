package ops

import (
	"context"
	"slices"

	"nsx/internal/advice"
	"nsx/internal/analysis"
	"nsx/internal/op"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results agg", Args: "ID", Summary: "Total, average or count by group",
		Help:     "A total that would be wrong is n/a, with the command that gives the right one.",
		Example:  "  nsx results agg r_7f3a2c --by currency --by trandate:month --sum amount --count",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(agg),
	}, op.Operation{
		Name: "results pivot", Args: "ID", Summary: "Cross-tabulate one figure",
		Example:  "  nsx results pivot r_7f3a2c --by account --across trandate:quarter --sum amount",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(pivot),
	})
}

// Measures are the figures to work out.
type Measures struct {
	Sum   []string `json:"sum,omitzero" help:"{columns} to total"`
	Avg   []string `json:"avg,omitzero" help:"{columns} to average"`
	Min   []string `json:"min,omitzero" help:"{columns} to take the least value of"`
	Max   []string `json:"max,omitzero" help:"{columns} to take the greatest value of"`
	Count bool     `json:"count,omitzero" help:"count the rows, which is the default"`
	Once  bool     `json:"once,omitzero" help:"count an amount that is repeated on each line of a document only once"`
}

type aggRequest struct {
	Source
	Conditions
	By []string `json:"by,omitzero" help:"{columns} to group the rows by; a date may be trandate:month, :quarter or :year"`
	Measures
	Finish
}

func (r aggRequest) remedied(fix remedy) aggRequest {
	r.Saving = r.withRows()
	r.By = table.AppendNew(r.By, fix.by...)
	r.Where = table.AppendNew(r.Where, fix.where...)
	r.Once = r.Once || fix.once
	r.Columns, r.Save = nil, false
	return r
}

func agg(ctx context.Context, env *op.Env, request aggRequest) (op.Answer, error) {
	d, err := derive(ctx, env, "agg", []string{request.ID}, request.Where)
	if err != nil {
		return nil, err
	}
	t, refused, err := analysis.Aggregate(d.inputs[0].Table, request.By, analysis.Measures(request.Measures))
	if err != nil {
		return nil, err
	}
	request.ID = d.sources[0].ID
	reasons := explain(refused, func(alike []analysis.Refused) advice.Suggestion {
		return advice.For("results agg", request.remedied(remedyFor(alike...)))
	})
	return d.finish(ctx, t.Inherit(reasons), request.Finish)
}

type pivotRequest struct {
	aggRequest
	Across string `json:"across" help:"the {column} whose values become columns, such as trandate:month"`
}

func pivot(ctx context.Context, env *op.Env, request pivotRequest) (op.Answer, error) {
	if request.Across == "" {
		return nil, op.Usagef("say which column goes across, such as --across trandate:month")
	}
	d, err := derive(ctx, env, "pivot", []string{request.ID}, request.Where)
	if err != nil {
		return nil, err
	}
	source := d.inputs[0].Table
	t, refused, err := analysis.Pivot(source, request.By, request.Across, analysis.Measures(request.Measures))
	if err != nil {
		return nil, err
	}
	request.ID = d.sources[0].ID
	reasons := explain(refused, func(alike []analysis.Refused) advice.Suggestion {
		fix := remedyFor(alike...)
		if across, err := source.Column(request.Across); err == nil {
			fix.by = slices.DeleteFunc(fix.by, func(name string) bool { return name == across.Name })
		}
		if len(fix.by)+len(fix.where) == 0 && (!fix.once || request.Once) {
			return advice.Suggestion{}
		}
		return advice.For("results pivot", pivotRequest{aggRequest: request.remedied(fix), Across: request.Across})
	})
	return d.finish(ctx, t.Inherit(reasons), request.Finish)
}
