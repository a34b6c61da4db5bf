package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nsx/internal/guard"
	"nsx/internal/hook"
	"nsx/internal/policy"
	"nsx/internal/table"
)

func policyEvalCommand(e *env) *cobra.Command {
	var server, resultText, claims string
	cmd := &cobra.Command{
		Use:   "eval TOOL [ARGUMENTS]",
		Short: "Show what the policies make of one call or result, and the input that each saw",
		Long: `Run the ingress policies on a call or, with --result, the egress policies on its result.
Nothing is sent or recorded. ARGUMENTS, --result and --claims take text, @FILE, or - for standard input.`,
		Example: `  nsx policy eval mcp__notion__notion-get-users
  nsx policy eval notion-fetch '{"id":"5b8e"}' --server notion --claims '{"groups":["hr"]}'
  nsx policy eval mcp__crm__get_contact --result @contact.json`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			call, err := describedCall(cmd, args, cmp.Or(server, e.connector), claims)
			if err != nil {
				return err
			}
			var result *guard.Result
			if cmd.Flags().Changed("result") {
				text, err := givenText(cmd, resultText)
				if err != nil {
					return err
				}
				result = &guard.Result{Blocks: []string{text}}
			}
			tables := newGuard(e.store).TablesOf(cmd.Context(), call)
			evaluation, err := policy.New(e.store.Path()).Evaluate(cmd.Context(), call, result, tables)
			if err != nil {
				return err
			}
			if e.json {
				err = printJSON(cmd.OutOrStdout(), evaluation)
			} else {
				printEvaluation(cmd.OutOrStdout(), evaluation)
			}
			return failedIf(evaluation.Decision == "deny", err)
		},
	}
	cmd.Flags().StringVar(&server, "server", "", "the server, unless TOOL is of the form mcp__SERVER__TOOL")
	cmd.Flags().StringVar(&resultText, "result", "", "the text of a result")
	cmd.Flags().StringVar(&claims, "claims", "{}", "a caller's claims, as JSON")
	return cmd
}

// failedIf ends a command that has printed its report with status 1.
func failedIf(failed bool, err error) error {
	if failed && err == nil {
		return errReported
	}
	return err
}

func describedCall(cmd *cobra.Command, args []string, server, claims string) (guard.Call, error) {
	call := guard.Call{ID: "eval", Connector: server, Tool: args[0]}
	if connector, tool, ok := hook.SplitToolName(args[0], server); ok {
		call.Connector, call.Tool = connector, tool
	}
	if call.Connector == "" {
		return call, usagef("name the tool's server with --server, or give the tool as mcp__SERVER__TOOL")
	}
	if len(args) > 1 {
		if err := givenJSON(cmd, "the arguments", args[1], &call.Input); err != nil {
			return call, err
		}
	}
	err := givenJSON(cmd, "the claims", claims, &call.Claims)
	return call, err
}

func givenJSON(cmd *cobra.Command, what, given string, value any) error {
	text, err := givenText(cmd, given)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return usagef("%s cannot be read as JSON: %v", what, err)
	}
	return nil
}

// givenText resolves @FILE and -.
func givenText(cmd *cobra.Command, given string) (string, error) {
	source := cmd.InOrStdin()
	if name, isFile := strings.CutPrefix(given, "@"); isFile {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	} else if given != "-" {
		return given, nil
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder())), guard.MaxPayloadBytes+1))
	if len(data) > guard.MaxPayloadBytes {
		return "", fmt.Errorf("%s is larger than the 256 MB that nsx reads", given)
	}
	return string(data), err
}

func printEvaluation(out io.Writer, evaluation policy.Evaluation) {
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
		_ = shown.Input.Indent(jsontext.WithIndent("  "))
		fmt.Fprintf(out, "\n%s answered %s to\n%s\n", shown.Policy, output, shown.Input)
	}
}

func policyTestCommand(e *env) *cobra.Command {
	var testsFile string
	cmd := &cobra.Command{
		Use:   "test [FILE|DIR|NAME]",
		Short: "Run the cases in the tests.yaml beside a policy (default: of all in force)",
		Example: `  nsx policy test policies/no-deletes
  nsx policy test no-deletes.rego --tests cases.yaml
  nsx policy test fence-data-sources`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tests, err := e.ops().TestPolicies(cmd.Context(), strings.Join(args, ""), testsFile)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if e.json {
				return failedIf(tests.Failed > 0, printJSON(out, tests))
			}
			for _, result := range tests.Cases {
				if !result.Passed {
					fmt.Fprintln(out, table.Line(fmt.Sprintf("FAIL %s: %s: %s", result.Policy, result.Description, result.Failure), 0))
				}
			}
			for _, note := range tests.Notes {
				fmt.Fprintln(out, "Note:", note)
			}
			fmt.Fprintf(out, "%d passed, %d failed\n", tests.Passed, tests.Failed)
			return failedIf(tests.Failed > 0, nil)
		},
	}
	cmd.Flags().StringVar(&testsFile, "tests", "", "the file of cases, if it is not beside the policy")
	return cmd
}
