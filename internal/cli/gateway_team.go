package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"nsx/internal/config"
	"nsx/internal/gateway"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	"nsx/internal/op"
	"nsx/internal/signin"
	"nsx/internal/signin/keys"
	"nsx/internal/team"
	"nsx/internal/team/oauth"
)

const clientSecretVariable = "NSX_CLIENT_SECRET"

const teamHelp = `With --public-url it serves a team. People give their client PUBLIC-URL/mcp,
consent in the browser, and sign in to NetSuite under their own role. That takes:
  - one integration record, whose redirect URI is PUBLIC-URL/oauth/callback. Name
    it with --client-id, and put a confidential one's secret in $` + clientSecretVariable + `
  - a key from "nsx keys new", which encrypts NetSuite's tokens
  - for several replicas, --database, and the same flags and keys on each
Callers with a token from --token-file or --oidc-issuer are served beside them,
under the gateway's own sign-in, and have no pages.`

// teamFlags let each person sign in to NetSuite as themselves.
type teamFlags struct {
	options            team.Options
	publicURL, keyFile string
	// dependent are the flags that mean nothing without --public-url.
	dependent *pflag.FlagSet
}

func (f *teamFlags) declare(all *pflag.FlagSet) {
	all.StringVar(&f.publicURL, "public-url", "", "have people sign in as themselves at this `URL`, such as https://nsx.example.com")
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar(&f.options.ClientID, "client-id", "", "the integration record's client id (default: NetSuite finds a public record by its redirect URI)")
	flags.StringSliceVar(&f.options.Admins, "admin", nil, "a person who may see the audit report: `[ACCOUNT:]ID`, with the internal id of their employee record")
	flags.BoolVar(&f.options.NoClientDocuments, "no-client-documents", false, "have every client register, and fetch no client's document; for a gateway with no direct way to the internet")
	all.AddFlagSet(flags)
	f.dependent = flags
}

func (f *teamFlags) check(flags *pflag.FlagSet, connectorURL string) (err error) {
	if !flags.Changed("public-url") {
		if stray := givenAmong(flags, f.dependent); stray != "" {
			return op.Usagef("--%s needs --public-url", stray)
		}
		return nil
	}
	if f.options.PublicURL, err = oauth.ParsePublicURL(f.publicURL); err != nil {
		return op.Usagef("--public-url %q cannot be used: %v", f.publicURL, err)
	}
	if connectorURL == "" {
		return op.Usagef("--public-url needs --url, the address of NetSuite's AI Connector; to try it, use the one that `nsx demo serve --sign-in` prints")
	}
	if _, err := signin.NetSuiteAt(connectorURL); err != nil {
		return op.Usagef("--public-url signs people in to NetSuite, but --url %v", err)
	}
	if err := config.CheckPersonIDs(f.options.Admins); err != nil {
		return op.Usagef("--admin %v", err)
	}
	f.options.ClientSecret = strings.TrimSpace(os.Getenv(clientSecretVariable))
	if f.options.ClientSecret != "" && f.options.ClientID == "" {
		return op.Usagef("$%s needs --client-id, since NetSuite tells the id of a public record only", clientSecretVariable)
	}
	return nil
}

func (f *teamFlags) pagesURL() string {
	if f.options.PublicURL == nil {
		return ""
	}
	return f.options.PublicURL.String()
}

// extend does nothing without --public-url.
func (f *teamFlags) extend(ctx context.Context, e *env, relay gateway.Options, server *serve.Options) (err error) {
	if f.options.PublicURL == nil {
		return nil
	}
	options := f.options
	options.Store, options.Operations, options.AuditWords = e.store, operations(), Apps().AuditWords()
	// The gateway's own sign-in, be it a header or a transport, must never stand in for a person's.
	shared := relay.Server.(upstream.Endpoint)
	if shared.Header.Get("Authorization") != "" && server.Auth == nil {
		return op.Usagef("with --public-url each person has a token of their own; leave the Authorization --header out")
	}
	options.Connector = upstream.Endpoint{URL: shared.URL, Header: shared.Header.Clone(), Transport: upstream.NewTransport()}
	options.Connector.Header.Del("Authorization")
	options.Keys, err = keys.Load(f.keyFile)
	if errors.Is(err, keys.ErrNone) {
		return op.Usage(err)
	}
	if err != nil {
		return err
	}
	slog.SetDefault(relay.Log) // the OAuth library logs nowhere else
	return team.Extend(ctx, relay, server, options)
}
