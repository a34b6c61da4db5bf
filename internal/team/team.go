// Package team puts together a gateway where each person signs in as themselves:
// their sign-ins to NetSuite, the tokens of their clients, and their pages.
package team

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"unicode"
	"unicode/utf8"

	"nsx/internal/audit/report"
	"nsx/internal/gateway"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/team/oauth"
	"nsx/internal/team/pages"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
)

// Options say what a team's gateway has beyond any other.
type Options struct {
	// PublicURL comes from [oauth.ParsePublicURL].
	PublicURL *url.URL
	Store     *store.Store
	Keys      keys.Ring
	// Connector is NetSuite, with nobody's token.
	Connector upstream.Endpoint
	// ClientID and ClientSecret are those of the integration record. Both may be empty for a public one.
	ClientID, ClientSecret string
	// NoClientDocuments keeps the gateway from fetching what clients publish about themselves.
	NoClientDocuments bool
	// Admins may see the audit report. Each is a word for [people.Person.Is].
	Admins []string
	// Operations and AuditWords are the apps', for the upload page and that report.
	Operations op.Set
	AuditWords []report.Words
}

// Extend makes the options of a gateway's HTTP server those of a team's.
// Callers whom the server knew before are still served, under the gateway's own sign-in.
func Extend(ctx context.Context, relay gateway.Options, server *serve.Options, options Options) error {
	site := web.New(options.PublicURL, relay.Log)
	var tokens *oauth.Server
	signIns, err := people.New(ctx, people.Options{
		Store: options.Store, Keys: options.Keys, Connector: relay.Name, ConnectorURL: options.Connector.URL,
		PublicURL: options.PublicURL.String(), ClientID: options.ClientID, ClientSecret: options.ClientSecret, Log: relay.Log,
		TakeSlot: func(ctx context.Context) (func(), error) {
			return relay.TakeSlot(ctx, guard.Call{Connector: relay.Name})
		},
		OnlyRead: func(ctx context.Context, tools []string) bool {
			call := relay.Guard.Begin(guard.Call{Connector: relay.Name})
			return !slices.ContainsFunc(tools, func(tool string) bool {
				call.Tool = tool
				return !relay.Guard.OnlyReads(ctx, call)
			})
		},
		ShowError: func(w http.ResponseWriter, r *http.Request, status int, err error) {
			if declined, ok := errors.AsType[*people.DeclinedError](err); !ok || !tokens.Declined(w, r, declined) {
				site.Error(w, r, status, "You are not signed in", sentence(err))
			}
		},
	})
	if err != nil {
		return err
	}
	tokens = oauth.New(oauth.Options{
		PublicURL: options.PublicURL, Store: options.Store, People: signIns, Site: site,
		Connector: options.Connector, Others: server.Auth, NoDocuments: options.NoClientDocuments, Log: relay.Log,
	})

	routes := http.NewServeMux()
	tokens.Mount(routes)
	routes.HandleFunc(people.CallbackPath, signIns.Callback)
	routes.Handle("/", pages.New(ctx, pages.Options{
		Site: site, Sessions: signIns, Guard: relay.Guard, Operations: options.Operations, Connector: relay.Name,
		ConnectURL: tokens.Resource(), Admins: options.Admins, AuditWords: options.AuditWords, Log: relay.Log,
	}))
	// Other gateways take MCP at / too. Here that is a page, and a client must name the very resource that its token is for.
	routes.HandleFunc("POST /{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This is the gateway's home page. Give your client "+tokens.Resource(), http.StatusNotFound)
	})

	relay.Log.Info("people connect their clients to this URL; NetSuite's integration record must have this redirect URI",
		"connect_url", tokens.Resource(), "redirect_uri", signIns.RedirectURL())
	if server.Auth != nil {
		relay.Log.Warn("callers with a fixed token or a JWT are served too, under the gateway's own sign-in and not a role of their own")
	}
	server.Auth, server.Routes, server.PublicURL = tokens, routes, options.PublicURL
	return nil
}

func sentence(err error) string {
	first, size := utf8.DecodeRuneInString(err.Error())
	return string(unicode.ToUpper(first)) + err.Error()[size:] + "."
}
