package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"nsx/plugin"
)

func versionCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build := struct {
				Version  string `json:"version"`
				Platform string `json:"platform"`
				Go       string `json:"go"`
			}{Version: plugin.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Go: runtime.Version()}
			if e.json {
				return e.display(cmd).WriteJSON(build)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "nsx %s (%s, %s)\n", build.Version, build.Platform, build.Go)
			return err
		},
	}
}
