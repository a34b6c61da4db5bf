package ops

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/analysis"
)

// DiffRequest asks what changed between two results. They may be the same one.
type DiffRequest struct {
	Before      string   `json:"before" jsonschema:"the earlier result, or the budget"`
	After       string   `json:"after" jsonschema:"the later result, or the actuals"`
	Key         []string `json:"key" jsonschema:"the columns that identify a row, each NAME or BEFORE=AFTER"`
	Value       []string `json:"value,omitzero" jsonschema:"the columns to compare, each NAME or BEFORE=AFTER; all shared ones if left out"`
	Where       []string `json:"where,omitzero" jsonschema:"conditions on the rows of both results, as in filter"`
	BeforeWhere []string `json:"before_where,omitzero" jsonschema:"conditions on the earlier result alone"`
	AfterWhere  []string `json:"after_where,omitzero" jsonschema:"conditions on the later result alone"`
	All         bool     `json:"all,omitzero" jsonschema:"keep the keys that did not change"`
	Finish
}

// Diff returns the keys that were added, removed or changed, with their variances.
func (o Ops) Diff(ctx context.Context, request DiffRequest) (Answer, error) {
	where := [][]string{slices.Concat(request.Where, request.BeforeWhere), slices.Concat(request.Where, request.AfterWhere)}
	d, err := o.from(ctx, []string{request.Before, request.After}, where...)
	if err != nil {
		return Answer{}, err
	}
	t, refused, err := analysis.Diff(d.inputs[0], d.inputs[1], analysis.Comparison{Keys: request.Key, Values: request.Value, All: request.All})
	if err != nil {
		return Answer{}, err
	}
	reasons := explain(refused, func(alike []analysis.Refused) string {
		fix, fixed := remedyFor(alike...), request
		if side := alike[0].Input; fix.once || !d.allHave(fix.by) {
			return o.useAgg(AggRequest{ID: d.sources[side].ID, Where: where[side], By: sideOf(request.Key, side)}, alike...)
		}
		fixed.Key, fixed.Where = with(fixed.Key, fix.by...), with(fixed.Where, fix.where...)
		fixed.Columns, fixed.Save = nil, false
		return "Use " + cite("diff", fixed, o.NoShell) + "."
	})
	return d.finish(ctx, t, reasons, request.Finish, "diff", request)
}

func (d *derivation) allHave(columns []string) bool {
	return !slices.ContainsFunc(d.inputs, func(input analysis.Named) bool {
		return len(with(input.Names(), columns...)) > len(input.Columns)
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

// MatchRequest asks for a reconciliation. Each column is NAME, or LEFT=RIGHT.
type MatchRequest struct {
	Left        string   `json:"left" jsonschema:"one result, such as a bank statement"`
	Right       string   `json:"right" jsonschema:"the other, such as the cash account"`
	Key         []string `json:"key,omitzero" jsonschema:"columns that must be equal, each NAME or LEFT=RIGHT"`
	Amount      string   `json:"amount,omitzero" jsonschema:"the amount column, NAME or LEFT=RIGHT"`
	Tolerance   string   `json:"tolerance,omitzero" jsonschema:"how far the amounts may differ, such as 0.05"`
	Opposite    bool     `json:"opposite,omitzero" jsonschema:"the right side has the amounts with the other sign"`
	Date        string   `json:"date,omitzero" jsonschema:"the date column, NAME or LEFT=RIGHT"`
	Days        int      `json:"days,omitzero" jsonschema:"how many days the dates may be apart"`
	AnyCurrency bool     `json:"any_currency,omitzero" jsonschema:"match rows whose currencies are named differently"`
	LeftWhere   []string `json:"left_where,omitzero" jsonschema:"conditions on the left rows, as in filter"`
	RightWhere  []string `json:"right_where,omitzero" jsonschema:"conditions on the right rows"`
	Summary     bool     `json:"summary,omitzero" jsonschema:"give counts and totals by status in place of the rows"`
	Finish
}

// Match pairs the rows of two results one to one, and accounts for all the others.
func (o Ops) Match(ctx context.Context, request MatchRequest) (Answer, error) {
	where := [][]string{request.LeftWhere, request.RightWhere}
	d, err := o.from(ctx, []string{request.Left, request.Right}, where...)
	if err != nil {
		return Answer{}, err
	}
	reconciled, err := analysis.Match(d.inputs[0], d.inputs[1], analysis.Matching{
		Keys: request.Key, Amount: request.Amount, Tolerance: request.Tolerance, Opposite: request.Opposite,
		Date: request.Date, Days: request.Days, AnyCurrency: request.AnyCurrency,
	})
	if err != nil {
		return Answer{}, err
	}
	report := reconciled.Rows
	if request.Summary {
		report = reconciled.Summary
	}
	t, refused := report()
	reasons := o.advise(refused, func(side int) AggRequest { return AggRequest{ID: d.sources[side].ID, Where: where[side]} })
	return d.finish(ctx, t, reasons, request.Finish, "match", request)
}
