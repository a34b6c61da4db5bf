// Package people signs each person in to NetSuite under their own role, and
// keeps their tokens and their browsers' sessions where every replica finds them.
//
// A person has one live sign-in for each role, which their clients and browsers
// share. Signing in again gives it new tokens. One that has ended never comes
// back: the next gets another id, so nothing issued under the old one works.
package people

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"nsx/internal/config"
	"nsx/internal/signin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/team/web"
)

// Person is a human under one of their roles.
type Person struct {
	// ID names the human, as ACCOUNT:ENTITY. It is the same under every role.
	ID      string `json:"id"`
	Account string `json:"account"`
	Entity  string `json:"entity"`
	Role    string `json:"role"`
	// Name and RoleName are empty unless the connector tells them. They are for display only.
	Name     string `json:"name,omitzero"`
	RoleName string `json:"role_name,omitzero"`
	// ReadOnly is set if the connector offered the role no tool that writes.
	ReadOnly bool `json:"read_only,omitzero"`
}

// String says who this is, for a person to read.
func (p Person) String() string {
	who := p.ID
	if p.Name != "" {
		who = fmt.Sprintf("%s (%s)", p.Name, p.ID)
	}
	return who + " as " + RoleLabel(p.Role, p.RoleName)
}

// RoleLabel names a role for a person to read, by its id if its name is not known.
func RoleLabel(id, name string) string { return cmp.Or(name, "role "+id) }

// Is reports whether an admin's word names this human.
func (p Person) Is(word string) bool { return config.NamesPerson(word, p.ID) }

// SignIn is a person's access to NetSuite, without its tokens.
type SignIn struct {
	ID     string `json:"id"`
	Person Person `json:"person"`
	// Connector is the name of the gateway that it was made at.
	Connector string `json:"connector"`
	// SignedInAt is the person's last visit to NetSuite's page, and RenewedAt the last change of tokens.
	SignedInAt time.Time `json:"signed_in_at"`
	RenewedAt  time.Time `json:"renewed_at"`
	EndedAt    time.Time `json:"ended_at,omitzero"`
	// Ended says why it is over, once it is.
	Ended string `json:"ended,omitzero"`
}

// Options set a gateway's sign-ins up.
type Options struct {
	Store *store.Store
	Keys  keys.Ring
	// Connector is the gateway's name for NetSuite, and ConnectorURL the address of its AI Connector or of a stand-in.
	Connector    string
	ConnectorURL string
	// PublicURL is where browsers reach the gateway. Only its scheme and host count.
	PublicURL string
	// ClientID names the integration record, and is asked of NetSuite if it is empty.
	// ClientSecret is empty for a public record.
	ClientID     string
	ClientSecret string
	// TakeSlot, unless nil, counts a sign-in's one call among the account's calls in flight.
	TakeSlot func(ctx context.Context) (release func(), err error)
	// OnlyRead, unless nil, reports whether all the tools of a role are known to change nothing.
	OnlyRead func(ctx context.Context, tools []string) bool
	// ShowError answers a browser whose sign-in failed. The error's text is fit to show. The default is plain text.
	ShowError func(w http.ResponseWriter, r *http.Request, status int, err error)
	Log       *slog.Logger
}

// People is the sign-ins of one gateway. It is safe for concurrent use.
type People struct {
	Registry
	options  Options
	netSuite signin.NetSuite
	cookies  web.Cookies

	foundClientID, foundAccount atomic.Pointer[string]
	sweptAt                     atomic.Int64
	// lookedUp has the row that [People.Lookup] last read of each sign-in, by id.
	lookedUp sync.Map
}

// New checks the options, and that the keys open what is stored.
func New(ctx context.Context, options Options) (*People, error) {
	if options.Keys.IsEmpty() {
		return nil, keys.ErrNone
	}
	netSuite, err := signin.NetSuiteAt(options.ConnectorURL)
	if err != nil {
		return nil, err
	}
	public, err := url.Parse(options.PublicURL)
	if err != nil || public.Host == "" {
		return nil, fmt.Errorf("%q is not an address that a browser can open; give one like https://nsx.example.com", options.PublicURL)
	}
	if options.ClientSecret != "" && options.ClientID == "" {
		return nil, errors.New("NetSuite tells the client id of a public record only; give that of the confidential one with --client-id")
	}
	netSuite.ClientID, netSuite.ClientSecret = options.ClientID, options.ClientSecret
	netSuite.RedirectURL = public.Scheme + "://" + public.Host + CallbackPath
	if options.ShowError == nil {
		options.ShowError = func(w http.ResponseWriter, _ *http.Request, status int, err error) {
			http.Error(w, err.Error(), status)
		}
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))

	p := &People{Registry: NewRegistry(options.Store), options: options, netSuite: netSuite, cookies: web.CookiesOf(public)}
	if err := p.checkKeys(ctx, options.Keys); err != nil {
		return nil, err
	}
	return p, nil
}

// RedirectURL returns the redirect URI that the integration record must have.
func (p *People) RedirectURL() string { return p.netSuite.RedirectURL }

// SignInOrigin returns the origin that [People.Start] sends a browser to.
// A page whose form leads there needs it in its policy's form-action.
func (p *People) SignInOrigin() string { return p.netSuite.PageOrigin() }

// record returns NetSuite's sign-in with the integration record's client id.
func (p *People) record(ctx context.Context) (signin.NetSuite, error) {
	record := p.netSuite
	if record.ClientID != "" {
		return record, nil
	}
	if p.foundClientID.Load() == nil {
		id, err := record.FindClientID(ctx)
		if err != nil {
			return record, err
		}
		p.foundClientID.Store(&id)
	}
	record.ClientID = *p.foundClientID.Load()
	return record, nil
}
