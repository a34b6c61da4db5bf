package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	"nsx/internal/op"
)

func approveCommand(e *env) *cobra.Command {
	var list, decline bool
	cmd := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Say yes to a write that is held",
		Long: `Shows what the gateway or nsx journals holds, and asks about each. It needs a person
at a terminal. A yes covers one call with exactly the arguments shown, or one sheet's
journals once each. The agent then has 15 minutes to repeat the call. After a no, the
repeated call is denied. Each answer goes into the audit log.

With --database, an admin answers for a team's gateway. While the second_person setting
is on, this command can only decline, since a terminal does not prove who types.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			queue := approval.Queue{Guard: newGuard(e.store)}
			waiting, err := queue.Unapproved(cmd.Context())
			if err != nil {
				return err
			}
			// A person who names a call may still take back their no.
			mayReconsider := len(args) == 1 && !list && !decline && !e.json
			waiting = slices.DeleteFunc(waiting, func(held approval.Held) bool {
				return held.Declined && !mayReconsider || len(args) == 1 && held.ID != args[0]
			})
			if len(args) == 1 && len(waiting) == 0 {
				return approval.ErrNotWaiting
			}
			switch {
			case e.json && !decline:
				return e.display(cmd).WriteJSON(map[string][]approval.Held{"waiting": waiting})
			case len(waiting) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), "No call waits for approval.")
			}
			var errs []error
			for _, held := range waiting {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n\n", held.ID, held.Words())
				if !list {
					errs = append(errs, answerHeld(cmd, queue, held, decline))
				}
			}
			return errors.Join(errs...)
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "only show what waits, as --json does")
	cmd.Flags().BoolVar(&decline, "decline", false, "say no; this needs no terminal")
	cmd.MarkFlagsMutuallyExclusive("list", "decline")
	return cmd
}

func answerHeld(cmd *cobra.Command, queue approval.Queue, held approval.Held, decline bool) error {
	atTerminal := isTerminal(cmd.InOrStdin())
	answer := guard.Answer{Outcome: approval.Declined, Means: approval.ByCommand, By: approval.LocalUser()}
	var unconfirmed error
	switch {
	case decline && atTerminal:
		answer.Means += " --decline"
	case decline:
		answer.Means += " --decline, without a terminal"
	default:
		if err := queue.CheckApprover(held, ""); err != nil {
			return fmt.Errorf("cannot approve %s here: %w", held.ID, err)
		}
		unconfirmed = confirm(cmd, "approving "+held.ID)
		if !atTerminal {
			return unconfirmed
		}
		if unconfirmed == nil {
			answer.Outcome = approval.Approved
		}
	}
	if err := queue.Answer(cmd.Context(), held, answer); err != nil {
		return err
	}
	if answer.Outcome == approval.Approved {
		fmt.Fprintf(cmd.OutOrStdout(), "Approved %s. Have the agent repeat the call.\n", held.ID)
		return nil
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Declined %s.\n", held.ID)
	return unconfirmed
}

// approveInShell asks the person who typed a command. Without one, the question waits for `nsx approve`.
func approveInShell(g *guard.Guard, shell *op.Shell) func(context.Context, guard.Call, guard.Decision) guard.Decision {
	ask := func(question approval.Question) guard.Answer {
		if !shell.AtTerminal {
			return guard.Answer{Outcome: approval.OnHold, Means: approval.ByCommand}
		}
		shell.Warn(question.Words())
		answer := guard.Answer{Outcome: approval.Approved, Means: "a terminal", By: shell.User()}
		if shell.Confirm("sending this") != nil {
			answer.Outcome = approval.Declined
		}
		return answer
	}
	return func(ctx context.Context, call guard.Call, asked guard.Decision) guard.Decision {
		return approval.Queue{Guard: g}.Decide(ctx, call, asked, approval.Person{Ask: ask, Terminal: "a terminal"})
	}
}
