package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"nsx/internal/signin"
)

const defaultSignIn = "netsuite"

func loginCommand(e *env) *cobra.Command {
	var login signin.Login
	var account string
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "login",
		Short: "Sign the gateway in to NetSuite or another MCP server",
		Long: `Sign in through the browser, for "nsx gateway --url". Hooks need no sign-in: Claude Code has its own.
Without --account or --url, renew the sign-in of that name. A confidential client's secret goes in NSX_CLIENT_SECRET.`,
		Example: `  nsx login --account 1234567_SB1 --name sandbox
  nsx login --url https://mcp.example.com/mcp --name crm`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			vault := signin.NewVault(e.store)
			login.Name, login.ClientSecret = cmp.Or(login.Name, e.connector, defaultSignIn), os.Getenv("NSX_CLIENT_SECRET")
			if account != "" {
				if login.URL, err = signin.NetSuiteURL(account); err != nil {
					return usageError{err}
				}
			}
			if login.URL == "" {
				if login, err = vault.Again(login); errors.Is(err, signin.ErrNotSignedIn) {
					fmt.Fprintln(cmd.ErrOrStderr(), signin.IntegrationRecord(login.Port))
					return usagef("name the server with --account or --url")
				} else if err != nil {
					return err
				}
			} else if signin.IsNetSuite(login.URL) {
				fmt.Fprintln(cmd.ErrOrStderr(), signin.IntegrationRecord(login.Port))
			}
			login.Person = signingPerson(cmd, noBrowser)
			signedIn, tools, err := vault.Login(cmd.Context(), login)
			if err != nil {
				return err
			}
			if e.json {
				return printJSON(cmd.OutOrStdout(), signedIn)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Signed in: %s. The server offers %d tools.\nNext: nsx gateway config claude-desktop --name %q --url %s\n",
				signedIn.Describe(), tools, signedIn.Name, signedIn.URL)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&login.Name, "name", "", `the connector's name, as for nsx gateway (default "netsuite")`)
	flags.StringVar(&account, "account", "", "a NetSuite account id")
	flags.StringVar(&login.URL, "url", "", "the address of an MCP server")
	flags.StringVar(&login.ClientID, "client-id", "", "the OAuth client id (default: ask the server for it)")
	flags.IntVar(&login.Port, "port", signin.DefaultPort, "the port of the redirect URI")
	flags.BoolVar(&noBrowser, "no-browser", false, "only print the address of the sign-in page")
	cmd.MarkFlagsMutuallyExclusive("account", "url")
	return cmd
}

func signingPerson(cmd *cobra.Command, noBrowser bool) signin.Person {
	return signin.Person{Paste: cmd.InOrStdin(), Visit: func(address string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Sign in at:\n  %s\nIf the browser then cannot reach localhost, paste the address it ended at here.\n", address)
		if !noBrowser && isTerminal(cmd.InOrStdin()) {
			browser.Stdout = cmd.ErrOrStderr()
			go browser.OpenURL(address) //nolint:errcheck // the address is on the screen too
		}
	}}
}

func logoutCommand(e *env) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "logout",
		Short: "Forget a sign-in of the gateway and delete its tokens",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			name = cmp.Or(name, e.connector, defaultSignIn)
			err := signin.NewVault(e.store).Logout(cmd.Context(), name)
			if errors.Is(err, signin.ErrNotSignedIn) {
				return fmt.Errorf("%q is not signed in; `nsx doctor` lists the sign-ins", name)
			}
			if err != nil {
				return err
			}
			if e.json {
				return printJSON(cmd.OutOrStdout(), struct {
					Name string `json:"name"`
				}{name})
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Deleted the tokens of %q. A gateway that is running keeps its own for up to an hour: stop it too.\n", name)
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "", `the connector's name (default "netsuite")`)
	return cmd
}
