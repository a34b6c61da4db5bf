package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"nsx/internal/table"
)

func doctorCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Prove that the guard works, and say how to mend what does not",
		Long: `Run the installed hook on a bad query and on a write, and check Claude Code, the plugin, the data folder,
the cache, policies and sign-ins. Exits 1 if a check fails.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			report, healthy := e.ops().Doctor(cmd.Context())
			if e.json {
				err = report.WriteJSON(cmd.OutOrStdout())
			} else {
				printFindings(cmd.OutOrStdout(), report)
			}
			if err == nil && !healthy {
				return errReported
			}
			return err
		},
	}
}

// printFindings gives each remedy a line of its own, since a table would cut it.
func printFindings(out io.Writer, report *table.Table) {
	check, state, detail, remedy := report.Columns[0], report.Columns[1], report.Columns[2], report.Columns[3]
	for row := range report.Len() {
		fmt.Fprintf(out, "%-4s  %-11s  %s\n", state.Text(row), check.Text(row), table.Line(detail.Text(row), 0))
		if !remedy.IsBlank(row) {
			fmt.Fprintf(out, "%19s→ %s\n", "", table.Line(remedy.Text(row), 0))
		}
	}
}
