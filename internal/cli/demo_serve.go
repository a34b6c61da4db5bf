package cli

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/demo/server"
	"nsx/internal/op"
)

func demoServeCommand(e *env) *cobra.Command {
	var options connector.Options
	var address, logPath string
	companies := strings.Join(company.Names(), ", ")
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the sample company as a NetSuite connector",
		Long: `Serve the sample company over MCP, with the tools of NetSuite's AI Connector.
Every start begins from the same books; what is written lasts until the server stops.`,
		Example: `  claude mcp add netsuite-sample -- nsx demo serve
  nsx demo serve --company group --listen 127.0.0.1:8080`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkCompany(options.Company); err != nil {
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
			return serveDemo(cmd, options, address)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Company, "company", company.Halvermoor, "the company to serve, by `name`: "+companies)
	flags.Uint64Var(&options.Seed, "seed", company.Seed, "generate other books of the same shape from the number `N`")
	flags.StringVar(&address, "listen", "", "serve streamable HTTP on this loopback `address` instead of stdio")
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

func serveDemo(cmd *cobra.Command, options connector.Options, address string) error {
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
	fmt.Fprintf(cmd.OutOrStdout(), "http://%s/mcp\n", listener.Addr())
	return server.HTTP(ctx, server.New(sample, cmd.Root().Version), listener)
}
