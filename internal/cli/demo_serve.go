package cli

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/demo/server"
	"nsx/internal/demo/standin"
	"nsx/internal/op"
)

func demoServeCommand(e *env) *cobra.Command {
	var options connector.Options
	var address, logPath string
	var signIn standin.Options
	var withSignIn bool
	companies := strings.Join(company.Names(), ", ")
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the sample company as a NetSuite connector",
		Long: `Serve the sample company over MCP, with the tools of NetSuite's AI Connector.
Every start begins from the same books; what is written lasts until the server stops.

With --sign-in it also stands in for NetSuite's sign-in, at NetSuite's own paths, for "nsx gateway --public-url"
or "nsx login --url". Its page asks for no password: pick an invented person and one of their roles. All share the books.
The client id is ` + standin.ClientID + `. With NSX_CLIENT_SECRET set, the integration record is confidential and has that secret.
` + standin.CountsPath + ` gives the counts of sign-ins, refreshes, replayed refresh tokens, calls and writes.`,
		Example: `  claude mcp add netsuite-sample -- nsx demo serve
  nsx demo serve --company group --listen 127.0.0.1:8080
  nsx demo serve --sign-in --listen 127.0.0.1:8080`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkCompany(options.Company); err != nil {
				return err
			}
			if err := checkSignInFlags(cmd, withSignIn, signIn, address); err != nil {
				return err
			}
			for _, name := range options.Falsify {
				if !slices.Contains(connector.Falsifiable(), name) {
					return op.Usagef("there is no assumption %q; they are %s", name, strings.Join(connector.Falsifiable(), ", "))
				}
			}
			if logPath != "" {
				if err := e.store.CheckUserFile(logPath); err != nil {
					return err
				}
				log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
				if err != nil {
					return fmt.Errorf("%w; give --log a file that you can write", err)
				}
				defer log.Close()
				options.Log = log
			}
			if !withSignIn {
				return serveDemo(cmd, options, address, nil)
			}
			signIn.ClientSecret, signIn.Version = os.Getenv("NSX_CLIENT_SECRET"), cmd.Root().Version
			return serveDemo(cmd, options, address, &signIn)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Company, "company", company.Halvermoor, "the company to serve, by `name`: "+companies)
	flags.Uint64Var(&options.Seed, "seed", company.Seed, "generate other books of the same shape from the number `N`")
	flags.StringVar(&address, "listen", "", "serve streamable HTTP on this loopback `address` instead of stdio")
	flags.BoolVar(&withSignIn, "sign-in", false, "with --listen, ask for a sign-in as NetSuite does, with sample people and roles")
	flags.IntVar(&signIn.ExtraPeople, "people", 0, "with --sign-in, add `N` more accountants")
	flags.DurationVar(&signIn.TokenLifetime, "token-lifetime", time.Hour, "with --sign-in, how long an access token lasts")
	flags.StringVar(&logPath, "log", "", "append a line of JSON to this `file` for each call received")
	flags.IntVar(&options.RateLimit, "rate-limit", 0, "refuse the first `N` calls as too many")
	flags.IntVar(&options.Concurrency, "concurrency", 0, "refuse a call while `N` others are in flight")
	flags.DurationVar(&options.Latency, "latency", 0, "add this long to every call")
	flags.IntVar(&options.TimeOuts, "time-out", 0, "let the first `N` reads time out")
	flags.IntVar(&options.WriteTimeOuts, "time-out-writes", 0, "carry out the first `N` writes, then let them time out")
	flags.DurationVar(&options.CommitAfter, "commit-after", 0, "with --time-out-writes, report the time-out first and carry out the write this much later")
	flags.BoolVar(&options.UnstablePages, "unstable-pages", false, "let the pages of a query without ORDER BY overlap and skip rows")
	flags.StringSliceVar(&options.HiddenTables, "hide-table", nil, "hide this `table` from the role")
	flags.StringSliceVar(&options.Falsify, "falsify", nil, "make this `assumption` untrue, as nsx doctor --account names it")
	return cmd
}

func checkSignInFlags(cmd *cobra.Command, withSignIn bool, signIn standin.Options, address string) error {
	switch {
	case !withSignIn && (cmd.Flags().Changed("people") || cmd.Flags().Changed("token-lifetime")):
		return op.Usagef("--people and --token-lifetime need --sign-in")
	case withSignIn && address == "":
		return op.Usagef("--sign-in needs a browser to reach it; add --listen 127.0.0.1:8080")
	case signIn.ExtraPeople < 0 || signIn.ExtraPeople > standin.MostExtraPeople:
		return op.Usagef("--people is from 0 to %d", standin.MostExtraPeople)
	case signIn.TokenLifetime < time.Second:
		return op.Usagef("--token-lifetime is at least 1s")
	}
	return nil
}

// serveDemo asks for no sign-in if signIn is nil.
func serveDemo(cmd *cobra.Command, options connector.Options, address string, signIn *standin.Options) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	sample := connector.New(options)
	defer sample.Close()

	if address == "" {
		return server.Stdio(ctx, server.New(sample, cmd.Root().Version))
	}
	listener, err := server.Listen(address)
	if err != nil {
		return err
	}
	if signIn != nil {
		fmt.Fprintf(cmd.OutOrStdout(), "http://%s%s\n", listener.Addr(), standin.ConnectorPath)
		return server.Serve(ctx, standin.New(sample, *signIn), listener)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "http://%s/mcp\n", listener.Addr())
	return server.HTTP(ctx, server.New(sample, cmd.Root().Version), listener)
}
