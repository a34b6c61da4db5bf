package cli

import (
	"github.com/spf13/cobra"

	"nsx/internal/table"
)

// printTable prints JSON under --json, every row for a person, and a bounded text for an agent.
func (e *env) printTable(cmd *cobra.Command, t *table.Table) error {
	out := cmd.OutOrStdout()
	switch {
	case e.json:
		return t.WriteJSON(out)
	case isTerminal(out):
		return t.WriteText(out, table.ForTerminal())
	}
	return t.WriteText(out, table.ForAgent())
}
