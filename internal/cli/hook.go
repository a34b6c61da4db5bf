package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"nsx/internal/hook"
)

func hookCommand(e *env) *cobra.Command {
	var handler hook.Handler
	serve := func(name, short string, answer hook.Answer) *cobra.Command {
		return &cobra.Command{
			Use:   name,
			Short: short,
			Args:  cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				deferCollection()
				handler.Guard, handler.Wording = newGuard(e.store), AsCommand
				handler.EnvFile, handler.PathDir = os.Getenv("CLAUDE_ENV_FILE"), commandDir()
				handler.Getenv = os.Getenv
				return handler.Serve(cmd.Context(), answer, cmd.InOrStdin(), exact(cmd.OutOrStdout()))
			},
		}
	}
	pre := serve("pre", "Check and cap a call before it leaves", hook.Handler.Pre)
	pre.Flags().BoolVar(&handler.FailClosed, "fail-closed", false, "deny the call if the input does not name its tool")
	return group("hook", "Answer Claude Code's hooks (JSON on stdin); the plugin runs these",
		serve("session-start", "Brief a new session and put nsx on its PATH", hook.Handler.SessionStart),
		pre,
		serve("post", "Save and summarise a result", hook.Handler.Post),
		serve("failure", "Give the next step after an error", hook.Handler.Failure),
	)
}

// commandDir returns the folder in which this program goes by the name nsx.
// A plugin's binary has a longer name and is reached through its launcher.
func commandDir() string {
	if root := os.Getenv("CLAUDE_PLUGIN_ROOT"); root != "" {
		return filepath.Join(root, "scripts")
	}
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	return filepath.Dir(self)
}
