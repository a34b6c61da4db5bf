// Package owntools offers nsx's operations as MCP tools, to clients that have
// no shell. Each sees only its caller's data, and no file outside [Tools.ImportDir].
package owntools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/run"
	"nsx/internal/table"
)

// Tools are the tools of some operations.
type Tools struct {
	Operations op.Set
	Guard      *guard.Guard
	// ExportDir is where the files of the gateway's own user go.
	ExportDir string
	// ImportDir is the folder that the same user may import from, or "".
	ImportDir string
	// PagesURL is where people with a sign-in of their own upload and download files, without a closing slash.
	PagesURL string
}

// UploadPath is where the pages take a file.
const UploadPath = "/upload"

// tool is a tool with the operations that share it.
type tool struct {
	*op.Tool
	operations []op.Operation
}

func (t Tools) all() []tool {
	var tools []tool
	for _, operation := range t.Operations.Operations {
		at := slices.IndexFunc(tools, func(t tool) bool { return t.Tool == operation.Tool })
		switch {
		case at >= 0:
			tools[at].operations = append(tools[at].operations, operation)
		case operation.Tool != nil:
			tools = append(tools, tool{Tool: operation.Tool, operations: []op.Operation{operation}})
		}
	}
	return tools
}

// List describes the tools. Some are only for a server that has an account.
func (t Tools) List(hasAccount bool) []jsontext.Value {
	type annotations struct {
		ReadOnly bool `json:"readOnlyHint"`
		// Destructive means nothing for a tool that only reads.
		Destructive *bool `json:"destructiveHint,omitzero"`
		OpenWorld   bool  `json:"openWorldHint"`
	}
	type listing struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		InputSchema *jsonschema.Schema `json:"inputSchema"`
		Annotations annotations        `json:"annotations"`
	}
	var listed []jsontext.Value
	for _, tool := range t.all() {
		if tool.operations[0].OnAccount && !hasAccount {
			continue
		}
		effects := annotations{ReadOnly: true}
		if slices.ContainsFunc(tool.operations, func(o op.Operation) bool { return !o.ReadOnly }) {
			effects = annotations{Destructive: new(false)}
		}
		description, schema := tool.Description, tool.schema()
		if takesFile := schema.Properties["text"] != nil && schema.Properties["flags"] != nil; takesFile && t.PagesURL != "" {
			description += " The user can upload a file at " + t.PagesURL + UploadPath + " and tell you its result id."
		}
		listed = append(listed, rawjson.Encode(listing{Name: tool.Name, Description: description, InputSchema: schema, Annotations: effects}))
	}
	return listed
}

// Call answers one of the tools. The runner makes any calls that it needs.
func (t Tools) Call(ctx context.Context, call guard.Call, runner *run.Runner) (guard.Result, error) {
	all := t.all()
	at := slices.IndexFunc(all, func(tool tool) bool { return tool.Name == call.Tool })
	if at < 0 {
		return guard.Result{}, fmt.Errorf("there is no tool %s", table.Quote(call.Tool, nameWidth))
	}
	operation, request, err := all[at].read(call)
	if err != nil {
		return guard.Result{}, err
	}
	call.Tool, call.Input, call.Wording = "", nil, t.Words
	env := op.Env{Call: call, Guard: t.Guard, Operations: t.Operations, Connect: func(string) (*run.Runner, error) { return runner, nil }}
	if call.Caller == "" {
		env.ImportDir = t.ImportDir
	}
	if t.hasPages(call) {
		env.UploadURL = t.PagesURL + UploadPath
	}
	answer, err := operation.Run(ctx, env, request)
	if answer == nil {
		return guard.Result{}, err
	}
	result, showErr := t.show(ctx, call, answer)
	result.Failed = errors.Is(err, op.ErrFailed)
	if result.Failed {
		return result, showErr
	}
	return result, errors.Join(showErr, err)
}

func (t Tools) show(ctx context.Context, call guard.Call, answer op.Answer) (guard.Result, error) {
	var result guard.Result
	var text strings.Builder
	err := answer.Show(op.Display{
		Out: &text, Aside: &text, Exact: &text, Wording: t.Words,
		Cut: op.Cut{
			SavableRows: "ask again with save set, and read the new id with head and an offset",
			WholeText:   "nsx_sql reads on with substr()", Chars: table.ForAgent().Chars,
		},
		Data: func(data string, notes []string) error {
			// None of its lines may open like one of nsx's.
			data = strings.ReplaceAll("\n"+data, "\n"+guard.Tag, "\n "+guard.Tag)[1:]
			_, err := text.WriteString(strings.TrimSuffix(data+"\n"+guard.Say(notes...), "\n"))
			return err
		},
		Save: func(file op.File) error {
			said, attached, err := t.deliver(ctx, call, file)
			text.WriteString(said)
			result.Media = append(result.Media, attached...)
			return err
		},
	})
	result.Blocks = []string{text.String()}
	return result, err
}

// Words gives a suggestion as a call to one of the tools. What has no tool is the user's to run.
func (t Tools) Words(s advice.Suggestion) string {
	operation, _ := t.Operations.Find(s.Operation)
	if operation.Tool == nil {
		operation.Name = s.Operation
		return "`" + operation.CommandLine(s.Request, op.ShellWord) + "` at the user's terminal"
	}
	// Through the request, it gains the operation's defaults and loses what only a command takes.
	request := operation.NewRequest()
	_ = json.Unmarshal(s.Request, request, guard.Lenient()) // a test holds suggestions to their operations
	var arguments rawjson.Object
	if operation.Tool.Selector != "" {
		arguments = arguments.With(operation.Tool.Selector, rawjson.Encode(actionOf(operation)))
	}
	members := rawjson.Members(advice.For(s.Operation, request).Request)
	for _, param := range paramsOf(request) {
		if value := members.Get(param.Name); value != nil {
			arguments = arguments.With(param.Name, value)
		}
	}
	return operation.Tool.Name + " " + table.Line(string(arguments.JSON()), 0)
}
