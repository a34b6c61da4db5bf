// Package signin signs a person in to an MCP server with OAuth, keeps the
// tokens, and puts them on the gateway's requests.
package signin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
	"github.com/zalando/go-keyring"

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
	return who + ", with tokens in " + where
}

// record is a sign-in's file.
type record struct {
	SignIn  SignIn `json:"sign_in"`
	Secrets Tokens `json:"secrets,omitzero"`
}

// Vault holds the sign-ins of a data folder.
type Vault struct {
	dir        string
	useKeyring bool
}

// NewVault returns the vault of a store. NSX_KEYRING=off keeps tokens in files,
// for a server whose keyring nobody unlocks.
func NewVault(s *store.Store) Vault {
	return Vault{dir: s.Path("signin"), useKeyring: os.Getenv("NSX_KEYRING") != "off"}
}

// ErrNotSignedIn means that a connector has no sign-in.
var ErrNotSignedIn = errors.New("not signed in")

const keyringService = "nsx"

// path also names the keyring's entry, so two data folders never share tokens.
func (v Vault) path(name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(v.dir, fmt.Sprintf("%x.json", sum[:8]))
}

// changedAt returns when a sign-in was last saved, or the zero time if there is none.
func (v Vault) changedAt(name string) time.Time {
	info, err := os.Stat(v.path(name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// List returns every sign-in.
func (v Vault) List() ([]SignIn, error) {
	entries, err := os.ReadDir(v.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var all []SignIn
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		found, err := readRecord(filepath.Join(v.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, found.SignIn)
	}
	return all, err
}

func readRecord(path string) (found record, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return found, ErrNotSignedIn
	}
	// The decoder's own error could quote a token.
	if err == nil && json.Unmarshal(data, &found) != nil {
		err = fmt.Errorf("%s is damaged; delete it and run `nsx login` again", path)
	}
	return found, err
}

func (v Vault) load(name string) (record, error) {
	found, err := readRecord(v.path(name))
	if err != nil || !found.SignIn.InKeyring {
		return found, err
	}
	text, err := keyring.Get(keyringService, v.path(name))
	if err != nil {
		return found, fmt.Errorf("cannot read the tokens from the system keyring: %w; unlock it, or run `nsx login` again", err)
	}
	if json.Unmarshal([]byte(text), &found.Secrets) != nil {
		return found, errors.New("the tokens in the system keyring are damaged; run `nsx login` again")
	}
	return found, nil
}

func (v Vault) save(saved record) error {
	path := v.path(saved.SignIn.Name)
	hidden, err := json.Marshal(saved.Secrets)
	if err != nil {
		return err
	}
	saved.SignIn.InKeyring = v.useKeyring && keyring.Set(keyringService, path, string(hidden)) == nil
	if saved.SignIn.InKeyring {
		saved.Secrets = Tokens{}
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return store.WriteFile(path, data)
}

// Logout forgets a sign-in and its tokens.
func (v Vault) Logout(ctx context.Context, name string) error {
	return v.locked(ctx, name, func() error {
		found, err := readRecord(v.path(name))
		if errors.Is(err, ErrNotSignedIn) {
			return err
		}
		if v.useKeyring || found.SignIn.InKeyring {
			// An older token may be there even if the latest did not fit.
			err := keyring.Delete(keyringService, v.path(name))
			if found.SignIn.InKeyring && err != nil && !errors.Is(err, keyring.ErrNotFound) {
				return fmt.Errorf("cannot delete the tokens from the system keyring: %w; unlock it and try again", err)
			}
		}
		return os.Remove(v.path(name))
	})
}

// locked runs work while no other process touches the sign-in.
func (v Vault) locked(ctx context.Context, name string, work func() error) error {
	if err := os.MkdirAll(v.dir, store.DirMode); err != nil {
		return err
	}
	const poll = 10 * time.Millisecond
	lock := flock.New(v.path(name) + ".lock")
	if _, err := lock.TryLockContext(ctx, poll); err != nil {
		return fmt.Errorf("waiting for another nsx to renew the sign-in: %w", err)
	}
	return errors.Join(work(), lock.Unlock())
}
