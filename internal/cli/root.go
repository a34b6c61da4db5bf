// Package cli is the command line: flags in, text out, and no logic of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/config"
	"nsx/internal/store"
	"nsx/plugin"
)

// The exit statuses of the contract.
const (
	exitFine   = 0
	exitFailed = 1
	exitUsage  = 2
)

// errReported ends a command with status 1 after it has printed why.
var errReported = errors.New("reported")

// usageError is a mistake in how a command was typed.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs nsx with the process's arguments and returns its exit status.
func Main() int {
	e := &env{store: store.New(config.DataDir())}
	defer e.store.Close()

	root := newRoot(e)
	started := false
	onStart(root, func() { started = true })
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return exitFine
	}
	if errors.Is(err, errReported) {
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "nsx: %v\n", err)
	if _, isUsage := errors.AsType[usageError](err); isUsage || !started {
		fmt.Fprintf(os.Stderr, "Run `%s --help` for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}

func newRoot(e *env) *cobra.Command {
	root := &cobra.Command{
		Use:   "nsx",
		Short: "Guard an AI agent's calls to NetSuite and other business data",
		Long: `nsx stands between an AI agent and a company's business data. It stops queries
that give wrong totals, summarises large results and keeps writes in a person's hands.

Try it with "nsx demo", then put it into Claude Code with "nsx install".`,
		Version:       plugin.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	cobra.AddTemplateFunc("plainSwitches", plainSwitches)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), "FlagUsages |", "FlagUsages | plainSwitches |"))
	root.SetVersionTemplate("nsx {{.Version}}\n")
	root.PersistentFlags().BoolVar(&e.json, "json", false, "print JSON")
	root.PersistentFlags().StringVar(&e.connector, "connector", "", "the MCP server to use (default: the one called last)")

	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Start", demoCommand(e), installCommand(e), uninstallCommand(e), doctorCommand(e), configCommand(e))
	section("Queries and results", sqlCommand(e), resultsCommand(e))
	section("The account", catalogCommands(e)...)
	section("Writes and control", previewCommand(e), writesCommand(e), auditCommand(e), policyCommand(e))
	section("Other clients", gatewayCommand(e), loginCommand(e), logoutCommand(e), approveCommand(e))
	root.AddCommand(hookCommand(e), versionCommand(e))
	return root
}

// plainSwitches blanks what pflag prints after every flag that takes no value.
func plainSwitches(usages string) string {
	const onOrOff = "[=true|false]"
	return strings.ReplaceAll(usages, onOrOff, strings.Repeat(" ", len(onOrOff)))
}

const onlyHolds = "only holds commands"

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:                        name,
		Short:                      short,
		SuggestionsMinimumDistance: 2,
		Annotations:                map[string]string{onlyHolds: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return usagef("%s has no command %q; did you mean %q?", name, args[0], near[0])
			}
			return usagef("%s has no command %q", name, args[0])
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

// onStart calls notify when any command's own work begins. An error before
// then is cobra's, about flags or arguments.
func onStart(cmd *cobra.Command, notify func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		onStart(child, notify)
	}
}
