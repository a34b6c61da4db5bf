package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/spf13/pflag"

	"nsx/internal/gateway"
	"nsx/internal/gateway/serve"
	"nsx/internal/op"
	"nsx/internal/signin"
)

const tokenVariable = "NSX_GATEWAY_TOKEN"

// listenFlags say how the gateway serves HTTP.
type listenFlags struct {
	options          serve.Options
	tokenFile        string
	issuer, audience string
	cert, key        string
	team             teamFlags
	// dependent are the flags that mean nothing without --listen.
	dependent *pflag.FlagSet
}

func (f *listenFlags) declare(all *pflag.FlagSet) {
	all.StringVar(&f.options.Address, "listen", "", "serve HTTP at `[HOST:]PORT` in place of stdio; the host defaults to 127.0.0.1")
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar(&f.tokenFile, "token-file", "", "accept the bearer tokens in this file, one 'NAME TOKEN' a line; $"+tokenVariable+" gives a single one")
	flags.StringVar(&f.issuer, "oidc-issuer", "", "accept JWTs of this OIDC issuer")
	flags.StringVar(&f.audience, "oidc-audience", "", "the audience that those JWTs must name")
	flags.StringSliceVar(&f.options.Hosts, "allow-host", nil, "a Host header to accept")
	flags.StringSliceVar(&f.options.Origins, "allow-origin", nil, "an Origin header to accept")
	flags.StringVar(&f.cert, "tls-cert", "", "serve HTTPS with this PEM certificate")
	flags.StringVar(&f.key, "tls-key", "", "that certificate's PEM key")
	flags.IntVar(&f.options.MaxSessions, "max-sessions", serve.DefaultMaxSessions, "how many sessions may be open")
	flags.IntVar(&f.options.Rate, "rate", serve.DefaultRate, "how many requests a second one caller may make")
	f.team.declare(flags)
	all.AddFlagSet(flags)
	f.dependent = flags
}

// givenAmong returns the name of a flag of the group that was given, if any.
func givenAmong(flags, group *pflag.FlagSet) (name string) {
	flags.Visit(func(flag *pflag.Flag) {
		if group.Lookup(flag.Name) != nil {
			name = flag.Name
		}
	})
	return name
}

func (f *listenFlags) check(flags *pflag.FlagSet, connectorURL string) error {
	stray := givenAmong(flags, f.dependent)
	switch {
	case flags.Changed("listen") && !isListenAddress(f.options.Address):
		return op.Usagef("give --listen a port, or a host and a port, such as 8800 or 127.0.0.1:8800")
	case f.options.Address == "" && stray != "":
		return op.Usagef("--%s needs --listen", stray)
	case (f.issuer == "") != (f.audience == ""):
		return op.Usagef("--oidc-issuer and --oidc-audience go together")
	case (f.cert == "") != (f.key == ""):
		return op.Usagef("--tls-cert and --tls-key go together")
	case f.issuer != "" && f.tokenFile != "":
		return op.Usagef("give either --token-file or --oidc-issuer")
	case f.options.MaxSessions < 1 || f.options.Rate < 1:
		return op.Usagef("--max-sessions and --rate must be above zero")
	}
	return f.team.check(flags, connectorURL)
}

// vault returns where the gateway's own sign-in is, or nil if every caller signs in as themselves.
func (f *listenFlags) vault(e *env) (*signin.Vault, error) {
	servesPeople := f.team.options.PublicURL != nil
	switch {
	case f.team.keyFile != "" && !servesPeople && !e.store.Shared():
		return nil, op.Usagef("--key-file needs --public-url or --database")
	case servesPeople && f.tokenFile == "" && f.issuer == "" && os.Getenv(tokenVariable) == "":
		return nil, nil
	}
	return new(signin.NewVaultWithKeys(e.store, f.team.keyFile)), nil
}

func isListenAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		port = address
	}
	_, err = strconv.ParseUint(port, 10, 16)
	return err == nil
}

func (f *listenFlags) serve(ctx context.Context, e *env, relay gateway.Options) (err error) {
	options := f.options
	if options.Auth, err = f.authenticator(ctx); err != nil {
		return err
	}
	if f.cert != "" {
		pair, err := tls.LoadX509KeyPair(f.cert, f.key)
		if err != nil {
			return fmt.Errorf("cannot use the certificate: %w; check --tls-cert and --tls-key", err)
		}
		options.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	if err := f.team.extend(ctx, e, relay, &options); err != nil {
		return err
	}
	server, err := serve.Listen(gateway.New(relay), options)
	if errors.Is(err, serve.ErrOpenToAll) {
		return op.Usage(err)
	}
	if err != nil {
		return err
	}
	return server.Serve(ctx)
}

func (f *listenFlags) authenticator(ctx context.Context) (serve.Authenticator, error) {
	text, isSet := os.LookupEnv(tokenVariable)
	source := "$" + tokenVariable
	switch {
	case f.issuer != "":
		return serve.NewOIDC(ctx, f.issuer, f.audience)
	case f.tokenFile != "":
		data, err := os.ReadFile(f.tokenFile)
		if err != nil {
			return nil, fmt.Errorf("cannot read the tokens: %w; check --token-file", err)
		}
		text, source = string(data), f.tokenFile
	case !isSet:
		return nil, nil
	}
	tokens, err := serve.ParseTokens(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return tokens, nil
}
