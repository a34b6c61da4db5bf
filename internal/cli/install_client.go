package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nsx/internal/clients"
	"nsx/internal/clients/setup"
	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/table"
)

// clientFlags choose a client other than Claude Code, and its files.
type clientFlags struct {
	name  string
	paths clients.Paths
}

func (f *clientFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "client", "", "the `client`: "+strings.Join(clients.Names(), ", ")+" (default: claude-code)")
	cmd.Flags().StringVar(&f.paths.File, "file", "", "the client's settings `file`, if not its usual one")
	_ = cmd.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(clients.Names(), cobra.ShellCompDirectiveNoFileComp)) // the flag is there
}

// choose returns the client, and whether it takes the plugin. Only the named flags go with that.
func (f *clientFlags) choose(cmd *cobra.Command, args []string, pluginFlags ...string) (client clients.Client, takesPlugin bool, err error) {
	if cmd.Flags().Changed("client") {
		if client, err = clients.Find(f.name); err != nil {
			return client, false, op.Usage(err)
		}
	}
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return client, false, op.Usagef("%s takes no argument %q; name a client with --client, and put -- before a server's command", cmd.Name(), args[0])
	}
	takesPlugin = client.Name == "" || client.Name == clients.ClaudeCode
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		switch isPlugins := slices.Contains(pluginFlags, flag.Name); {
		case !flag.Changed || flag.Name == "client" || isPlugins == takesPlugin:
		case takesPlugin:
			err = op.Usagef("--%s needs --client with another client than Claude Code, whose plugin guards the connectors that it has", flag.Name)
		default:
			err = op.Usagef("--%s is for Claude Code; in %s no call reaches the server unless the gateway is running", flag.Name, client.Title)
		}
	})
	if takesPlugin && len(args) > 0 {
		err = op.Usagef("a server needs --client with another client than Claude Code, whose plugin guards the connectors that it has")
	}
	return client, takesPlugin, err
}

func (f *clientFlags) open(e *env, client clients.Client) (*setup.Place, error) {
	for _, path := range []*string{&f.paths.File, &f.paths.Skills} {
		if *path != "" {
			*path = absolutePath(*path)
		}
	}
	return setup.RecordsIn(e.store).Open(client, f.paths)
}

// clientInstall is what `install --client` is asked for.
type clientInstall struct {
	clientFlags
	relay   relayFlags
	replace bool
}

func (c *clientInstall) declare(cmd *cobra.Command) {
	c.clientFlags.declare(cmd)
	c.relay.declare(cmd.Flags())
	cmd.Flags().StringVar(&c.paths.Skills, "skills-dir", "", "the `folder` that the client reads skills from, if not its usual one")
	cmd.Flags().BoolVar(&c.replace, "replace", false, "put the gateway in the place of an entry of the same name that is not nsx's")
}

func (c *clientInstall) run(e *env, cmd *cobra.Command, client clients.Client, command []string) error {
	place, err := c.open(e, client)
	if err != nil {
		return err
	}
	launches, note, err := c.launches(e, cmd, place, command)
	if err != nil {
		return err
	}
	report, err := place.Install(launches, c.replace)
	if err != nil {
		return err
	}
	if note != "" {
		report.Notes = append(report.Notes, note)
	}
	return e.printReport(cmd, report, "The skills are in %s.", fmt.Sprintf("Start %s again and ask about the books. `nsx doctor` checks the set-up.", client.Title))
}

// launches returns the gateways to write. With no server given, those that the file has keep their
// arguments, so that an upgrade loses no flag and never adds the sample company beside real books.
func (c *clientInstall) launches(e *env, cmd *cobra.Command, place *setup.Place, command []string) (launches []setup.Launch, note string, err error) {
	name, hasServer := c.relay.nameIn(e), len(command) > 0 || c.relay.url != ""
	hasFlags := len(passedFlags(cmd)) > 0 || len(c.relay.headers) > 0
	bare, err := e.bareLaunch()
	if err != nil {
		return nil, "", err
	}
	earlier := slices.DeleteFunc(place.Launches(bare.Command, bare.Env), func(launch setup.Launch) bool {
		return hasServer || name != "" && !config.SameConnector(launch.Name, name)
	})
	launch, isSample, err := c.relay.launch(e, cmd, command)
	foundSignIn := err == nil && !isSample
	servesSignIn := slices.ContainsFunc(earlier, func(launch setup.Launch) bool { return slices.Contains(launch.Args, c.relay.url) })
	switch {
	case len(earlier) > 0 && !hasFlags && (!foundSignIn || servesSignIn):
		return earlier, "", nil
	case len(earlier) > 0 && !foundSignIn:
		return nil, "", op.Usagef("to change a gateway's flags, give its server again: --name NAME, and --url URL or its command after --")
	case isSample && c.replace:
		return nil, "", op.Usagef("--replace would put the sample company in the entry's place; run `nsx login` first, or give the server as --url URL or after --")
	case isSample:
		note = sampleNote + " For your own books, run `nsx login` and then this command again."
	}
	return []setup.Launch{launch}, note, err
}

func (e *env) uninstallClient(cmd *cobra.Command, flags clientFlags, client clients.Client, name string) error {
	place, err := flags.open(e, client)
	if err != nil {
		return err
	}
	report, err := place.Uninstall(name, func(change string) error { return confirm(cmd, change) })
	if err != nil {
		return err
	}
	ending := fmt.Sprintf("Settings, results and the audit log are still in %s.", e.store.Path())
	if len(report.Entries) == 0 {
		ending = fmt.Sprintf("%s has no such gateway to remove.", report.File)
	}
	return e.printReport(cmd, report, "Removed the skills from %s.", ending)
}

func (e *env) printReport(cmd *cobra.Command, report setup.Report, ofSkills, ending string) error {
	if e.json {
		return e.display(cmd).WriteJSON(report)
	}
	sentences := map[setup.Outcome]string{
		setup.Added:     "Added the gateway %q to %s.",
		setup.Updated:   "Updated the gateway %q in %s.",
		setup.Unchanged: "The gateway %q is already in %s.",
		setup.Replaced:  "Put the gateway in the place of %q in %s. Uninstalling brings that entry back.",
		setup.Removed:   "Removed the gateway %q from %s.",
		setup.Restored:  "Put the earlier entry %q back in %s. Its calls are not guarded.",
	}
	var lines []string
	for _, change := range report.Entries {
		lines = append(lines, fmt.Sprintf(sentences[change.Outcome], change.Name, report.File))
	}
	if report.Skills != "" {
		lines = append(lines, fmt.Sprintf(ofSkills, report.Skills))
	}
	for _, line := range slices.Concat(lines, report.Notes, []string{ending}) {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), table.Line(line, 0)); err != nil {
			return err
		}
	}
	return nil
}

// warnIfUnguarded tells another client's agent, before it is given calls to make, that no hook will see them.
func (e *env) warnIfUnguarded(cmd *cobra.Command) {
	client, sure := clients.OfShell()
	if sure && !setup.RecordsIn(e.store).HasGateway(client) {
		fmt.Fprintln(cmd.ErrOrStderr(), guard.Say(client.PluginWarning()))
	}
}
