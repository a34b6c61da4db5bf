package e2e

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// daemon starts a program that runs until the test ends, and returns the first line of its stderr that has ready in it.
func daemon(t *testing.T, env []string, ready string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append([]string{"HOME=" + t.TempDir(), "NSX_KEYRING=off"}, env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	var said []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), ready) {
			go io.Copy(io.Discard, stderr) //nolint:errcheck // it only keeps the pipe from filling
			return lines.Text()
		}
	}
	t.Fatalf("%q ended with %q", command, said)
	return ""
}

// listen starts a gateway on a free loopback port and returns its URL.
func listen(t *testing.T, dataDir string, args ...string) string {
	t.Helper()
	command := append([]string{testkit.Binary(t), "gateway", "--listen", "0"}, args...)
	return gjson.Get(daemon(t, []string{"NSX_DATA_DIR=" + dataDir}, `"listening"`, command...), "url").Str
}

// TestConformance runs the official MCP suite against the Go SDK's reference
// server: directly, and through the gateway in front of each of its transports, on each database.
func TestConformance(t *testing.T) {
	t.Parallel()
	suite, node := testkit.Tool(t, "conformance"), testkit.SystemTool(t, "node")
	server := filepath.Join(t.TempDir(), "everything-server")
	if output, err := exec.Command("go", "build", "-o", server, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// The server does not say which port it took, so it is given one that was just free.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	daemon(t, nil, "listening", server, "-stateless=false", "-http", free.Addr().String())
	direct := "http://" + free.Addr().String()

	run := func(url string) []string {
		cmd := exec.CommandContext(t.Context(), node, suite, "server", "--url", url)
		cmd.Dir = t.TempDir()
		cmd.Env = []string{"HOME=" + cmd.Dir, "NO_COLOR=1"}
		output, _ := cmd.CombinedOutput() // the summary says what failed
		return regexp.MustCompile(`(?m)^.*: \d+ passed, \d+ failed`).FindAllString(string(output), -1)
	}
	want := run(direct)
	if !slices.Contains(want, "Total: 40 passed, 0 failed") {
		t.Fatalf("directly, the suite gives %q", want)
	}
	for behind, flags := range map[string][]string{"HTTP": {"--url", direct}, "stdio": {"--", server}} {
		for _, database := range []string{"SQLite", "PostgreSQL"} {
			t.Run(behind+" on "+database, func(t *testing.T) {
				args := []string{"--name", "everything", "--rate", "1000"}
				if database == "PostgreSQL" {
					args = append(args, "--database", testkit.Database(t))
				}
				if diff := cmp.Diff(want, run(listen(t, t.TempDir(), append(args, flags...)...))); diff != "" {
					t.Errorf("(-direct +gateway):\n%s", diff)
				}
			})
		}
	}
}
