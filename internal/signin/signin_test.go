package signin

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"
	"golang.org/x/sync/errgroup"
)

// With this variable set, the test binary is one more gateway process on that vault.
const workerVariable = "NSX_TEST_VAULT"

func TestMain(m *testing.M) {
	keyring.MockInit()
	dir := os.Getenv(workerVariable)
	if dir == "" {
		m.Run()
		return
	}
	io.Copy(io.Discard, os.Stdin) //nolint:errcheck // its end is the signal to start
	if err := fetch(Vault{folder{dir: dir}}, os.Args[1]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func fetch(vault Vault, server string) error {
	signIn, err := vault.For("netsuite", server)
	if err != nil {
		return err
	}
	client := http.Client{Transport: vault.Transport(signIn, http.DefaultTransport)}
	response, err := client.Post(server+"/data", "text/plain", strings.NewReader("a call"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}

func newLogin(t *testing.T, serverURL string) Login {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	browser := func(address string) {
		response, err := http.Get(address)
		must(t, err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			t.Fatalf("the sign-in page answered %s", response.Status)
		}
	}
	return Login{Name: "netsuite", URL: serverURL, Port: listener.Addr().(*net.TCPAddr).Port, Person: Person{Visit: browser}}
}

func signedIn(t *testing.T) (Vault, *authServer) {
	t.Helper()
	vault, server := Vault{folder{dir: t.TempDir()}}, newAuthServer(t)
	_, _, err := vault.Login(t.Context(), newLogin(t, server.URL+mcpPath+"all"))
	must(t, err)
	return vault, server
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLoginKeepsTokensInTheKeyringUntilLogout(t *testing.T) {
	for name, path := range map[string]string{"NetSuite": mcpPath + "all", "discovery": "/mcp"} {
		t.Run(name, func(t *testing.T) {
			vault, server := Vault{folder{dir: t.TempDir(), useKeyring: true}}, newAuthServer(t)
			signIn, tools, err := vault.Login(t.Context(), newLogin(t, server.URL+path))
			must(t, err)
			if len(tools) != 1 || !signIn.InKeyring || signIn.ClientID != "found-by-name" || (signIn.Role == "1042") != (name == "NetSuite") {
				t.Errorf("got %+v with tools %q", signIn, tools)
			}
			server.with(func() { server.access = "revoked" })
			must(t, fetch(vault, server.URL))
			file, err := os.ReadFile(vault.storage.(folder).path("netsuite"))
			must(t, err)
			if strings.Contains(string(file), "secret-") {
				t.Errorf("a token is in the file: %s", file)
			}

			must(t, vault.Logout(t.Context(), "netsuite"))
			if _, err := keyring.Get(keyringService, vault.storage.(folder).path("netsuite")); !errors.Is(err, keyring.ErrNotFound) {
				t.Errorf("after logout the keyring says %v", err)
			}
			if err := fetch(vault, server.URL); !errors.Is(err, ErrNotSignedIn) {
				t.Errorf("after logout a call gives %v", err)
			}
		})
	}
}

func TestLoginTakesAPastedAddressWithItsOwnStateOnly(t *testing.T) {
	vault, server := Vault{folder{dir: t.TempDir()}}, newAuthServer(t)
	login := newLogin(t, server.URL+mcpPath+"all")
	paste, keyboard := io.Pipe()
	defer keyboard.Close()
	corrections := 0
	login.Person = Person{Paste: paste, Correct: func() { corrections++ }, Visit: func(address string) {
		elsewhere := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		response, err := elsewhere.Get(address)
		must(t, err)
		defer response.Body.Close()
		fmt.Fprintf(keyboard, "http://localhost/callback?code=forged&state=other\n\n '%s' \r\n", response.Header.Get("Location"))
	}}
	if _, _, err := vault.Login(t.Context(), login); err != nil || corrections != 1 {
		t.Errorf("got %v after %d corrections", err, corrections)
	}
}

func TestARefusedRoleIsNotSaved(t *testing.T) {
	vault, server := Vault{folder{dir: t.TempDir()}}, newAuthServer(t)
	server.with(func() { server.refusesRole = true })
	_, _, err := vault.Login(t.Context(), newLogin(t, server.URL+mcpPath+"all"))
	if saved, _ := vault.List(); err == nil || !strings.Contains(err.Error(), "role") || len(saved) > 0 {
		t.Errorf("got %v, and saved %v", err, saved)
	}
}

func TestEightProcessesRefreshingAtOnceKeepTheSignIn(t *testing.T) {
	vault, server := signedIn(t)
	const rounds = 3
	for range rounds {
		server.with(func() { server.access = "expired" })
		start, release, err := os.Pipe()
		must(t, err)
		var workers errgroup.Group
		for range 8 {
			var output strings.Builder
			worker := exec.Command(os.Args[0], server.URL)
			worker.Env, worker.Stdin, worker.Stdout = []string{workerVariable + "=" + vault.storage.(folder).dir, "GORACE=atexit_sleep_ms=0"}, start, &output
			must(t, worker.Start())
			workers.Go(func() error {
				if err := worker.Wait(); err != nil {
					return fmt.Errorf("%w: %s", err, &output)
				}
				return nil
			})
		}
		must(t, errors.Join(release.Close(), workers.Wait(), start.Close()))
	}
	server.with(func() {
		if server.refreshes != rounds || server.replays != 0 {
			t.Errorf("%d refreshes and %d replays, want %d and none", server.refreshes, server.replays, rounds)
		}
	})
}

func TestARefreshTokenIsNeverSentTwice(t *testing.T) {
	for name, fault := range map[string]func(*authServer){
		"lost answer": func(s *authServer) { s.dropsAnswer = true },
		"refusal":     func(s *authServer) { s.refresh = "withdrawn" },
	} {
		t.Run(name, func(t *testing.T) {
			vault, server := signedIn(t)
			server.with(func() { server.access = "expired"; fault(server) })
			for range 2 {
				err := fetch(vault, server.URL)
				if _, expired := errors.AsType[*ExpiredError](err); !expired || strings.Contains(err.Error(), "secret-") {
					t.Errorf("got %v, want an expired sign-in that shows no token", err)
				}
			}
			server.with(func() {
				if server.refreshes != 1 {
					t.Errorf("%d refreshes, want 1", server.refreshes)
				}
			})
		})
	}
}

func TestAnUnreachableServerCostsNoToken(t *testing.T) {
	vault, server := signedIn(t)
	before, err := vault.load("netsuite")
	must(t, err)
	server.Close()
	if _, err := vault.storage.(folder).current(t.Context(), before.SignIn, before.Secrets.Access); err == nil {
		t.Fatal("renewed a sign-in with no server")
	}
	if after, _ := vault.load("netsuite"); after.Secrets.Refresh != before.Secrets.Refresh || after.SignIn.Ended != "" {
		t.Errorf("the sign-in ended: %q", after.SignIn.Ended)
	}
}

func TestATokenGoesToItsOwnServerOnly(t *testing.T) {
	vault, server := signedIn(t)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if token := r.Header.Get("Authorization"); token != "" {
			t.Errorf("another server got %q", token)
		}
	}))
	defer other.Close()
	if _, err := vault.For("netsuite", other.URL); err == nil {
		t.Error("the sign-in was offered for another server")
	}
	signIn, err := vault.For("netsuite", server.URL)
	must(t, err)
	response, err := (&http.Client{Transport: vault.Transport(signIn, http.DefaultTransport)}).Get(other.URL)
	must(t, err)
	response.Body.Close()
}

func TestARunningGatewayFollowsALogoutButNotToAnotherServer(t *testing.T) {
	vault, server := signedIn(t)
	signIn, err := vault.For("netsuite", server.URL)
	must(t, err)
	running := http.Client{Transport: vault.Transport(signIn, http.DefaultTransport)}
	wantOfCall := func(want string) {
		t.Helper()
		response, err := running.Get(server.URL + "/data")
		if err == nil {
			err = errors.Join(errors.New(response.Status), response.Body.Close())
		}
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantOfCall("200 OK")

	elsewhere := newLogin(t, newAuthServer(t).URL+mcpPath+"all")
	if _, _, err := vault.Login(t.Context(), elsewhere); !strings.Contains(fmt.Sprint(err), "another with --name") {
		t.Errorf("a second account under one name: %v", err)
	}
	must(t, vault.Logout(t.Context(), "netsuite"))
	wantOfCall("signed out")
	_, _, err = vault.Login(t.Context(), elsewhere)
	must(t, err)
	wantOfCall("another server or role")
}

func TestTheSignInPagesOwnAddressIsNoAnswer(t *testing.T) {
	if (inbox{state: "s"}).offer(url.Values{"state": {"s"}, "response_type": {"code"}}) {
		t.Error("an address with neither a code nor an error was taken")
	}
}

func TestAShortLivedTokenIsUsedBeforeItIsRenewed(t *testing.T) {
	for lifetime, want := range map[time.Duration]bool{30 * time.Second: true, -time.Second: false} {
		if got := (Tokens{}).with(&oauth2.Token{Expiry: time.Now().Add(lifetime)}).IsFresh(); got != want {
			t.Errorf("a token with %v to live is fresh: %v", lifetime, got)
		}
	}
}

func TestNetSuiteURL(t *testing.T) {
	if got, _ := NetSuiteURL("123_SB1"); got != "https://123-sb1.suitetalk.api.netsuite.com/services/mcp/v1/all" {
		t.Errorf("got %s", got)
	}
	if got, err := NetSuiteURL("a.example/b"); err == nil {
		t.Errorf("an account id chose the host: %s", got)
	}
}
