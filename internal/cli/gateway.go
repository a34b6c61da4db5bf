package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nsx/internal/gateway"
	"nsx/internal/gateway/owntools"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/telemetry"
	"nsx/internal/gateway/upstream"
	"nsx/internal/op"
	"nsx/internal/run"
	"nsx/internal/signin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
)

// relayFlags say which server the gateway stands in front of, and how it treats it.
type relayFlags struct {
	options   gateway.Options
	url       string
	headers   []string
	exportDir string
	importDir string
}

func (f *relayFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.options.Name, "name", "", "the connector's name in settings, policies and the audit log")
	flags.StringVar(&f.url, "url", "", "the address of a streamable HTTP server")
	flags.StringArrayVar(&f.headers, "header", nil, "a header for that server, as 'Name: value'; ${VAR} is read from the environment")
	flags.StringVar(&f.exportDir, "export-dir", "", "where nsx_export saves files (default: exports in the data folder)")
	flags.StringVar(&f.importDir, "import-dir", "", "the one folder whose files nsx_results may import (default: none)")
	flags.DurationVar(&f.options.Timeout, "timeout", gateway.DefaultTimeout, "how long the server may stay silent about a request")
	flags.IntVar(&f.options.MaxPages, "max-pages", run.DefaultMaxPages, "how many pages one call may gather")
	flags.IntVar(&f.options.MaxInFlight, "max-in-flight", gateway.DefaultMaxInFlight, "how many guarded calls may be at the server at once, over all replicas")
	flags.BoolVar(&f.options.Stateful, "stateful", false, "the server keeps state for each client: refuse server/discover, so that each begins a session of its own")
}

func (f *relayFlags) check(e *env, command []string) error {
	f.options.Name = cmp.Or(f.options.Name, e.connector)
	address, err := url.Parse(f.url)
	switch {
	case strings.TrimSpace(f.options.Name) == "":
		return op.Usagef("give the server a name with --name, such as --name netsuite")
	case (f.url == "") == (len(command) == 0):
		return op.Usagef("give either --url URL or, after --, the command that starts the server")
	case f.url != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return op.Usagef("--url must begin with https:// or http://")
	case f.url == "" && len(f.headers) > 0:
		return op.Usagef("--header needs --url")
	case slices.ContainsFunc(f.headers, isMalformedHeader):
		return op.Usagef("write --header as 'Name: value'")
	case f.options.Timeout <= 0 || f.options.MaxPages < 1 || f.options.MaxInFlight < 1:
		return op.Usagef("--timeout, --max-pages and --max-in-flight must be above zero")
	}
	return nil
}

func gatewayCommand(e *env) *cobra.Command {
	var relay relayFlags
	var listen listenFlags
	var level slog.Level
	cmd := &cobra.Command{
		Use:   "gateway --name NAME (--url URL | -- COMMAND...)",
		Short: "Put the guard in front of an MCP server, for any client",
		Long: `Relays MCP between a client and a server, and puts every tool call through the
same guard as the Claude Code plugin. It serves one client on stdio, or many over
HTTP with --listen. Logs go to stderr as JSON lines.

Clients may speak MCP 2026-07-28, which is stateless, or an earlier revision; the
server must speak an earlier one. With --database, any replica answers any request,
and while the database is down /readyz fails and every request gets status 503.

OTEL_EXPORTER_OTLP_ENDPOINT turns on OpenTelemetry traces and metrics, sent as
http/protobuf. They hold no arguments or results. The standard variables for headers,
certificates, compression, time limits, sampling and the resource apply.

` + teamHelp,
		Example: `  nsx gateway --name netsuite -- nsx demo serve
  nsx gateway --name netsuite --url https://123.suitetalk.api.netsuite.com/services/mcp/v1/all
  nsx gateway --name netsuite --url https://123.suitetalk.api.netsuite.com/services/mcp/v1/all \
    --listen 8800 --public-url https://nsx.example.com --client-id ID --key-file nsx.keys
  nsx gateway config claude-desktop --name netsuite -- nsx demo serve`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return op.Usagef("gateway has no command %q; put -- before the command that starts the server", args[0])
			}
			if err := cmp.Or(relay.check(e, args), listen.check(cmd.Flags(), relay.url)); err != nil {
				return err
			}
			defer collectLessOften()()
			options := relay.options
			options.Guard = newGuard(e.store)
			own := owntools.Tools{Operations: operations(), Guard: options.Guard, ExportDir: absolutePath(cmp.Or(relay.exportDir, e.store.Path(store.ExportsDir)))}
			if relay.importDir != "" {
				own.ImportDir = absolutePath(relay.importDir)
			}
			own.PagesURL, options.PagesURL = listen.team.pagesURL(), listen.team.pagesURL()
			options.Own, options.Wording = own, own.Words
			options.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
			vault, err := listen.vault(e)
			if err != nil {
				return err
			}
			if options.Server, options.Role, err = relay.server(vault, cmd, args); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), stopSignals()...)
			defer stop()
			context.AfterFunc(ctx, func() {
				// A terminal that closes hangs up twice. Any other second signal ends the process at once.
				signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
				stop()
			})
			// A client that goes away, or a log's reader, must not end the process before its last call is audited.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			options.Telemetry = telemetry.Start(ctx, telemetry.Options{
				Version: cmd.Root().Version, Clients: transport(listen.options.Address), Server: transport(relay.url), Log: options.Log,
			})
			defer options.Telemetry.Close()
			if listen.options.Address != "" {
				return listen.serve(ctx, e, options)
			}
			return serve.Stdio(ctx, gateway.New(options), cmd.InOrStdin(), exact(cmd.OutOrStdout()))
		},
	}
	relay.declare(cmd.Flags())
	listen.declare(cmd.Flags())
	declareKeyFile(cmd.Flags(), &listen.team.keyFile)
	cmd.Flags().TextVar(&level, "log-level", slog.LevelInfo, "the least `level` that is logged: debug, info, warn or error")
	cmd.AddCommand(gatewayConfigCommand(e))
	return cmd
}

// stopSignals are those that stop a gateway in order. A hang-up is one, unless nohup has ruled it out.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func transport(address string) telemetry.Transport {
	if address == "" {
		return telemetry.Stdio
	}
	return telemetry.HTTP
}

// isOwnSecret reports whether an entry of the environment is for the gateway alone.
func isOwnSecret(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return slices.Contains([]string{tokenVariable, store.DatabaseVariable, clientSecretVariable, keys.Variable, keys.FileVariable}, name)
}

// server returns the server, and the role that nsx is signed in to it with.
func (f *relayFlags) server(vault *signin.Vault, cmd *cobra.Command, command []string) (upstream.Server, string, error) {
	if f.url == "" {
		if _, err := exec.LookPath(command[0]); err != nil {
			return nil, "", fmt.Errorf("cannot start the server: %w; give the command's full path", err)
		}
		environment := slices.DeleteFunc(os.Environ(), isOwnSecret)
		return upstream.Command{Args: command, Env: environment, Stderr: cmd.ErrOrStderr()}, "", nil
	}
	header, err := parseHeaders(f.headers)
	if err != nil {
		return nil, "", err
	}
	endpoint := upstream.Endpoint{URL: f.url, Header: header, Transport: upstream.NewTransport()}
	if header.Get("Authorization") != "" || vault == nil {
		return endpoint, "", nil
	}
	signIn, err := vault.For(f.options.Name, f.url)
	switch {
	case errors.Is(err, signin.ErrNotSignedIn):
		return endpoint, "", nil
	case err != nil:
		return nil, "", err
	}
	endpoint.Transport = vault.Transport(signIn, endpoint.Transport)
	return endpoint, signIn.Role, nil
}

func isMalformedHeader(line string) bool {
	return !regexp.MustCompile(`^\s*[\w.-]+\s*:[^\r\n]*$`).MatchString(line)
}

func parseHeaders(lines []string) (http.Header, error) {
	// Unlike os.Expand, this leaves a bare $ in a key alone.
	references := regexp.MustCompile(`\$\{\w+\}`)
	header := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		var unset string
		value = references.ReplaceAllStringFunc(value, func(reference string) string {
			variable := strings.Trim(reference, "${}")
			if os.Getenv(variable) == "" {
				unset = variable
			}
			return os.Getenv(variable)
		})
		if unset != "" {
			return nil, fmt.Errorf("the header %s needs the variable %s; set it in the gateway's environment", name, unset)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}
