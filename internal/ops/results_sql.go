package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"nsx/internal/analysis"
	"nsx/internal/analysis/exactsql"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results sql", Args: "STATEMENT:sql", Summary: "Run one SQLite SELECT over saved results",
		Help: `Each id is a table, and decimals are exact. With - for the statement, it is read from standard input.
It may use 160 MB of memory plus three times the size of its tables, up to 1 GB, and four times that in temporary files.`,
		Example:  `  nsx results sql "SELECT currency, SUM(debit - credit) FROM r_7f3a2c GROUP BY currency"`,
		ReadOnly: true, Func: op.Do(localSQL),
		Tool: &op.Tool{
			Name: "nsx_sql", Description: "One local SQLite SELECT over saved results, whose ids are the tables.",
			Hints: map[string]string{"timeout": "seconds"},
		},
	})
}

type sqlRequest struct {
	SQL     string `json:"sql" help:"one SQLite SELECT whose tables are result ids, such as SELECT currency, SUM(total) FROM r_7f3a2c GROUP BY 1"`
	Timeout int    `json:"timeout,omitzero" help:"the most {seconds} that it may run; 30 if left out"`
	Saving
}

// localSQL runs a statement as it is given, and notes the doubts of its sums.
func localSQL(ctx context.Context, env *op.Env, request sqlRequest) (op.Answer, error) {
	const usualSeconds, mostSeconds, mostBytes = 30, 600, 2 << 20
	seconds := cmp.Or(request.Timeout, usualSeconds)
	if seconds > mostSeconds {
		return nil, fmt.Errorf("the timeout is from 1 to %d seconds", mostSeconds)
	}
	if request.SQL == "-" {
		text, err := env.Shell.ReadText("-", mostBytes)
		if err != nil {
			return nil, err
		}
		request.SQL = text
		env.Restate(request)
	}
	statement, err := exactsql.Parse(request.SQL)
	if err != nil {
		return nil, err
	}
	d, err := derive(ctx, env, "sql", slices.DeleteFunc(statement.Names(), func(name string) bool { return !results.IsID(name) }))
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second,
		fmt.Errorf("the statement was stopped after %s; check each join's condition, or allow a longer timeout", table.Count(seconds, "second")))
	defer cancel()
	t, refused, err := analysis.SQL(limited, statement, d.inputs)
	if err != nil {
		return nil, err
	}
	for _, refusal := range refused {
		note := "For a sound total of " + table.Cell(refusal.Column, 60) + ", " + refusal.WayOut() + "."
		if refusal.IsLocal() {
			note += " Use " + env.Wording.Of(totalOf(aggRequest{Source: Source{ID: d.sources[refusal.Input].ID}}, refusal)) + "."
		}
		if refusal.WayOut() != "" {
			t.Notes = table.AppendNew(t.Notes, note)
		}
	}
	return d.finish(ctx, t, Finish{Saving: request.Saving})
}
