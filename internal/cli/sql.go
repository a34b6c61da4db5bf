package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/netsuite"
	"nsx/internal/netsuite/rules"
	"nsx/internal/table"
)

func sqlCommand(e *env) *cobra.Command {
	return group("sql", "Check SuiteQL for wrong numbers, and correct it",
		sqlLintCommand(e), sqlFixCommand(e), sqlRulesCommand(e), sqlExplainCommand(e))
}

// checkedQuery is a query with its report. File is set in JSON only where there are several.
type checkedQuery struct {
	File string `json:"file,omitempty"`
	rules.Report
	input sqlInput
}

// failure returns the error that ends a command, after a denial or a query past the limits.
func (c checkedQuery) failure() error {
	if syntax := c.Syntax; syntax != nil && syntax.OverLimit {
		return fmt.Errorf("%s was not checked: %s; split it into smaller queries", c.input.name, syntax.Reason)
	}
	if c.Verdict == rules.Deny {
		return errReported
	}
	return nil
}

func (e *env) checkSQL(cmd *cobra.Command, args []string, options rules.Options) ([]checkedQuery, error) {
	inputs, err := readSQLInputs(cmd.InOrStdin(), args)
	if err != nil {
		return nil, err
	}
	request, note, err := e.ops().Account(cmd.Context())
	if err != nil {
		return nil, err
	}
	if note != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), note)
	}
	checked := make([]checkedQuery, len(inputs))
	for i, input := range inputs {
		checked[i] = checkedQuery{Report: netsuite.CheckSQL(cmd.Context(), request, input.text, options), input: input}
		if len(inputs) > 1 {
			checked[i].File = input.name
		}
	}
	return checked, nil
}

func sqlLintCommand(e *env) *cobra.Command {
	var options rules.Options
	cmd := &cobra.Command{
		Use:   "lint [SQL | FILE... | -]",
		Short: "Check queries as the guard would",
		Long: `Check a query, files of one query each, or standard input. The exit status is 1 if any is denied.
With --json, each query gets one line, which names its file if there are several.`,
		Example: `  nsx sql lint "SELECT id FROM customer LIMIT 5"
  nsx sql lint queries/*.sql`,
		RunE: func(cmd *cobra.Command, args []string) error {
			checked, err := e.checkSQL(cmd, args, options)
			if err != nil {
				return err
			}
			var failure error
			for _, query := range checked {
				if !e.json {
					printSQLFindings(cmd.OutOrStdout(), query)
					printSQLVerdict(cmd.OutOrStdout(), query)
				} else if err := printJSON(cmd.OutOrStdout(), query); err != nil {
					return err
				}
				if failure == nil {
					failure = query.failure()
				}
			}
			return failure
		},
	}
	cmd.Flags().IntVar(&options.PageIndex, "page-index", 0, "check as a call for this page")
	return cmd
}

func sqlFixCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "fix [SQL | FILE | -]",
		Short: "Print a query with every certain correction made",
		Long: `Print a query with every certain correction made, and its comments and layout kept.
If it is denied and cannot be corrected, print the findings instead and exit with status 1.`,
		Example: `  nsx sql fix "SELECT id FROM transaction WHERE type = 'invoice' LIMIT 5"`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			checked, err := e.checkSQL(cmd, args, rules.Options{})
			if err != nil {
				return err
			}
			query := checked[0]
			text, failure := query.Fixed, error(nil)
			if text == "" {
				text, failure = query.input.text, query.failure()
			}
			switch {
			case e.json:
				err = printJSON(cmd.OutOrStdout(), query)
			case failure == nil:
				_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSuffix(text, "\n"))
			}
			if !e.json && query.Fixed == "" && len(query.Findings) > 0 {
				printSQLFindings(cmd.ErrOrStderr(), query)
				fmt.Fprintln(cmd.ErrOrStderr(), "No correction is certain; change the query as advised.")
			}
			if err != nil {
				return err
			}
			return failure
		},
	}
}

func sqlRulesCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "rules",
		Short: "List the rules, with the action of each under the settings",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request, note, err := e.ops().Account(cmd.Context())
			if err != nil {
				return err
			}
			var rows [][]string
			for _, rule := range rules.All() {
				action := rule.ActionUnder(request.Settings.Rules)
				rows = append(rows, []string{rule.Name, string(action), rule.Qualifier(), rule.Summary})
			}
			list := table.OfText([]string{"rule", "action", "kind", "finds"}, rows...)
			if note != "" {
				list.Notes = append(list.Notes, note)
			}
			if e.json {
				return list.WriteJSON(cmd.OutOrStdout())
			}
			return list.WriteText(cmd.OutOrStdout(), table.ForTerminal())
		},
	}
}

func sqlExplainCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Show a rule's wrong query, the right one and the evidence",
		Example: "  nsx sql explain header-amount-fanout",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var names []cobra.Completion
			for _, rule := range rules.All() {
				names = append(names, cobra.CompletionWithDesc(rule.Name, rule.Summary))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			rule, err := rules.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			if e.json {
				return printJSON(cmd.OutOrStdout(), rule)
			}
			return printRule(cmd.OutOrStdout(), rule)
		},
	}
}

func printRule(out io.Writer, rule *rules.Rule) error {
	_, err := fmt.Fprintf(out, "%s: %s\n%s. %s\n\nWrong:\n  %s\n\nRight:\n  %s\n\n%s\nEvidence: %s\n",
		rule.Name, rule.Standing(), rule.Summary, rule.Effect, rule.Wrong, rule.Right, rule.Advice, rule.Evidence)
	return err
}
