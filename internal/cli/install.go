package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"nsx/internal/install"
	"nsx/plugin"
)

func (e *env) pluginDir() string { return e.store.Path("plugin") }

func installCommand(e *env) *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Put the plugin and this binary into Claude Code",
		Long: `Put the plugin and a copy of this binary into the data folder, and have the "claude" on PATH load them.
Run it again to upgrade or repair: settings and data stay, and so does --strict.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := install.FindHost()
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			wasStrict := install.IsStrict(e.pluginDir())
			if !cmd.Flags().Changed("strict") {
				strict = wasStrict
			}
			if wasStrict && !strict {
				if err := confirm(cmd, "loosening the guard by turning --strict off"); err != nil {
					return err
				}
			}
			layout := install.Layout{Coverage: Apps().Coverage(), Binaries: map[install.Platform]string{install.ThisPlatform(): self}, Strict: strict}
			if err := host.Install(cmd.Context(), e.pluginDir(), layout); err != nil {
				return err
			}
			return e.printInstalled(cmd, strict)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "block every MCP call, not only writes, when nsx cannot start")
	return cmd
}

func (e *env) printInstalled(cmd *cobra.Command, strict bool) error {
	if e.json {
		return e.display(cmd).WriteJSON(struct {
			Version string `json:"version"`
			Plugin  string `json:"plugin"`
			Strict  bool   `json:"strict"`
		}{plugin.Version(), e.pluginDir(), strict})
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Installed nsx %s into Claude Code, from %s.\n", plugin.Version(), e.pluginDir())
	if strict {
		fmt.Fprintln(cmd.OutOrStdout(), "Strict: every MCP call is blocked if nsx cannot start.")
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "Start a new Claude Code session and ask about the books. `nsx doctor` checks that the guard works.")
	return err
}

func uninstallCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Take the plugin out of Claude Code, and keep the data",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := confirm(cmd, "removing the guard from Claude Code"); err != nil {
				return err
			}
			host, err := install.FindHost()
			if err != nil {
				return err
			}
			if err := host.Uninstall(cmd.Context(), e.pluginDir()); err != nil {
				return err
			}
			if e.json {
				return e.display(cmd).WriteJSON(struct {
					Data string `json:"data"`
				}{e.store.Path()})
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Claude Code no longer has the nsx plugin. Settings, results and the audit log are still in %s.\n", e.store.Path())
			return err
		},
	}
}
