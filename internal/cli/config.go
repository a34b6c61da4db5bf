package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"nsx/internal/config"
)

func configCommand(e *env) *cobra.Command {
	return group("config", "Show and change settings", configShowCommand(e), configSetCommand(e))
}

func configShowCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "show",
		Short: "Show the general settings, or with --connector those of one connector",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := e.settings()
			if err != nil {
				return err
			}
			settings := file.For(e.connector)
			if e.json {
				return printJSON(cmd.OutOrStdout(), settings)
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(out, "setting\tvalue\tfrom\tmeaning")
			for _, setting := range config.All() {
				fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", setting.Name, setting.Text(settings), file.Source(e.connector, setting.Name), setting.Meaning)
			}
			fmt.Fprintf(out, "\nFile: %s\n", config.Path(e.store.Path()))
			if own := file.Connectors(); len(own) > 0 && e.connector == "" {
				fmt.Fprintf(out, "With settings of their own (see --connector): %s\n", strings.Join(own, ", "))
			}
			return out.Flush()
		},
	}
}

func configSetCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "set KEY=VALUE...",
		Short: "Change settings; an empty value resets one",
		Long: `Change settings for all connectors, or with --connector for one. An empty value resets a setting.
A change that loosens the guard needs a person at a terminal.
An environment or account_id that is set without one is shown as unconfirmed.`,
		Example: `  nsx config set inline_max_chars=8000
  nsx config set --connector sandbox environment=sandbox read_only=false write_types=customer,vendor
  nsx config set inline_max_chars=`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeSettings,
		RunE: func(cmd *cobra.Command, args []string) error {
			var assignments []config.Assignment
			for _, arg := range args {
				assignment, err := config.ParseAssignment(arg)
				if err != nil {
					return usageError{err}
				}
				assignments = append(assignments, assignment)
			}
			settings, err := e.ops().ChangeSettings(cmd.Context(), assignments, isTerminal(cmd.InOrStdin()), func(loosened []string) error {
				return confirm(cmd, "loosening the guard through "+strings.Join(loosened, " and "))
			})
			if err != nil {
				return err
			}
			if e.json {
				return printJSON(cmd.OutOrStdout(), settings)
			}
			for _, assignment := range assignments {
				setting := assignment.Setting
				fmt.Fprintf(cmd.OutOrStdout(), "%s = %s (%s)\n", setting.Name, setting.Text(settings), cmp.Or(e.connector, "general"))
			}
			if len(settings.Unconfirmed) > 0 {
				fmt.Fprintf(cmd.OutOrStdout(), "Unconfirmed: %s. Approval prompts say so until a person sets the same at a terminal.\n", strings.Join(settings.Unconfirmed, " and "))
			}
			return nil
		},
	}
}

func completeSettings(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, setting := range config.All() {
		names = append(names, cobra.CompletionWithDesc(setting.Name+"=", setting.Meaning))
	}
	return names, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
