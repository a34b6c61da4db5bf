package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/testkit"
)

func TestAnAdminListsRevokesAndRotates(t *testing.T) {
	onEachTeam(t, nil, func(t *testing.T, g teamGateway) {
		controller, auditor := g.connect(standin.Cora, standin.Controller), g.connect(standin.Cora, standin.Auditor)
		amir, pavo := g.connect(standin.Amir, standin.Accountant), g.connect(standin.Pavo, standin.PayablesClerk)
		contains(t, "the list", g.admin("signins", "list"), "0000001_SB1:1", "Cora Example", "1004 Auditor", "Pavo Example")

		id := gjson.Get(g.admin("signins", "list", "--person", "0000001-sb1:4", "--json"), "sign_ins.0.id").Str
		contains(t, "a revocation by id", g.admin("signins", "revoke", id), "Pavo Example")
		contains(t, "a revocation by person", g.admin("signins", "revoke", "--person", "1"), "as Controller", "as Auditor")
		again := g.connect(standin.Cora, standin.Controller)
		for i, token := range []string{controller, auditor, pavo, amir, again} {
			if refused := g.statusOf(token) == http.StatusUnauthorized; refused != (i < 3) {
				t.Errorf("token %d is refused: %v", i, refused)
			}
		}
		contains(t, "the whole list", g.admin("signins", "list", "--all"), id, "revoked by an admin")
		contains(t, "the audit log", g.admin("audit", "tail"), "signed-in", "revoked", id)

		at := slices.IndexFunc(g.env, func(entry string) bool { return strings.HasPrefix(entry, keys.Variable+"=") })
		newKey, file := g.admin("keys", "new"), filepath.Join(t.TempDir(), "nsx.keys")
		for _, step := range []struct{ keys, want string }{
			{newKey + strings.TrimPrefix(g.env[at], keys.Variable+"="), "Re-encrypted 2 sign-ins"},
			{newKey, "2 had it already"},
		} {
			if err := os.WriteFile(file, []byte(step.keys), 0o600); err != nil {
				t.Fatal(err)
			}
			contains(t, "a rotation", g.admin("keys", "reencrypt", "--key-file", file), step.want)
		}
	})
}

func TestASignInThatNetSuiteEndsSendsTheClientToSignInAgain(t *testing.T) {
	onEachTeam(t, nil, func(t *testing.T, g teamGateway) {
		token := g.connect(standin.Amir, standin.Accountant)
		amir := dialGateway(t, g.URL+"/mcp", token)
		g.netSuite.ExpireAccess()
		contains(t, "a call after a renewal", amir.take(whoAmI).Saw, "Amir")
		g.netSuite.Withdraw(standin.Amir)
		contains(t, "a call after the end", amir.take(whoAmI).Saw, "connect again to sign in")
		if status, counts := g.statusOf(token), g.netSuite.Counts(); status != http.StatusUnauthorized || counts.Replays > 0 {
			t.Errorf("got %d, with %+v", status, counts)
		}
	})
}

func TestMachinesShareTheSignInOfNsxLoginThroughTheDatabase(t *testing.T) {
	t.Parallel()
	sample := connector.New(connector.Options{})
	defer sample.Close()
	netSuite := standin.New(sample, standin.Options{})
	server := httptest.NewServer(netSuite)
	defer server.Close()
	env := []string{store.DatabaseVariable + "=" + testkit.Database(t), keys.Variable + "=" + keys.New()}

	login := nsxCommand(t, t.TempDir(), "login", "--url", server.URL+standin.ConnectorPath, "--port", fmt.Sprint(testkit.FreePort(t)), "--no-browser")
	login.Env = append(login.Env, env...)
	screen, err := login.StderrPipe()
	if err == nil {
		err = login.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(screen); lines.Scan(); {
		if page := strings.TrimSpace(lines.Text()); strings.HasPrefix(page, server.URL) {
			response, err := http.Get(standin.Choose(page, standin.Rosa, standin.Auditor))
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
		}
	}
	if err := login.Wait(); err != nil {
		t.Fatal(err)
	}

	for range 2 {
		netSuite.ExpireAccess()
		machine := teamGateway{t: t, env: append([]string{"NSX_DATA_DIR=" + t.TempDir()}, env...)}
		contains(t, "a query", machine.admin("sql", "run", "--connector", "netsuite", "SELECT id FROM employee ORDER BY id"), "6 rows")
	}
	if counts := netSuite.Counts(); counts.Refreshes != 2 || counts.Replays != 0 {
		t.Errorf("got %+v", counts)
	}
}
