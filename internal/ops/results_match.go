package ops

import (
	"context"

	"nsx/internal/advice"
	"nsx/internal/analysis"
	"nsx/internal/op"
)

func init() {
	declared.Add(op.Operation{
		Name: "results match", Args: "LEFT RIGHT", Summary: "Reconcile two results",
		Help:     "Every row ends up matched, ambiguous or left over. With an amount, each match names its pass.",
		Example:  "  nsx results match r_7f3a2c r_91bd04 --key Reference=tranid --amount Amount=amount --date Date=trandate --days 3",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(match),
	})
}

type matchRequest struct {
	Left        string   `json:"left" help:"one result, such as a bank statement"`
	Right       string   `json:"right" help:"the other, such as the cash account"`
	Key         []string `json:"key,omitzero" help:"{columns} that must be equal, each NAME or LEFT=RIGHT"`
	Amount      string   `json:"amount,omitzero" help:"the amount {column}, NAME or LEFT=RIGHT"`
	Tolerance   string   `json:"tolerance,omitzero" help:"the {amount} by which two may differ, such as 0.05"`
	Opposite    bool     `json:"opposite,omitzero" help:"the right side has the amounts with the other sign"`
	Date        string   `json:"date,omitzero" help:"the date {column}, NAME or LEFT=RIGHT"`
	Days        int      `json:"days,omitzero" help:"how many days the dates may be apart"`
	DaysAfter   int      `json:"days_after,omitzero" help:"or by which the left may be later"`
	DaysBefore  int      `json:"days_before,omitzero" help:"or earlier"`
	Reference   string   `json:"reference,omitzero" help:"{LEFT=RIGHT}, of which one cites the other"`
	Party       string   `json:"party,omitzero" help:"{LEFT=RIGHT}, where the left names the right"`
	Several     bool     `json:"several,omitzero" help:"let several rows match one"`
	AnyCurrency bool     `json:"any_currency,omitzero" help:"match rows whose currencies are named differently"`
	LeftWhere   []string `json:"left_where,omitzero" help:"{conditions} on the left rows"`
	RightWhere  []string `json:"right_where,omitzero" help:"{conditions} on the right rows"`
	Summary     bool     `json:"summary,omitzero" help:"give counts and totals by status in place of the rows"`
	Finish
}

func match(ctx context.Context, env *op.Env, request matchRequest) (op.Answer, error) {
	if len(request.Key) == 0 && request.Amount == "" {
		return nil, op.Usagef("say what to match on, with --key, --amount or both")
	}
	where := [][]string{request.LeftWhere, request.RightWhere}
	d, err := derive(ctx, env, "match", []string{request.Left, request.Right}, where...)
	if err != nil {
		return nil, err
	}
	reconciled, err := analysis.Match(d.inputs[0], d.inputs[1], analysis.Matching{
		Keys: request.Key, Amount: request.Amount, Tolerance: request.Tolerance, Opposite: request.Opposite,
		Date: request.Date, Days: request.Days, AnyCurrency: request.AnyCurrency,
		DaysAfter: request.DaysAfter, DaysBefore: request.DaysBefore, Reference: request.Reference, Party: request.Party, Several: request.Several,
	})
	if err != nil {
		return nil, err
	}
	report := reconciled.Rows
	if request.Summary {
		report = reconciled.Summary
	}
	t, refused := report()
	reasons := explain(refused, func(alike []analysis.Refused) advice.Suggestion {
		side := alike[0].Input
		return totalOf(aggRequest{Source: Source{ID: d.sources[side].ID}, Conditions: Conditions{Where: where[side]}}, alike...)
	})
	return d.finish(ctx, t.Inherit(reasons), request.Finish)
}
