package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"nsx/internal/audit"
	"nsx/internal/ops"
	"nsx/internal/table"
)

func auditCommand(e *env) *cobra.Command {
	return group("audit", "Read, check and export the audit log", auditTailCommand(e), auditVerifyCommand(e), auditExportCommand(e), auditReportCommand(e))
}

func auditFileFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "file", "", "read this copy of audit.db in place of the data folder's")
}

// auditSpanFlags adds the flags that pick a log and a stretch of it, and checks them before the command runs.
func auditSpanFlags(e *env, cmd *cobra.Command, request *ops.AuditRequest) {
	auditFileFlag(cmd, &request.File)
	cmd.Flags().StringVar(&request.Since, "since", "", "from this month, day or time (UTC), or an age such as 24h or 7d")
	cmd.Flags().StringVar(&request.Until, "until", "", "up to and including this month, day or time")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		_, err := e.ops().AuditFilter(*request)
		return err
	}
}

func auditFilterFlags(e *env, cmd *cobra.Command, request *ops.AuditRequest) {
	auditSpanFlags(e, cmd, request)
	cmd.Flags().StringVar(&request.Tool, "tool", "", "only events of this tool")
	cmd.Flags().StringVar(&request.Decision, "decision", "", "only calls with this decision: pass, ask or deny")
}

func auditTailCommand(e *env) *cobra.Command {
	var request ops.AuditRequest
	var count int
	cmd := &cobra.Command{
		Use:     "tail",
		Short:   "Show the latest events; --json gives every field",
		Example: "  nsx audit tail --decision deny --since 7d",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if count < 1 || count > table.MaxRows {
				return usagef("--limit must be from 1 to %d", table.MaxRows)
			}
			events, err := e.ops().AuditTail(cmd.Context(), request, count)
			if err != nil {
				return err
			}
			if e.json {
				return e.printTable(cmd, events)
			}
			// The limit bounds the text already, and any other would cut the latest events.
			return ops.AtAGlance(events).WriteText(cmd.OutOrStdout(), table.ForTerminal())
		},
	}
	cmd.Flags().IntVarP(&count, "limit", "n", 20, "how many events to show")
	auditFilterFlags(e, cmd, &request)
	return cmd
}

func auditVerifyCommand(e *env) *cobra.Command {
	var file, head string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that no event was edited, removed, inserted or reordered",
		Long: `Check the hash chain of the audit log, and print its head. The exit status is 1 if the chain is broken.

Whoever can write the log can also cut off its end or rewrite all of it. Only a head that was kept
elsewhere shows that: give it with --head.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			kept, err := keptHead(cmd, head)
			if err != nil {
				return err
			}
			chain, err := e.ops().AuditLog(file).Verify(cmd.Context(), kept)
			if err != nil {
				return err
			}
			if err := printChain(e, cmd, chain, kept); err != nil || chain.Broken == nil {
				return err
			}
			return errReported
		},
	}
	auditFileFlag(cmd, &file)
	cmd.Flags().StringVar(&head, "head", "", "a head that an earlier check printed; the chain must pass through it")
	return cmd
}

// keptHead refuses an empty --head, which an unset variable in a script would give.
func keptHead(cmd *cobra.Command, text string) (audit.Head, error) {
	if !cmd.Flags().Changed("head") {
		return audit.Head{}, nil
	}
	head, err := audit.ParseHead(text)
	if err != nil {
		return head, usageError{err}
	}
	return head, nil
}

func printChain(e *env, cmd *cobra.Command, chain audit.Chain, kept audit.Head) (err error) {
	out, events := cmd.OutOrStdout(), table.Count(int(chain.Head.Seq), "event")
	switch {
	case e.json:
		return printJSON(out, struct {
			OK     bool         `json:"ok"`
			Events int64        `json:"events"`
			Head   string       `json:"head"`
			Broken *audit.Break `json:"broken,omitzero"`
		}{chain.Broken == nil, chain.Head.Seq, chain.Head.String(), chain.Broken})
	case chain.Broken != nil:
		_, err = fmt.Fprintf(out, "The chain is broken: %s.\nKeep the file as it is, and compare it with a backup or an earlier export.\n", chain.Broken.Problem)
	case chain.Head.Seq == 0:
		_, err = fmt.Fprintln(out, "The log has no events.")
	case kept == audit.Head{}:
		_, err = fmt.Fprintf(out, "The chain holds: %s.\nHead: %s\nKeep the head elsewhere. Given to --head later, it shows a log that was cut off or rewritten.\n", events, chain.Head)
	default:
		_, err = fmt.Fprintf(out, "The chain holds: %s, and it passes through the head that was kept.\nHead: %s\n", events, chain.Head)
	}
	return err
}
