package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"nsx/internal/gateway/approval"
)

func approveCommand(e *env) *cobra.Command {
	var list, decline bool
	cmd := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Say yes to a write that the gateway holds",
		Long: `Shows the calls that the gateway holds, and asks about each. It needs a person at a
terminal. A yes covers one call with exactly the arguments shown, which the agent
then has 15 minutes to repeat.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			desk := approval.Desk{Store: e.store}
			waiting, err := desk.Waiting(cmd.Context())
			if err != nil {
				return err
			}
			if len(args) == 1 {
				waiting = slices.DeleteFunc(waiting, func(held approval.Held) bool { return held.ID != args[0] })
				if len(waiting) == 0 {
					return approval.ErrNotWaiting
				}
			}
			switch {
			case e.json && !decline:
				return printJSON(cmd.OutOrStdout(), map[string][]approval.Held{"waiting": waiting})
			case len(waiting) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), "No call waits for approval.")
			}
			var errs []error
			for _, held := range waiting {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n\n", held.ID, held.Words())
				if !list {
					errs = append(errs, answerHeld(cmd, desk, held.ID, decline))
				}
			}
			return errors.Join(errs...)
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "only show what waits, as --json does")
	cmd.Flags().BoolVar(&decline, "decline", false, "drop the call; this needs no terminal")
	cmd.MarkFlagsMutuallyExclusive("list", "decline")
	return cmd
}

func answerHeld(cmd *cobra.Command, desk approval.Desk, id string, decline bool) error {
	outcome := "Declined %s.\n"
	if !decline {
		if err := confirm(cmd, "approving "+id); err != nil {
			return err
		}
		outcome = "Approved %s. Have the agent repeat the call.\n"
	}
	if err := desk.Answer(cmd.Context(), id, !decline); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), outcome, id)
	return nil
}
