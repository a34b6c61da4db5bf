package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "preview", Args: "TOOL INPUT|FILE:input", Summary: "Show what a write would change; every write needs one first",
		Help: `It records that the write was shown, and sends nothing.
INPUT is the call's arguments as JSON, a file that holds them, or - for standard input.

The call must follow within 15 minutes with the same input. The user is then asked to approve it.
The exit status is 1 if the call would be denied.`,
		Example: `  nsx preview ns_createRecord '{"recordType":"customer","data":"{\"externalId\":\"acme-1\",\"companyName\":\"Acme\"}"}'
  nsx preview ns_updateRecord change.json --connector sandbox`,
		ReadOnly: true, OnAccount: true, Complete: completeWriteTools, Func: op.Do(preview),
		Tool: &op.Tool{
			Name: "nsx_preview", Description: "What a write would change. Show it to the user before every write, then send the same arguments.",
			Hints: map[string]string{"tool": "such as ns_createRecord", "input": "its arguments"},
		},
	})
}

func completeWriteTools(context.Context, *op.Env, []string) []string {
	return []string{tool.CreateRecord, tool.UpdateRecord}
}

type previewRequest struct {
	Tool  string         `json:"tool" help:"The tool that will be called, such as ns_createRecord"`
	Input jsontext.Value `json:"input" help:"The arguments, exactly as the call will have them"`
}

// arguments takes an object, a string that holds one, or for a command also the name of a file.
func (r previewRequest) arguments(shell *op.Shell) (jsontext.Value, error) {
	input := r.Input
	if kind := input.Kind(); shell != nil && kind != '{' && kind != '[' {
		text, err := shell.ReadText(string(input), writes.MaxInputBytes)
		if err != nil {
			return nil, fmt.Errorf("%w; give the input as a JSON object, a file or -", err)
		}
		input = jsontext.Value(text)
	}
	if text, err := jsontext.AppendUnquote(nil, input); err == nil {
		return text, nil
	}
	return input, nil
}

func preview(ctx context.Context, env *op.Env, asked previewRequest) (op.Answer, error) {
	input, err := asked.arguments(env.Shell)
	if err != nil {
		return nil, err
	}
	// A caller of the gateway has no say in the connector.
	if connector, bare, ok := env.Guard.SplitToolName(asked.Tool, env.Connector); ok && env.Shell != nil && !env.Sample {
		env.Connector, asked.Tool = connector, bare
	}
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	if account.Connector == "" {
		return nil, errors.New("a preview holds for one connector, and nsx has seen none yet; add --connector NAME, where NAME is the MCP server in the tool's full name, mcp__NAME__ns_createRecord")
	}
	call := account.Call
	call.Tool, call.Input = strings.TrimSpace(asked.Tool), input
	// Without a way to the connector, the preview shows ids where it lacks names.
	if runner, _ := env.Connect(account.Connector); runner != nil {
		runner.ReadFirst(ctx, call)
	}
	request, verdict, err := env.Guard.Rehearse(ctx, call)
	if err != nil {
		return nil, err
	}
	if err := checkPreviewed(request); err != nil {
		return nil, err
	}
	previewed := writes.Previewed{Denied: true, Notes: []string{"This call would be denied: " + verdict.Reason}}
	if verdict.Verdict != guard.Deny {
		previewed, err = writes.Preview(ctx, request)
		if err != nil {
			return nil, err
		}
	}
	changes := changesTable(previewed.Changes)
	addNotes(changes, note)
	addNotes(changes, verdict.Notes...)
	addNotes(changes, previewed.Notes...)
	return op.Table{Table: changes}, op.FailedIf(previewed.Denied)
}

func checkPreviewed(request *guard.Request) error {
	if request.Tool == "" {
		return fmt.Errorf("name the tool to preview, such as %s", tool.CreateRecord)
	}
	if !netsuite.IsWrite(request) {
		return fmt.Errorf("%s only reads, so it needs no preview; call it", table.Line(request.Tool, 60))
	}
	for _, name := range []string{tool.CreateRecord, tool.UpdateRecord} {
		if request.Tool != name && strings.EqualFold(request.Tool, name) {
			return fmt.Errorf("tool names are case-sensitive; preview %s", name)
		}
	}
	return nil
}
