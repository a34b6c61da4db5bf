package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"nsx/internal/install"
	"nsx/plugin"
)

func (e *env) pluginDir() string { return e.store.Path("plugin") }

func installCommand(e *env) *cobra.Command {
	var strict bool
	var other clientInstall
	cmd := &cobra.Command{
		Use:   "install [--client CLIENT [--name NAME] [--url URL | -- COMMAND...]]",
		Short: "Put the plugin into Claude Code, or the gateway into another client",
		Long: `Put the plugin and a copy of this binary into the data folder, and have the "claude" on PATH load them.
Run it again to upgrade or repair: settings and data stay, and so does --strict.

With --client, have that client start this binary as the gateway, and give it the skills. The rest of its settings
file stays as it is. Without a server it uses the one that "nsx login" signed in to, or else keeps the gateways that
the file has, or else uses the sample company. The entry names this binary's path: after moving it, run this again.`,
		Example: `  nsx install
  nsx install --client codex
  nsx install --client cursor --name netsuite --url https://123.suitetalk.api.netsuite.com/services/mcp/v1/all`,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, takesPlugin, err := other.choose(cmd, args, "strict")
			if err != nil {
				return err
			}
			if !takesPlugin {
				return other.run(e, cmd, client, args)
			}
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
	other.declare(cmd)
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
	var other clientFlags
	var name string
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take nsx out of Claude Code or another client, and keep the data",
		Long: `Take the plugin out of Claude Code. With --client, take the gateways and the skills out of that client.
An entry that "install --replace" replaced comes back, which needs a person at a terminal.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, takesPlugin, err := other.choose(cmd, args)
			if err != nil {
				return err
			}
			if !takesPlugin {
				return e.uninstallClient(cmd, other, client, cmp.Or(name, e.connector))
			}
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
	other.declare(cmd)
	cmd.Flags().StringVar(&name, "name", "", "with --client, the one gateway to take out (default: all)")
	return cmd
}
