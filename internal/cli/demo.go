package cli

import "github.com/spf13/cobra"

func demoCommand(*env) *cobra.Command {
	return group("demo", "Try nsx on a sample company", demoServeCommand())
}
