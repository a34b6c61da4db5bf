package cli

import (
	"os"

	"github.com/spf13/cobra"

	"nsx/internal/demo/tour"
)

func demoCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See nsx at work on a sample company",
		Long: `See nsx answer a question and prove the figure, stop a wrong total, summarise a large result and refuse
a write, on a sample company. It needs no account or network, and neither reads nor changes your data folder.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			shown, err := tour.Run(cmd.Context(), newGuard, operations(), AsCommand)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if e.json {
				return e.display(cmd).WriteJSON(shown)
			}
			return shown.WriteText(unescaped(out), isTerminal(out) && os.Getenv("NO_COLOR") == "")
		},
	}
	cmd.AddCommand(demoServeCommand(e), demoStatementCommand(e))
	return cmd
}
