// Package owntools offers nsx's operations as MCP tools, to clients that have
// no shell. No tool takes a path, and each sees only its caller's data.
package owntools

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/ops"
	"nsx/internal/table"
)

// Tools answers the tools that [guard.OwnTools] names.
type Tools struct {
	Guard *guard.Guard
	// ExportDir is where the exports of the gateway's own user go.
	ExportDir string
}

// tool is an operation under the name and the words that a model sees.
type tool struct {
	name, description string
	readOnly          bool
	operation
}

// These two are about a NetSuite account. The others work on any saved result.
const (
	lookupTool  = "nsx_lookup"
	previewTool = "nsx_preview"
)

func (t Tools) all() []tool {
	return []tool{
		{lookupTool, "Look up the account's reports, saved searches, tables, fields, subsidiaries, periods, chart of accounts and segments. What nsx has not cached it fetches first. " +
			"Use it before guessing an id or a column, and in place of listing them again.", true, saying(lookup)},
		{"nsx_results", "Work on saved results (r_…) without querying again: read rows, filter, total, pivot, compare and reconcile. " +
			"Sums are exact, and a total that would be wrong is refused with the reason.", true, results()},
		{"nsx_sql", "Run one SQLite SELECT over saved results, whose ids are the table names. " +
			"Use it for what nsx_results cannot do. It never reaches the server.", true, answering(ops.Ops.SQL)},
		{"nsx_export", "Export saved results as a CSV or an Excel workbook for the user.", false, newOperation(t.export)},
		{previewTool, "Show what a write would change, without sending it. " +
			"Call it before every write, show the user, then make the call with the same arguments.", true, saying(preview)},
	}
}

// List describes the tools.
func (t Tools) List(hasAccount bool) []jsontext.Value {
	type annotations struct {
		ReadOnly    bool `json:"readOnlyHint"`
		Destructive bool `json:"destructiveHint"`
		OpenWorld   bool `json:"openWorldHint"`
	}
	type listing struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		InputSchema *jsonschema.Schema `json:"inputSchema"`
		Annotations annotations        `json:"annotations"`
	}
	var listed []jsontext.Value
	for _, tool := range t.all() {
		if hasAccount || tool.name != lookupTool && tool.name != previewTool {
			listed = append(listed, rpc.JSON(listing{tool.name, tool.description, tool.schema(), annotations{ReadOnly: tool.readOnly}}))
		}
	}
	return listed
}

// Call answers one of the tools.
func (t Tools) Call(ctx context.Context, call guard.Call) (guard.Result, error) {
	all := t.all()
	at := slices.IndexFunc(all, func(tool tool) bool { return tool.name == call.Tool })
	if at < 0 {
		return guard.Result{}, fmt.Errorf("there is no tool %s", table.Quote(call.Tool, nameWidth))
	}
	args, err := call.Args()
	if err != nil {
		return guard.Result{}, err
	}
	return all[at].run(ctx, t.opsOf(call), args)
}

// Needs has a look-up preceded by the calls that fill its part of the cache.
func (t Tools) Needs(ctx context.Context, call guard.Call) []guard.Next {
	var request ops.LookupRequest
	if call.Tool != lookupTool || json.Unmarshal(call.Input, &request, json.RejectUnknownMembers(true)) != nil {
		return nil
	}
	return t.opsOf(call).LookupNeeds(ctx, request)
}

func (t Tools) opsOf(call guard.Call) ops.Ops {
	return ops.Ops{
		Store: t.Guard.Store(), Guard: t.Guard, Connector: call.Connector, Session: call.Session,
		Role: call.Role, Caller: call.Caller, Claims: call.Claims, NoShell: true,
	}
}

func lookup(ctx context.Context, o ops.Ops, request ops.LookupRequest) (string, error) {
	answer, err := o.Lookup(ctx, request)
	if err != nil {
		return "", err
	}
	return request.Text(answer), nil
}

func preview(ctx context.Context, o ops.Ops, request ops.PreviewRequest) (string, error) {
	changes, denied, err := o.Preview(ctx, request)
	if err != nil {
		return "", err
	}
	text := changes.Render(table.ForAgent())
	if denied {
		return "", fmt.Errorf("the call would be denied.\n%s", text)
	}
	return text, nil
}
