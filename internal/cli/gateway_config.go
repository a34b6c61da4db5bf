package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nsx/internal/clients"
	"nsx/internal/clients/setup"
	"nsx/internal/config"
	"nsx/internal/op"
	"nsx/internal/signin"
	"nsx/internal/store"
)

func gatewayConfigCommand(e *env) *cobra.Command {
	var relay relayFlags
	cmd := &cobra.Command{
		Use:   "config CLIENT [--name NAME] [--url URL | -- COMMAND...]",
		Short: "Print the entry that has a client start the gateway",
		Long: "Prints the entry for " + strings.Join(clients.Names(), ", ") + `.
Without a server it uses the one that "nsx login" signed in to, or else the sample company.
"nsx install --client CLIENT" writes the entry for you.`,
		ValidArgs: clients.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return op.Usagef("name one client: %s", strings.Join(clients.Names(), ", "))
			}
			client, err := clients.Find(args[0])
			if err != nil {
				return op.Usage(err)
			}
			launch, isSample, err := relay.launch(e, cmd, args[1:])
			if err != nil {
				return err
			}
			if isSample {
				fmt.Fprintln(cmd.ErrOrStderr(), sampleNote)
			}
			entry, err := launch.Text(client)
			if err != nil {
				return err
			}
			fmt.Fprint(cmd.OutOrStdout(), entry)
			fmt.Fprintf(cmd.ErrOrStderr(), "Merge this into %s, and remove any entry that reaches the same server directly.\n", client.Settings.Where)
			return nil
		},
	}
	relay.declare(cmd.Flags())
	return cmd
}

const sampleNote = "No server is given and none is signed in to, so this entry is for the sample company."

// bareLaunch starts this program with the shell's data folder and keyring, which a client may not pass on.
func (e *env) bareLaunch() (setup.Launch, error) {
	self, err := os.Executable()
	launch := setup.Launch{Command: self, Env: map[string]string{}}
	if os.Getenv("NSX_DATA_DIR") != "" || os.Getenv("XDG_DATA_HOME") != "" {
		launch.Env["NSX_DATA_DIR"] = absolutePath(e.store.Path())
	}
	if keyring := os.Getenv("NSX_KEYRING"); keyring != "" {
		launch.Env["NSX_KEYRING"] = keyring
	}
	return launch, err
}

// passedFlags returns the gateway's flags that were given, apart from those that say which server it is.
func passedFlags(cmd *cobra.Command) []string {
	var args []string
	relayed := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(relayFlags).declare(relayed)
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && relayed.Lookup(flag.Name) != nil && flag.Name != "name" && flag.Name != "url" && flag.Name != "header" {
			args = append(args, "--"+flag.Name, flag.Value.String())
		}
	})
	return args
}

// launch returns the command line that these flags make, with full paths,
// since a desktop client has neither the shell's PATH nor its folder.
func (f *relayFlags) launch(e *env, cmd *cobra.Command, command []string) (launch setup.Launch, isSample bool, err error) {
	if cmd.Flags().Changed("database") {
		return launch, false, op.Usagef("--database may hold a password, so it is not written into an entry; set %s in the client's environment", store.DatabaseVariable)
	}
	if launch, err = e.bareLaunch(); err != nil {
		return launch, false, err
	}
	if f.url == "" && len(command) == 0 {
		if command, err = f.guessServer(e, launch.Command); err != nil {
			return launch, false, err
		}
		isSample = command != nil
	}
	if err := f.check(e, command); err != nil {
		return launch, false, err
	}
	if f.exportDir != "" {
		f.exportDir = absolutePath(f.exportDir)
	}
	if f.importDir != "" {
		f.importDir = absolutePath(f.importDir)
	}
	launch.Name, launch.Args = f.options.Name, append([]string{"gateway", "--name", f.options.Name}, passedFlags(cmd)...)
	for _, header := range f.headers {
		launch.Args = append(launch.Args, "--header", header)
	}
	if f.url != "" {
		launch.Args = append(launch.Args, "--url", f.url)
		return launch, isSample, nil
	}
	if program, err := exec.LookPath(command[0]); err == nil {
		command[0] = absolutePath(program)
	}
	for i, arg := range command {
		// A word with no extension may be a subcommand, whatever files lie about.
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && filepath.Ext(arg) != "" {
			command[i] = absolutePath(arg)
		}
	}
	launch.Args = append(append(launch.Args, "--"), command...)
	return launch, isSample, nil
}

func (f *relayFlags) nameIn(e *env) string { return cmp.Or(f.options.Name, e.connector) }

// guessServer takes the sign-in that fits, or returns the sample company's command if there is none at all.
func (f *relayFlags) guessServer(e *env, self string) ([]string, error) {
	signIns, err := signin.NewVault(e.store).List()
	if err != nil {
		return nil, err
	}
	name := f.nameIn(e)
	for _, signIn := range signIns {
		if config.SameConnector(signIn.Name, name) || name == "" && len(signIns) == 1 {
			f.options.Name, f.url = signIn.Name, signIn.URL
			return nil, nil
		}
	}
	if len(signIns) > 0 {
		return nil, op.Usagef("name one of your sign-ins with --name, or give the server as --url URL or after --")
	}
	f.options.Name = cmp.Or(name, "netsuite-demo")
	return []string{self, "demo", "serve"}, nil
}

func absolutePath(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
