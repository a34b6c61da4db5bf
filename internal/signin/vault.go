// Package signin signs a person in to an MCP server with OAuth, keeps the
// tokens, and puts them on the gateway's requests.
package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"nsx/internal/signin/keys"
	"nsx/internal/store"
)

// SignIn is what is known of one connector's sign-in, without its secrets.
type SignIn struct {
	Name     string    `json:"name"`
	URL      string    `json:"url"`
	Account  string    `json:"account,omitzero"`
	Role     string    `json:"role,omitzero"`
	Since    time.Time `json:"since"`
	NetSuite bool      `json:"netsuite,omitzero"`
	// InKeyring is false if the tokens are in the sign-in's own file.
	InKeyring bool `json:"in_keyring"`
	// InDatabase is set for a sign-in that a team's replicas share.
	InDatabase bool `json:"in_database,omitzero"`
	// Ended says why a new sign-in is due, once one is.
	Ended string `json:"ended,omitzero"`

	ClientID string `json:"client_id"`
	Port     int    `json:"port"`
	TokenURL string `json:"token_url"`
	// SecretInBody is set for a server that does not take HTTP Basic.
	SecretInBody bool `json:"secret_in_body,omitzero"`
}

// Describe says who is signed in, and where the tokens are.
func (s SignIn) Describe() string {
	who, where := fmt.Sprintf("%q", s.Name), "a private file"
	if s.NetSuite {
		who += fmt.Sprintf(", account %.40q, role %.40q", s.Account, s.Role)
	}
	if s.InKeyring {
		where = "the system keyring"
	}
	if s.InDatabase {
		where = "the database, encrypted"
	}
	return who + ", with tokens in " + where
}

// record is a sign-in with its tokens, as its file has it.
type record struct {
	SignIn  SignIn `json:"sign_in"`
	Secrets Tokens `json:"secrets,omitzero"`
}

// Vault holds the sign-ins that `nsx login` makes.
type Vault struct{ storage }

// storage is a data folder or a team's database.
type storage interface {
	// List returns every sign-in.
	List() ([]SignIn, error)
	// Logout forgets a sign-in and its tokens.
	Logout(ctx context.Context, name string) error

	// describe leaves the tokens unread. load returns the sign-in even if they cannot be read.
	describe(name string) (SignIn, error)
	load(name string) (record, error)
	checkCanSave() error
	replace(ctx context.Context, granted record) error
	source(signIn SignIn) Source
}

// NewVault returns the vault of a store. In a team's database it uses the keys that the environment gives.
func NewVault(s *store.Store) Vault { return NewVaultWithKeys(s, "") }

// NewVaultWithKeys is [NewVault] with a file for [keys.Load], which is read once a token is needed.
func NewVaultWithKeys(s *store.Store, keyFile string) Vault {
	if s.Shared() {
		return Vault{database{store: s, keys: sync.OnceValues(func() (keys.Ring, error) { return keys.Load(keyFile) })}}
	}
	return Vault{folderOf(s)}
}

// folderOf keeps tokens in files under NSX_KEYRING=off, for a server whose keyring nobody unlocks.
func folderOf(s *store.Store) folder {
	return folder{dir: s.Path("signin"), useKeyring: os.Getenv("NSX_KEYRING") != "off"}
}

// ErrNotSignedIn means that a connector has no sign-in.
var ErrNotSignedIn = errors.New("not signed in")

// ExpiredError means that only a new sign-in helps.
type ExpiredError struct {
	Name, Why  string
	InDatabase bool
}

func (e *ExpiredError) Error() string {
	text := fmt.Sprintf("the sign-in has expired (%s); run `nsx login --name %q` at a terminal", e.Why, e.Name)
	if e.InDatabase {
		text += ", with the gateway's database and keys"
	}
	return text
}

func (s SignIn) expired(why string) error {
	return &ExpiredError{Name: s.Name, Why: why, InDatabase: s.InDatabase}
}

// For returns the sign-in to use with a server: the one made under this name,
// else the only one for this URL. It fails with [ErrNotSignedIn] if there is none.
func (v Vault) For(name, serverURL string) (SignIn, error) {
	all, err := v.List()
	if err != nil {
		return SignIn{}, err
	}
	var forURL []SignIn
	for _, candidate := range all {
		switch {
		case candidate.Name == name && !sameOrigin(candidate.URL, serverURL):
			return SignIn{}, fmt.Errorf("%q is signed in to %s, not to this server; run `nsx login --name %q --url %s`", name, candidate.URL, name, serverURL)
		case candidate.Name == name:
			return candidate, v.checkCanOpen(candidate)
		case candidate.URL == serverURL:
			forURL = append(forURL, candidate)
		}
	}
	if len(forURL) == 1 {
		return forURL[0], v.checkCanOpen(forURL[0])
	}
	// Two replicas with copies of one folder would send the same refresh token.
	if shared, ok := v.storage.(database); ok {
		if local, err := (Vault{folderOf(shared.store)}).For(name, serverURL); err == nil {
			return SignIn{}, fmt.Errorf("%q is signed in on this machine only, which replicas cannot share; "+
				"run `nsx login --name %[1]q --url %s` with the same --database", local.Name, serverURL)
		}
	}
	return SignIn{}, ErrNotSignedIn
}

// checkCanOpen has a gateway with the wrong keys fail as it starts. A keyring may yet be unlocked.
func (v Vault) checkCanOpen(signIn SignIn) error {
	if !signIn.InDatabase {
		return nil
	}
	_, err := v.load(signIn.Name)
	return err
}

// Transport returns base with the sign-in's token added to requests for its
// server. A request fails with an [ExpiredError] once a new sign-in is due.
func (v Vault) Transport(signIn SignIn, base http.RoundTripper) http.RoundTripper {
	return NewTransport(v.source(signIn), base)
}

// usableAs says why a record, or the error of loading it, does not serve a sign-in that was chosen earlier.
func (r record) usableAs(chosen SignIn, loadErr error) error {
	switch {
	case errors.Is(loadErr, ErrNotSignedIn):
		return chosen.expired("signed out")
	case loadErr != nil:
		return loadErr
	case !sameOrigin(r.SignIn.URL, chosen.URL) || r.SignIn.Role != chosen.Role:
		return fmt.Errorf("%q has since been signed in to another server or role; restart the gateway", chosen.Name)
	case r.SignIn.Ended != "":
		return chosen.expired(r.SignIn.Ended)
	}
	return nil
}

func (r record) client() Client {
	return Client{ID: r.SignIn.ClientID, Secret: r.Secrets.ClientSecret, TokenURL: r.SignIn.TokenURL, SecretInBody: r.SignIn.SecretInBody, NetSuite: r.SignIn.NetSuite}
}
