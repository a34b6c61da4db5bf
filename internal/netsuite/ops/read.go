package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/results"
	"nsx/internal/run"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "read", Args: "TOOL ARGUMENTS", Summary: "Run a report, a saved search or a record's read through the guard, and save its result",
		Help:     "TOOL is one of " + strings.Join(tableReads(), ", ") + ". ARGUMENTS are its own, as JSON.",
		Example:  `  nsx read --sample ns_runReport '{"reportId":-200,"dateFrom":"2026-11-01","dateTo":"2026-11-30","subsidiaryId":2}'`,
		ReadOnly: true, OnAccount: true, NoTool: "a client of the gateway calls the tool itself", Func: op.Do(readTool),
	})
}

// tableReads are the reads whose answers are saved as tables, besides a query.
func tableReads() []string { return []string{tool.Report, tool.SavedSearch, tool.GetRecord} }

type readRequest struct {
	Tool      string         `json:"tool" help:"the connector's tool"`
	Arguments jsontext.Value `json:"arguments" help:"its arguments"`
}

// Check refuses all but a read. It holds even where the tool's name is not known until a recipe runs.
func (r readRequest) Check() error {
	if !slices.Contains(tableReads(), r.Tool) {
		return fmt.Errorf("read takes %s, and not %s", strings.Join(tableReads(), ", "), table.Quote(r.Tool, 60))
	}
	if _, err := rawjson.ParseObject(r.Arguments); err != nil {
		return errors.New("the arguments must be one JSON object")
	}
	return nil
}

func readTool(ctx context.Context, env *op.Env, request readRequest) (op.Answer, error) {
	if err := request.Check(); err != nil {
		return nil, op.Usage(err)
	}
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	return savedRead(ctx, env, account, run.Need{Call: guard.Call{Tool: request.Tool, Input: request.Arguments}, For: "rows"}, note)
}

// savedRead makes a read, and answers with its saved table.
func savedRead(ctx context.Context, env *op.Env, account *guard.Request, need run.Need, note string, warnings ...string) (op.Answer, error) {
	fetched, err := env.Fetch(ctx, account, need)
	if err != nil {
		return nil, err
	}
	if err := fetched[0].Err(); err != nil {
		return nil, err
	}
	if fetched[0].ResultID == "" {
		return nil, errors.New("no rows could be read from the connector's answer; `nsx audit tail` shows the call")
	}
	result, rows, err := env.Results().Load(ctx, fetched[0].ResultID)
	if err != nil {
		return nil, err
	}
	saved := fmt.Sprintf("Saved as %s (%s). %s", result.ID, table.Count(rows.Len(), "row"), note)
	rows.Notes = table.AppendNew(warnings, rows.Status(), strings.TrimSpace(saved))
	return op.Table{Table: rows, ID: result.ID}, nil
}

// repeatCall asks for all of a result's rows, whichever page it ended on.
func repeatCall(result results.Result) (advice.Suggestion, bool) {
	name, args := strings.TrimPrefix(result.Tool, result.Scope.ToolPrefix), rawjson.Members(result.Arguments)
	if name == tool.SuiteQL {
		return advice.For("sql run", runRequest{Query: args.Text("sqlQuery"), Description: args.Text("description")}), true
	}
	if result.Pages > 1 {
		args = args.Without("range_start").Without("range_end")
	}
	return advice.For("read", readRequest{Tool: name, Arguments: args.JSON()}), slices.Contains(tableReads(), name)
}
