package signin

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
)

func TestReplicasShareOneSignIn(t *testing.T) {
	database, server, key := testkit.Database(t), newAuthServer(t), keys.New()
	replica := func(keyText string) Vault {
		t.Setenv(keys.Variable, keyText)
		vault := NewVault(storetest.At(t, database))
		_ = vault.checkCanSave() // reads the keys while the variable has them
		return vault
	}
	login := newLogin(t, server.URL+mcpPath+"all")
	if _, _, err := replica("").Login(t.Context(), login); !errors.Is(err, keys.ErrNone) {
		t.Errorf("with no key, got %v", err)
	}
	replicas := []Vault{replica(key), replica(key)}
	_, _, err := replicas[0].Login(t.Context(), login)
	must(t, err)

	const rounds = 3
	for range rounds {
		server.with(func() { server.access = "expired" })
		var calls errgroup.Group
		for i := range 16 {
			calls.Go(func() error { return fetch(replicas[i%2], server.URL) })
		}
		must(t, calls.Wait())
	}

	newKey := keys.New()
	if _, err := replica(newKey).For("netsuite", server.URL); !errors.As(err, new(*keys.MissingError)) {
		t.Errorf("with another key, got %v", err)
	}
	both, err := keys.Parse(newKey + "," + key)
	must(t, err)
	must(t, Reencrypt(t.Context(), storetest.At(t, database), both, false, &keys.Count{}))
	must(t, fetch(replica(newKey), server.URL))

	server.with(func() { server.access, server.dropsAnswer = "expired", true })
	for range 2 {
		if err := fetch(replica(newKey), server.URL); !errors.As(err, new(*ExpiredError)) {
			t.Errorf("after a lost answer, got %v", err)
		}
	}
	server.with(func() {
		if server.refreshes != rounds+1 || server.replays != 0 {
			t.Errorf("%d refreshes and %d replays, want %d and none", server.refreshes, server.replays, rounds+1)
		}
	})
	must(t, replica("").Logout(t.Context(), "netsuite"))
	if err := fetch(replicas[1], server.URL); !errors.Is(err, ErrNotSignedIn) {
		t.Errorf("after a logout, got %v", err)
	}
}

func TestAFoldersSignInIsNotUsedWithADatabase(t *testing.T) {
	t.Setenv("NSX_KEYRING", "off")
	shared, server := storetest.At(t, testkit.Database(t)), newAuthServer(t)
	_, _, err := NewVault(store.New(shared.Path())).Login(t.Context(), newLogin(t, server.URL+mcpPath+"all"))
	must(t, err)
	if err := fetch(NewVault(shared), server.URL); !strings.Contains(fmt.Sprint(err), "on this machine only") {
		t.Errorf("got %v", err)
	}
}
