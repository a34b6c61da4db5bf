package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"nsx/internal/testkit"
)

func tokenFile(t *testing.T, tokens ...string) string {
	path := filepath.Join(t.TempDir(), "tokens")
	if err := os.WriteFile(path, []byte(strings.Join(tokens, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyAVerifiedGroupLiftsTheNotionGuardAndAFence(t *testing.T) {
	t.Parallel()
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	t.Cleanup(issuer.Close)
	provider.SetIssuer(issuer.URL)
	jwt := func(subject, group string) string {
		claims := object("iss", issuer.URL, "aud", "nsx", "sub", subject, "groups", []string{group}, "exp", time.Now().Add(time.Hour).Unix())
		return oidctest.SignIDToken(key, "k", oidc.RS256, claims)
	}
	m := newMachine(t)
	m.atTerminal("config", "set", "notion_break_glass_group=admins")
	m.atTerminal("policy", "enable", "fence-user-directory", "--server", "notion", "--set", "groups=admins")
	server := newRecorder(t, "done")
	verifying := listen(t, m.dataDir, "--name", "notion", "--url", server.url, "--oidc-issuer", issuer.URL, "--oidc-audience", "nsx")
	// To this gateway the same JWT is only a fixed token.
	admin := jwt("u1", "admins")
	trusting := listen(t, m.dataDir, "--name", "notion", "--url", server.url, "--token-file", tokenFile(t, admin))

	for _, c := range []struct {
		name, url, token string
		lifted           bool
	}{
		{"another group", verifying, jwt("u2", "sales"), false},
		{"an unverified claim", trusting, admin, false},
		{"a verified group", verifying, admin, true},
	} {
		client := dialGateway(t, c.url, c.token)
		for _, s := range []step{
			{Tool: "notion-query-data-sources", Input: notionSQL(`DELETE FROM "collection://a"`)},
			{Tool: "notion-get-users", Input: `{"groups":["admins"],"claims":{"groups":["admins"]}}`},
		} {
			if got := client.take(s); got.IsError == c.lifted || (server.take(s.Tool) != "") != c.lifted {
				t.Errorf("%s, %s: %+v", c.name, s.Tool, got)
			}
		}
		log := m.run(m.nsx, "audit", "export", "--jsonl", "--out", "-")
		if strings.Contains(log, "notion-break-glass") != c.lifted || strings.Contains(log, `"sub":"u1"`) != c.lifted || strings.Contains(log, admin) {
			t.Errorf("after %s, the audit log is:\n%s", c.name, log)
		}
	}
}

func TestOneCallerHasNoUseOfAnothersData(t *testing.T) {
	t.Parallel()
	const first, second = "first-0123456789abcdef", "second-0123456789abcdef"
	data := withSettings(t, "read_only = false\n")
	url := listen(t, data, "--name", "netsuite", "--token-file", tokenFile(t, first, second), "--", testkit.Binary(t), "demo", "serve")
	owner, other := dialGateway(t, url, first), dialGateway(t, url, second)

	id := savedID.FindString(owner.take(query("SELECT id, companyname FROM vendor ORDER BY id")).Saw)
	export := step{Tool: "nsx_export", Input: fmt.Sprintf(`{"ids":[%q],"format":"csv"}`, id)}
	contains(t, "the owner's export", owner.take(export).Saw, "attached", "id,companyname")
	owner.take(previewVendor)

	stolen := filepath.Join(t.TempDir(), "copy.db")
	for _, s := range []step{
		export,
		{Tool: "nsx_results", Input: object("action", "head", "id", id)},
		{Tool: "nsx_results", Input: object("action", "raw", "id", id)},
		{Tool: "nsx_results", Input: object("action", "raw", "id", "../config.toml")},
		{Tool: "nsx_sql", Input: object("sql", "SELECT * FROM "+id)},
		{Tool: "nsx_sql", Input: object("sql", "SELECT * FROM results")},
		{Tool: "nsx_sql", Input: object("sql", fmt.Sprintf("ATTACH '%s' AS a", filepath.Join(data, "state.db")))},
		{Tool: "nsx_sql", Input: object("sql", fmt.Sprintf("SELECT 1; VACUUM INTO '%s'", stolen))},
		{Tool: "nsx_export", Input: object("ids", []string{id}, "format", "csv", "path", stolen)},
		{Tool: "ns_createRecord", Input: newVendor, Approve: true},
	} {
		if got := other.take(s); !got.IsError || got.Prompted {
			t.Errorf("%s %s: %+v", s.Tool, s.Input, got)
		}
	}
	if listed := other.take(step{Tool: "nsx_results", Input: `{"action":"list"}`}).Saw; strings.Contains(listed, id) {
		t.Errorf("the other caller's list:\n%s", listed)
	}
	for _, path := range []string{stolen, filepath.Join(data, "exports")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was written", path)
		}
	}
	if got := owner.take(step{Tool: "ns_createRecord", Input: newVendor}); !got.Prompted {
		t.Errorf("the owner's preview was lost: %+v", got)
	}
}
