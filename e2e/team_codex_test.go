package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nsx/internal/testkit/browser"
)

// loginWithCodex runs `codex mcp login`, and has a person follow the address that it prints.
func (m *machine) loginWithCodex(g teamGateway, follow func(address string)) {
	m.t.Helper()
	elsewhere := httptest.NewServer(http.NotFoundHandler())
	defer elsewhere.Close()
	ctx, cancel := context.WithTimeout(m.t.Context(), 5*time.Minute)
	defer cancel()
	cmd := m.command(ctx, elsewhere.URL, filepath.Join(m.dir, "bin", "codex"), "mcp", "login", "netsuite")
	cmd.Env = append(cmd.Env, "BROWSER=true") // or it would open the machine's own
	output, err := cmd.StdoutPipe()
	m.check(err)
	cmd.Stderr = cmd.Stdout
	m.check(cmd.Start())
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(output, &said)); lines.Scan(); {
		if address := strings.TrimSpace(lines.Text()); strings.HasPrefix(address, g.URL+"/oauth/authorize?") {
			follow(address)
		}
	}
	if err := cmd.Wait(); err != nil {
		m.t.Fatalf("codex mcp login: %v\n%s", err, &said)
	}
}

func TestCodexLogsInByRegistrationAndWorksUnderThePersonsRole(t *testing.T) {
	onEachTeam(t, nil, func(t *testing.T, g teamGateway) {
		a := codex()
		a.settings += fmt.Sprintf(`mcp_oauth_credentials_store = "file"
[mcp_servers.netsuite]
url = "%s/mcp"
default_tools_approval_mode = "approve"
`, g.URL)
		m, tab := machineWith(t, a), browser.Start(t)
		m.loginWithCodex(g, func(address string) {
			tab.Open(address)
			tab.Expect("Codex", "127.0.0.1:", "a program on this computer")
			tab.Look("consent")
			tab.Click("Allow")
			tab.Click("Rosa Example as Auditor")
		})
		got := m.converseIn(a, nil, whoAmI, query("SELECT id FROM transaction LIMIT 5"))
		contains(t, "the session", got.Turns[0].Saw, "Rosa", "Auditor")
		contains(t, "the denial", got.Turns[1].Saw, "Denied")
		contains(t, "the audit log", g.admin("audit", "export", "--jsonl", "--out", "-"), `"sub":"0000001_SB1:3"`)
	})
}

func TestAPersonDeclinesAnAppWithAnAwkwardName(t *testing.T) {
	t.Parallel()
	g, tab := startTeam(t, ""), browser.Start(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "told ", r.FormValue("error")) }))
	defer app.Close()
	name := "<b>Claude</b>" + strings.Repeat("W", 80)
	client, err := g.RegisterAs(object("client_name", name, "redirect_uris", []string{app.URL, "https://" + strings.Repeat("claude.ai.", 9) + "invalid/"}))
	if err != nil {
		t.Fatal(err)
	}
	hosted := client
	hosted.Redirect = "https://" + strings.Repeat("claude.ai.", 9) + "invalid/"
	tab.Open(hosted.Begin().URL())
	tab.Expect(name, "claude.ai.invalid")
	tab.Look("consent-awkward")

	tab.Open(client.Begin().URL())
	tab.Click("Decline")
	tab.Expect("told access_denied")
}
