package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/ops"
	"nsx/internal/table"
)

func resultsCommand(e *env) *cobra.Command {
	cmd := group("results", "Work on saved results without asking for them again",
		listResultsCommand(e), schemaCommand(e), headCommand(e), rawCommand(e), pathCommand(e),
		filterCommand(e), aggCommand(e), pivotCommand(e), concatCommand(e), diffCommand(e), matchCommand(e), resultsSQLCommand(e),
		importCommand(e), exportCommand(e))
	for _, child := range cmd.Commands() {
		if strings.Contains(child.Use, "ID") {
			child.ValidArgsFunction = e.completeIDs
		}
	}
	return cmd
}

func (e *env) completeIDs(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	listing, err := e.ops().List(cmd.Context(), ops.ListRequest{})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var ids []cobra.Completion
	columns := listing.Table.Columns
	for row := range listing.Table.Len() {
		ids = append(ids, cobra.CompletionWithDesc(columns[0].Text(row), table.Line(columns[len(columns)-1].Text(row), 60)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// answer runs an operation and prints its table.
func answer[Request any](e *env, cmd *cobra.Command, operation func(ops.Ops, context.Context, Request) (ops.Answer, error), request Request) error {
	stop := showProgress(cmd, "Working")
	a, err := operation(e.ops(), cmd.Context(), request)
	stop()
	switch out := cmd.OutOrStdout(); {
	case errors.Is(err, ops.ErrNegative):
		return usageError{err}
	case err != nil:
		return err
	case e.json:
		return a.WriteJSON(out)
	case isTerminal(out):
		return a.WriteText(out, table.ForTerminal())
	default:
		return a.WriteText(out, table.ForAgent())
	}
}

func listResultsCommand(e *env) *cobra.Command {
	var request ops.ListRequest
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the saved results, newest first",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return answer(e, cmd, ops.Ops.List, request) },
	}
	cmd.Flags().IntVarP(&request.Limit, "limit", "n", ops.DefaultListRows, "how many results to list")
	return cmd
}

func schemaCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "schema ID",
		Short: "Show a result's columns, what they mean and their totals",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(e, cmd, ops.Ops.Schema, ops.SchemaRequest{ID: args[0]})
		},
	}
}

func headCommand(e *env) *cobra.Command {
	var request ops.HeadRequest
	cmd := &cobra.Command{
		Use:   "head ID",
		Short: "Show a result's first rows, or the next ones",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID = args[0]
			return answer(e, cmd, ops.Ops.Head, request)
		},
	}
	cmd.Flags().IntVarP(&request.Limit, "limit", "n", ops.DefaultHeadRows, "how many rows to show")
	cmd.Flags().IntVar(&request.Offset, "offset", 0, "how many rows to skip")
	cmd.Flags().StringArrayVar(&request.Columns, "columns", nil, "the `columns` to show, with commas between them")
	return cmd
}

func rawCommand(e *env) *cobra.Command {
	var request ops.RawRequest
	cmd := &cobra.Command{
		Use:   "raw ID",
		Short: "Print a result's payload as it came",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID = args[0]
			payload, err := e.ops().Raw(cmd.Context(), request)
			if errors.Is(err, ops.ErrNegative) {
				return usageError{err}
			} else if err != nil {
				return err
			}
			return e.printPlain(cmd, payload, payload.Text, payload.Notes)
		},
	}
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "how many characters to print (default all)")
	cmd.Flags().IntVar(&request.Offset, "offset", 0, "how many characters to skip")
	return cmd
}

func pathCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "path ID",
		Short: "Print the file that holds a result's payload",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			location, err := e.ops().Path(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return e.printPlain(cmd, location, location.Path+"\n", location.Notes)
		},
	}
}

// printPlain prints text for another program to read, and so its notes go to stderr.
func (e *env) printPlain(cmd *cobra.Command, whole any, text string, notes []string) error {
	out := cmd.OutOrStdout()
	if e.json {
		return printJSON(out, whole)
	}
	if isTerminal(out) {
		var safe strings.Builder
		for line := range strings.Lines(text) {
			safe.WriteString(table.Line(strings.TrimRight(line, "\r\n"), 0) + "\n")
		}
		text = safe.String()
	}
	_, err := io.WriteString(out, text)
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "[nsx]", table.Line(note, 0))
	}
	return err
}
