package cli

import (
	"github.com/spf13/cobra"

	"nsx/internal/audit"
)

func auditCommand(e *env) *cobra.Command {
	return group("audit", "Read the audit log", auditTailCommand(e))
}

func auditTailCommand(e *env) *cobra.Command {
	var count int
	cmd := &cobra.Command{
		Use:   "tail",
		Short: "Show the latest events",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			entries, err := audit.New(e.store).Reader().Tail(cmd.Context(), audit.Filter{}, count)
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), entries)
		},
	}
	cmd.Flags().IntVarP(&count, "limit", "n", 20, "how many events to show")
	return cmd
}
