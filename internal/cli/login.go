package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/signin"
	"nsx/internal/table"
)

const defaultSignIn = "netsuite"

func loginCommand(e *env) *cobra.Command {
	var login signin.Login
	var account, keyFile string
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "login",
		Short: "Sign the gateway in to NetSuite or another MCP server",
		Long: `Sign in through the browser, for "nsx gateway --url". Hooks need no sign-in: Claude Code has its own.
Without --account or --url, renew the sign-in of that name. A confidential client's secret goes in NSX_CLIENT_SECRET.
With --database, the sign-in is kept there for every replica, encrypted under the keys of "nsx keys".`,
		Example: `  nsx login --account 1234567_SB1 --name sandbox
  nsx login --url https://mcp.example.com/mcp --name crm`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			vault := signin.NewVaultWithKeys(e.store, keyFile)
			login.Name, login.ClientSecret = cmp.Or(login.Name, e.connector, defaultSignIn), os.Getenv("NSX_CLIENT_SECRET")
			login.Person = signingPerson(cmd, noBrowser)
			request, err := completeLogin(cmd, vault, login, account)
			if err != nil {
				return err
			}
			signedIn, tools, err := vault.Login(cmd.Context(), request)
			if err != nil {
				return err
			}
			// The gateway's first session is then briefed. Failing that, it lists the tools itself.
			_ = newGuard(e.store).Introduce(cmd.Context(), guard.Call{Connector: signedIn.Name}, tools)
			if e.json {
				return e.display(cmd).WriteJSON(signedIn)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Signed in: %s. The server offers %s.\nNext: nsx gateway config claude-desktop --name %q\n",
				signedIn.Describe(), table.Count(len(tools), "tool"), signedIn.Name)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&login.Name, "name", "", `the connector's name, as for nsx gateway (default "netsuite")`)
	flags.StringVar(&account, "account", "", "a NetSuite account id")
	flags.StringVar(&login.URL, "url", "", "the address of an MCP server")
	flags.StringVar(&login.ClientID, "client-id", "", "the OAuth client id (default: ask the server for it)")
	flags.IntVar(&login.Port, "port", 0, fmt.Sprintf("the port of the redirect URI (default: that of the last sign-in, or %d)", signin.DefaultPort))
	flags.BoolVar(&noBrowser, "no-browser", false, "only print the address of the sign-in page")
	declareKeyFile(flags, &keyFile)
	cmd.MarkFlagsMutuallyExclusive("account", "url")
	return cmd
}

// completeLogin finds the server, and shows the integration record unless one has worked before.
func completeLogin(cmd *cobra.Command, vault signin.Vault, login signin.Login, account string) (_ signin.Login, err error) {
	switch {
	case login.Port < 0 || login.Port > math.MaxUint16:
		return login, op.Usagef("--port is from 1 to %d", math.MaxUint16)
	case account != "":
		if login.URL, err = signin.NetSuiteURL(account); err != nil {
			return login, op.Usage(err)
		}
	case login.URL == "":
		if login, err = vault.Again(login); !errors.Is(err, signin.ErrNotSignedIn) {
			return login, err
		}
		err = op.Usagef("name the server with --account or --url")
	}
	login.Port = cmp.Or(login.Port, signin.DefaultPort)
	if login.URL == "" || signin.IsNetSuite(login.URL) {
		fmt.Fprintln(cmd.ErrOrStderr(), signin.IntegrationRecord(login.Port))
	}
	return login, err
}

func signingPerson(cmd *cobra.Command, noBrowser bool) signin.Person {
	return signin.Person{
		Paste: cmd.InOrStdin(),
		Visit: func(address string) {
			fmt.Fprintf(cmd.ErrOrStderr(), "Sign in at:\n  %s\nIf the browser then cannot reach localhost, paste the address it ended at here.\n", address)
			if !noBrowser && isTerminal(cmd.InOrStdin()) {
				browser.Stdout = cmd.ErrOrStderr()
				go browser.OpenURL(address) //nolint:errcheck // the address is on the screen too
			}
		},
		Correct: func() {
			fmt.Fprintln(cmd.ErrOrStderr(), "That is not the answer to this sign-in. Paste the whole address, with its code= and state=.")
		},
	}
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
				return e.display(cmd).WriteJSON(struct {
					Name string `json:"name"`
				}{name})
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Deleted the tokens of %q.\n", name)
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "", `the connector's name (default "netsuite")`)
	return cmd
}
