package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/server"
)

func TestACommandMakesItsOwnCallsThroughASignIn(t *testing.T) {
	folder := newDataFolder(t, t.TempDir())
	books := serveBehindSignIn(t)
	folder.signIn("erp", books.URL+"/mcp")
	expect := func(output string, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if !strings.Contains(output, want) {
				t.Errorf("no %q in:\n%.2000s", want, output)
			}
		}
	}

	// Every page is fetched, and each passes the guard.
	const invoices = "SELECT id FROM transaction WHERE type = 'CustInvc' ORDER BY id"
	expect(folder.run("", "sql", "run", "--connector", "erp", invoices), "(5,500 rows)", "The result is complete")
	if audited := folder.run("", "audit", "tail", "--decision", "pass"); strings.Count(audited, "ns_runCustomSuiteQL") != 6 {
		t.Errorf("want six pages in the audit log:\n%s", audited)
	}

	// A look-up fetches what it lacks, from the connector that was used last, and then needs no server.
	expect(folder.run("", "cache", "fill", "subsidiaries"), "fresh")
	requests := books.requests.Load()
	expect(folder.run("", "reports", "search", "receivables", "aging"), "A/R Aging Summary")
	if books.requests.Load() == requests {
		t.Error("the reports came from nowhere")
	}
	requests = books.requests.Load()
	expect(folder.run("", "reports", "search", "receivables", "aging"), "A/R Aging Summary")

	// Nothing leaves for a denied query, for another connector, or after the sign-out.
	denied, _ := folder.try(t.Context(), "", "sql", "run", "SELECT id FROM vendor LIMIT 5")
	expect(denied, "limit-clause")
	expect(folder.run("", "sql", "run", "--connector", "netsuite-other", invoices), "No answer yet")
	folder.run("", "logout", "--name", "erp")
	expect(folder.run("", "sql", "run", "--connector", "erp", "SELECT id FROM vendor ORDER BY id"), "No answer yet")
	if more := books.requests.Load() - requests; more != 0 {
		t.Errorf("the server got %d needless requests", more)
	}
}

// signInServer is the sample company on loopback, for callers with its token.
type signInServer struct {
	*httptest.Server
	requests atomic.Int64
}

func serveBehindSignIn(t *testing.T) *signInServer {
	sample := connector.New(connector.Options{})
	tools := server.New(sample, "test")
	books := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil)
	mux := http.NewServeMux()
	s := &signInServer{Server: httptest.NewServer(mux)}
	t.Cleanup(func() {
		s.Close()
		sample.Close()
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if r.Header.Get("Authorization") != "Bearer the-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		books.ServeHTTP(w, r)
	})
	for path, answer := range map[string]string{
		"/.well-known/oauth-protected-resource/mcp": `{"resource":"BASE/mcp","authorization_servers":["BASE"]}`,
		"/.well-known/oauth-authorization-server": `{"issuer":"BASE","authorization_endpoint":"BASE/authorize",
			"token_endpoint":"BASE/token","code_challenge_methods_supported":["S256"]}`,
		"/token": `{"access_token":"the-token","token_type":"Bearer","expires_in":3600}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, strings.ReplaceAll(answer, "BASE", s.URL))
		})
	}
	return s
}

// signIn runs `nsx login`, and pastes the address at which a browser would end.
func (f dataFolder) signIn(name, address string) {
	f.t.Helper()
	must := func(err error) {
		f.t.Helper()
		if err != nil {
			f.t.Fatal(err)
		}
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	must(free.Close())

	login := exec.CommandContext(f.t.Context(), "nsx", "login", "--name", name, "--url", address, "--client-id", "nsx", "--port", port, "--no-browser")
	login.Env = []string{"NSX_DATA_DIR=" + f.dir, "HOME=" + f.dir, "NSX_KEYRING=off", "GORACE=atexit_sleep_ms=0"}
	paste, err := login.StdinPipe()
	must(err)
	screen, err := login.StderrPipe()
	must(err)
	must(login.Start())
	var shown strings.Builder
	lines := bufio.NewScanner(io.TeeReader(screen, &shown))
	for lines.Scan() {
		page, err := url.Parse(strings.TrimSpace(lines.Text()))
		if err == nil && page.Path == "/authorize" {
			fmt.Fprintf(paste, "%s?code=the-code&state=%s\n", page.Query().Get("redirect_uri"), page.Query().Get("state"))
		}
	}
	if err := login.Wait(); err != nil {
		f.t.Fatalf("nsx login: %v\n%s", err, &shown)
	}
}
