package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/policy"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "policy eval", Args: "TOOL [ARGUMENTS]", Summary: "Show what the policies make of one call or result, and the input that each saw",
		Help: `It runs the ingress policies on a call or, with --result, the egress policies on its result.
Nothing is sent or recorded. ARGUMENTS, --result and --claims take text, @FILE, or - for standard input.`,
		Example: `  nsx policy eval mcp__notion__notion-get-users
  nsx policy eval notion-fetch '{"id":"5b8e"}' --server notion --claims '{"groups":["hr"]}'
  nsx policy eval mcp__crm__get_contact --result @contact.json`,
		ReadOnly: true, NoTool: forAdmins, Func: op.DoWith(evalRequest{Claims: "{}"}, evalPolicies),
	}, op.Operation{
		Name: "policy test", Args: "[FILE|DIR|NAME:target]", Summary: "Run the cases in the tests.yaml beside a policy (default: of all in force)",
		Example: `  nsx policy test policies/no-deletes
  nsx policy test no-deletes.rego --tests cases.yaml
  nsx policy test fence-data-sources`,
		ReadOnly: true, NoTool: forAdmins, Func: op.Do(testPolicies),
	})
}

type evalRequest struct {
	Tool      string  `json:"tool" help:"the tool that is called"`
	Arguments string  `json:"arguments,omitzero" help:"its arguments, as JSON"`
	Server    string  `json:"server,omitzero" help:"the server, unless TOOL is of the form mcp__SERVER__TOOL"`
	Result    *string `json:"result,omitzero" help:"the {text} of a result"`
	Claims    string  `json:"claims,omitzero" help:"a caller's claims, as JSON"`
}

func evalPolicies(ctx context.Context, env *op.Env, request evalRequest) (op.Answer, error) {
	call := guard.Call{ID: "eval", Connector: cmp.Or(request.Server, env.Connector), Tool: request.Tool}
	if connector, tool, ok := env.Guard.SplitToolName(request.Tool, call.Connector); ok {
		call.Connector, call.Tool = connector, tool
	}
	if call.Connector == "" {
		return nil, op.Usagef("name the tool's server with --server, or give the tool as mcp__SERVER__TOOL")
	}
	if err := cmp.Or(givenJSON(env, "the arguments", request.Arguments, &call.Input), givenJSON(env, "the claims", request.Claims, &call.Claims)); err != nil {
		return nil, err
	}
	var result *guard.Result
	if request.Result != nil {
		text, err := givenText(env, *request.Result)
		if err != nil {
			return nil, err
		}
		result = &guard.Result{Blocks: []string{text}}
	}
	evaluation, err := policy.New(env.Guard.Store()).Evaluate(ctx, call, result, env.Guard.TablesOf(ctx, call))
	if err != nil {
		return nil, err
	}
	return op.Text(evaluation, "%s", describeEvaluation(evaluation)), op.FailedIf(evaluation.Decision == "deny")
}

func givenJSON(env *op.Env, what, given string, value any) error {
	text, err := givenText(env, given)
	if err != nil || given == "" {
		return err
	}
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return op.Usagef("%s cannot be read as JSON: %v", what, err)
	}
	return nil
}

// givenText resolves @FILE and -.
func givenText(env *op.Env, given string) (string, error) {
	name, isFile := strings.CutPrefix(given, "@")
	if !isFile && given != "-" {
		return given, nil
	}
	text, err := env.Shell.ReadText(name, guard.MaxPayloadBytes)
	if len(text) > guard.MaxPayloadBytes {
		return "", fmt.Errorf("%s is larger than the 256 MB that nsx reads", given)
	}
	return strings.ToValidUTF8(text, "\uFFFD"), err
}

func describeEvaluation(evaluation policy.Evaluation) string {
	out := &strings.Builder{}
	fmt.Fprintln(out, evaluation.Decision)
	if evaluation.Reason != "" {
		fmt.Fprintln(out, evaluation.Reason)
	} else if len(evaluation.Policies) == 0 {
		fmt.Fprintln(out, "No policy covers this server in this direction.")
	}
	if evaluation.Arguments != nil {
		fmt.Fprintln(out, "arguments:", table.Line(string(evaluation.Arguments), 0))
	}
	for _, block := range evaluation.Result {
		fmt.Fprintln(out, "result:", table.Line(block, 0))
	}
	for _, shown := range evaluation.Policies {
		output, _ := json.Marshal(shown.Output) // it holds only JSON
		input := shown.Input.Clone()
		_ = input.Indent(jsontext.WithIndent("  "))
		fmt.Fprintf(out, "\n%s answered %s to\n%s\n", shown.Policy, output, input)
	}
	return out.String()
}

type testPoliciesRequest struct {
	Target string `json:"target,omitzero" help:"a policy's name or path"`
	Tests  string `json:"tests,omitzero" help:"the file of cases, if it is not beside the policy"`
}

// testPolicies only notes a policy that has no cases, if it is one of several.
func testPolicies(ctx context.Context, env *op.Env, request testPoliciesRequest) (op.Answer, error) {
	var tests struct {
		Passed int                 `json:"passed"`
		Failed int                 `json:"failed"`
		Cases  []policy.CaseResult `json:"cases"`
		Notes  []string            `json:"notes"`
	}
	sources, err := policy.Find(ctx, env.Guard.Store(), request.Target)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		cases, err := source.Test(ctx, request.Tests)
		if errors.Is(err, policy.ErrNoTests) && len(sources) > 1 {
			tests.Notes = append(tests.Notes, source.Name+" has no tests.yaml.")
		} else if err != nil {
			return nil, err
		}
		tests.Cases = append(tests.Cases, cases...)
	}
	if len(tests.Cases) == 0 {
		return nil, errors.New("there are no cases to run; name a policy, or a folder with a tests.yaml")
	}
	var text strings.Builder
	for _, result := range tests.Cases {
		if !result.Passed {
			tests.Failed++
			fmt.Fprintln(&text, table.Line(fmt.Sprintf("FAIL %s: %s: %s", result.Policy, result.Description, result.Failure), 0))
		}
	}
	for _, note := range tests.Notes {
		fmt.Fprintln(&text, "Note:", note)
	}
	tests.Passed = len(tests.Cases) - tests.Failed
	return op.Text(tests, "%s%d passed, %d failed\n", text.String(), tests.Passed, tests.Failed), op.FailedIf(tests.Failed > 0)
}
