package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"nsx/internal/analysis"
	"nsx/internal/analysis/exactsql"
	"nsx/internal/results"
	"nsx/internal/table"
)

// How many seconds a statement may run.
const (
	DefaultSQLSeconds = 30
	MostSQLSeconds    = 600
)

// SQLRequest is one SELECT, whose tables are the ids of saved results.
type SQLRequest struct {
	SQL     string `json:"sql" jsonschema:"one SQLite SELECT whose tables are result ids, such as SELECT currency, SUM(total) FROM r_7f3a2c GROUP BY 1"`
	Timeout int    `json:"timeout,omitzero" jsonschema:"the most seconds that it may run; 30 if left out"`
	Save    bool   `json:"save,omitzero" jsonschema:"save the table under a new id"`
}

// SQL runs a statement as it is given, with exact decimals, and notes the doubts of its sums.
func (o Ops) SQL(ctx context.Context, request SQLRequest) (Answer, error) {
	seconds := cmp.Or(request.Timeout, DefaultSQLSeconds)
	if seconds < 0 || seconds > MostSQLSeconds {
		return Answer{}, fmt.Errorf("the timeout is from 1 to %d seconds", MostSQLSeconds)
	}
	statement, err := exactsql.Parse(request.SQL)
	if err != nil {
		return Answer{}, err
	}
	d, err := o.from(ctx, slices.DeleteFunc(statement.Names(), func(name string) bool { return !results.IsID(name) }))
	if err != nil {
		return Answer{}, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second,
		fmt.Errorf("the statement was stopped after %s; check each join's condition, or allow a longer timeout", table.Count(seconds, "second")))
	defer cancel()
	t, refused, err := analysis.SQL(limited, statement, d.inputs)
	if err != nil {
		return Answer{}, err
	}
	for _, refusal := range refused {
		note := "For a sound total of " + table.Cell(refusal.Column, 60)
		if refusal.IsLocal() {
			t.Notes = with(t.Notes, note+", "+refusal.WayOut()+". "+o.useAgg(AggRequest{ID: d.sources[refusal.Input].ID}, refusal))
		} else if refusal.Requery != "" {
			t.Notes = with(t.Notes, note+", "+refusal.Requery+".")
		}
	}
	return d.finish(ctx, t, nil, Finish{Save: request.Save}, "sql", request)
}
