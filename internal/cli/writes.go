package cli

import (
	"github.com/spf13/cobra"

	"nsx/internal/gateway/approval"
	"nsx/internal/netsuite/writes"
	"nsx/internal/ops"
	"nsx/internal/table"
)

func writesCommand(e *env) *cobra.Command {
	var state string
	cmd := &cobra.Command{
		Use:   "writes",
		Short: "List writes by state, those with an unknown outcome first",
		Long:  "List the writes of every connector, or with --connector of one. Those with an unknown outcome come first.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			wanted, err := writes.ParseState(state)
			if err != nil {
				return usageError{err}
			}
			list, err := e.ops().Writes(cmd.Context(), ops.WritesRequest{State: wanted})
			if err != nil {
				return err
			}
			return e.printTable(cmd, list)
		},
	}
	cmd.Flags().StringVar(&state, "state", "", "only writes that are unknown, asked, done or refused")
	cmd.AddCommand(writesShowCommand(e), writesSettleCommand(e))
	return cmd
}

func writesShowCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show every value of one write, uncut",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := e.ops().ShowWrite(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if e.json {
				return e.printTable(cmd, changes)
			}
			return changes.WriteText(cmd.OutOrStdout(), table.Bounds{})
		},
	}
}

func writesSettleCommand(e *env) *cobra.Command {
	var request ops.SettleRequest
	cmd := &cobra.Command{
		Use:   "settle ID done|refused",
		Short: "Close a write whose outcome you have checked in NetSuite",
		Long: `Close a write whose outcome you have checked in NetSuite. Without a terminal that is
recorded as such, and the prompt for a like write still opens with a warning.`,
		Example: `  nsx writes settle w_4be1a0 done --record-id 9318 --note "seen in the journal list"`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID = args[0]
			request.State, _ = writes.ParseState(args[1]) // anything else is refused next
			if request.State != writes.Done && request.State != writes.Refused {
				return usagef("a write is settled as done or refused, not %q", args[1])
			}
			request.AtTerminal = isTerminal(cmd.InOrStdin())
			request.By = approval.LocalUser()
			settled, err := e.ops().Settle(cmd.Context(), request)
			if err != nil {
				return err
			}
			return e.printTable(cmd, settled)
		},
	}
	cmd.Flags().StringVar(&request.RecordID, "record-id", "", "the internal id of the record that a create made")
	cmd.Flags().StringVar(&request.Note, "note", "", "how you know, for the audit log")
	return cmd
}
