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

// folder keeps each sign-in in a file, with its tokens in the system keyring if there is one.
type folder struct {
	dir        string
	useKeyring bool
}

const keyringService = "nsx"

// path also names the keyring's entry, so two data folders never share tokens.
func (f folder) path(name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(f.dir, fmt.Sprintf("%x.json", sum[:8]))
}

// changedAt returns when a sign-in was last saved, or the zero time if there is none.
func (f folder) changedAt(name string) time.Time {
	info, err := os.Stat(f.path(name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// List returns every sign-in.
func (f folder) List() ([]SignIn, error) {
	entries, err := os.ReadDir(f.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var all []SignIn
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		found, err := readRecord(filepath.Join(f.dir, entry.Name()))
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

func (f folder) load(name string) (record, error) {
	found, err := readRecord(f.path(name))
	if err != nil || !found.SignIn.InKeyring {
		return found, err
	}
	text, err := keyring.Get(keyringService, f.path(name))
	if err != nil {
		return found, fmt.Errorf("cannot read the tokens from the system keyring: %w; unlock it, or run `nsx login` again", err)
	}
	if json.Unmarshal([]byte(text), &found.Secrets) != nil {
		return found, errors.New("the tokens in the system keyring are damaged; run `nsx login` again")
	}
	return found, nil
}

func (f folder) save(saved record) error {
	path := f.path(saved.SignIn.Name)
	hidden, err := json.Marshal(saved.Secrets)
	if err != nil {
		return err
	}
	saved.SignIn.InKeyring = f.useKeyring && keyring.Set(keyringService, path, string(hidden)) == nil
	if saved.SignIn.InKeyring {
		saved.Secrets = Tokens{}
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return store.WriteFile(path, data)
}

func (f folder) checkCanSave() error { return nil }

func (f folder) replace(ctx context.Context, granted record) error {
	return f.locked(ctx, granted.SignIn.Name, func() error { return f.save(granted) })
}

func (f folder) describe(name string) (SignIn, error) {
	found, err := readRecord(f.path(name))
	return found.SignIn, err
}

// Logout forgets a sign-in and its tokens.
func (f folder) Logout(ctx context.Context, name string) error {
	return f.locked(ctx, name, func() error {
		found, err := readRecord(f.path(name))
		if errors.Is(err, ErrNotSignedIn) {
			return err
		}
		if f.useKeyring || found.SignIn.InKeyring {
			// An older token may be there even if the latest did not fit.
			err := keyring.Delete(keyringService, f.path(name))
			if found.SignIn.InKeyring && err != nil && !errors.Is(err, keyring.ErrNotFound) {
				return fmt.Errorf("cannot delete the tokens from the system keyring: %w; unlock it and try again", err)
			}
		}
		return os.Remove(f.path(name))
	})
}

// locked runs work while no other process touches the sign-in.
func (f folder) locked(ctx context.Context, name string, work func() error) error {
	if err := os.MkdirAll(f.dir, store.DirMode); err != nil {
		return err
	}
	const poll = 10 * time.Millisecond
	lock := flock.New(f.path(name) + ".lock")
	if _, err := lock.TryLockContext(ctx, poll); err != nil {
		return fmt.Errorf("waiting for another nsx to renew the sign-in: %w", err)
	}
	return errors.Join(work(), lock.Unlock())
}
