package ops

import (
	"context"
	"errors"
	"slices"

	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/rules"
	"nsx/internal/netsuite/tool"
	"nsx/internal/op"
	"nsx/internal/run"
)

func init() {
	declared.Add(op.Operation{
		Name: "sql run", Args: "QUERY|FILE:query", Summary: "Run a query through the guard, and save its result",
		Help: `QUERY is SuiteQL, a file that holds it, or - for standard input. nsx makes the call itself where
it is signed in, and with --sample. Otherwise it prints the call for the agent to make.`,
		Example:  `  nsx sql run --sample "SELECT id, companyname FROM customer ORDER BY id"`,
		ReadOnly: true, OnAccount: true, NoTool: "a client of the gateway calls " + tool.SuiteQL + " itself", Func: op.Do(runQuery),
	})
}

type runRequest struct {
	Query       string `json:"query" help:"one SuiteQL query"`
	Description string `json:"description,omitzero" help:"what it is for, which becomes the result's title"`
}

// Check lets a recipe refuse a statement that is no query, before any of its steps runs.
func (r runRequest) Check() error {
	if report := rules.Check(r.Query, rules.Options{}); slices.Contains(report.Rules(), "not-select") {
		return errors.New(report.Denial())
	}
	return nil
}

func runQuery(ctx context.Context, env *op.Env, request runRequest) (op.Answer, error) {
	const largestPage = 1000
	inputs, err := readQueries(env.Shell, []string{request.Query})
	if err != nil {
		return nil, err
	}
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	args := guard.Args{}.WithText("sqlQuery", inputs[0].text).WithInt("pageSize", largestPage)
	if request.Description != "" {
		args = args.WithText("description", request.Description)
	}
	// The agent is not sent to make a call that would only be denied.
	report := netsuite.CheckSQL(ctx, account, inputs[0].text, rules.Options{Description: request.Description})
	if runner, _ := env.Connect(account.Connector); runner == nil && report.Verdict == rules.Deny {
		return nil, errors.New(report.Denial())
	}
	notes := report.Warnings()
	if reading := report.Reading(); reading != "" {
		notes = append(notes, reading)
	}
	return savedRead(ctx, env, account, run.Need{Call: guard.Call{Tool: tool.SuiteQL}.With(args), For: "query"}, note, notes...)
}
