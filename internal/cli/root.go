// Package cli is the command line: flags in, text out, and no logic of its own.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/config"
	"nsx/internal/op"
	"nsx/internal/store"
	"nsx/plugin"
)

// The exit statuses of the contract.
const (
	exitFine   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Main runs nsx with the process's arguments and returns its exit status.
func Main() int {
	e := &env{store: store.New(config.DataDir())}
	defer func() { e.store.Close() }()

	root := newRoot(e, os.Args[1:]...)
	defer escapeOutput(root)()
	started := false
	onStart(root, func() { started = true })
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return exitFine
	}
	if errors.Is(err, op.ErrFailed) {
		return exitFailed
	}
	fmt.Fprintf(root.ErrOrStderr(), "nsx: %v\n", err)
	if _, isUsage := errors.AsType[op.UsageError](err); isUsage || !started {
		fmt.Fprintf(root.ErrOrStderr(), "Run `%s --help` for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// newRoot makes only the commands that the arguments can lead to, since making all takes milliseconds.
func newRoot(e *env, args ...string) *cobra.Command {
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

	root.PersistentFlags().StringVar(&e.database, "database", "", "the `URL` of a team's PostgreSQL database, in place of the data folder (default: $"+store.DatabaseVariable+")")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return e.chooseStore(cmd) }

	root.AddCommand(hookCommand(e))
	if len(args) > 0 && args[0] == "hook" {
		return root
	}
	if named := operationsUnder(args); len(named.Operations) > 0 {
		e.addOperations(root, named)
		return root
	}
	root.AddCommand(demoCommand(e), installCommand(e), uninstallCommand(e), gatewayCommand(e), loginCommand(e), logoutCommand(e), signInsCommand(e), keysCommand(e), approveCommand(e), versionCommand(e))
	e.addOperations(root, operations())
	arrange(root)
	return root
}

// arrange sorts the commands into the sections of the help. One that is not named here is about the account.
func arrange(root *cobra.Command) {
	const account = "The account"
	sections := []struct{ title, commands string }{
		{title: "Start", commands: "demo install uninstall doctor config"},
		{title: "Queries and results", commands: "sql read results recipe close"},
		{title: account},
		{title: "Writes and control", commands: "preview writes audit policy"},
		{title: "Other clients", commands: "gateway login logout approve signins keys"},
		{title: "Other", commands: "hook version"},
	}
	sectionOf := map[string]string{}
	for _, section := range sections {
		root.AddGroup(&cobra.Group{ID: section.title, Title: section.title + ":"})
		for name := range strings.FieldsSeq(section.commands) {
			sectionOf[name] = section.title
		}
	}
	for _, cmd := range root.Commands() {
		cmd.GroupID = cmp.Or(sectionOf[cmd.Name()], account)
	}
	root.SetHelpCommandGroupID("Other")
	root.SetCompletionCommandGroupID("Other")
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
				return op.Usagef("%s has no command %q; did you mean %q?", name, args[0], near[0])
			}
			return op.Usagef("%s has no command %q", name, args[0])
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
