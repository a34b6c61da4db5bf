package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// machine is a user's computer with an empty home folder, Claude Code and no network.
type machine struct {
	t *testing.T
	// dir has a space in its name, as many users' folders do.
	dir     string
	home    string
	dataDir string
	claude  string
	nsx     string
	// servers are the MCP servers of the next session: a name and its command.
	servers map[string][]string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	claude := testkit.Tool(t, "claude")
	dir := filepath.Join(t.TempDir(), "a user")
	m := &machine{t: t, dir: dir, home: filepath.Join(dir, "home"), claude: claude, nsx: testkit.Binary(t), servers: map[string][]string{}}
	m.dataDir = filepath.Join(m.home, "nsx data")
	for _, name := range []string{"home/.claude", "project", "tmp", "bin"} {
		m.check(os.MkdirAll(filepath.Join(dir, name), 0o700))
	}
	m.check(os.Symlink(claude, filepath.Join(dir, "bin", "claude")))
	return m
}

func (m *machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// command prepares a program with nothing of the real environment. nsx is not on its PATH.
func (m *machine) command(ctx context.Context, api, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = filepath.Join(m.dir, "project")
	cmd.WaitDelay = 5 * time.Second
	cmd.Env = []string{
		"PATH=" + filepath.Join(m.dir, "bin") + ":/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8",
		"HOME=" + m.home, "CLAUDE_CONFIG_DIR=" + filepath.Join(m.home, ".claude"), "TMPDIR=" + filepath.Join(m.dir, "tmp"),
		"NSX_DATA_DIR=" + m.dataDir,
		"ANTHROPIC_BASE_URL=" + api, "ANTHROPIC_API_KEY=fake-key-for-offline-tests",
		// Whatever else the host might try to reach ends at the mock too.
		"HTTPS_PROXY=" + api, "NO_PROXY=127.0.0.1,localhost",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=0", "ENABLE_TOOL_SEARCH=false",
	}
	return cmd
}

// try runs a program as the user would, and returns all that it printed.
func (m *machine) try(stdin io.Reader, program string, args ...string) (string, error) {
	api := httptest.NewServer(&model{})
	defer api.Close()
	cmd := m.command(m.t.Context(), api.URL, program, args...)
	cmd.Stdin = stdin
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// run is try for a program that must succeed.
func (m *machine) run(program string, args ...string) string {
	m.t.Helper()
	output, err := m.try(nil, program, args...)
	if err != nil {
		m.t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, output)
	}
	return output
}

// serveDemo offers the sample company as the server "netsuite". The function
// it returns lists the calls that the connector has received, as JSON.
func (m *machine) serveDemo(flags ...string) (received func() []gjson.Result) {
	log := filepath.Join(m.dir, "connector.jsonl")
	m.servers["netsuite"] = append([]string{m.nsx, "demo", "serve", "--log", log}, flags...)
	return func() (calls []gjson.Result) {
		data, _ := os.ReadFile(log) // no file means no calls
		for line := range strings.Lines(string(data)) {
			calls = append(calls, gjson.Parse(line))
		}
		return calls
	}
}

// listenDemo offers the sample company over HTTP until the test ends, and returns its address.
func (m *machine) listenDemo() string {
	server := m.command(m.t.Context(), "", m.nsx, "demo", "serve", "--listen", "127.0.0.1:0")
	stdout, err := server.StdoutPipe()
	m.check(err)
	m.check(server.Start())
	m.t.Cleanup(func() { _ = server.Wait() }) // the test's end has killed it
	address, err := bufio.NewReader(stdout).ReadString('\n')
	m.check(err)
	return strings.TrimSpace(address)
}

// session is what the model saw: before its first call, and after each.
type session struct {
	Opening string
	Turns   []turn
}

// converse runs one session of Claude Code in which the model makes these calls in turn.
func (m *machine) converse(steps ...step) session {
	m.t.Helper()
	return m.improvise(inTurn(steps))
}

func inTurn(steps []step) func(int, []turn) (step, bool) {
	return func(n int, _ []turn) (step, bool) {
		if n == len(steps) {
			return step{}, false
		}
		return steps[n], true
	}
}

// improvise is converse for a model whose next call depends on what it has seen.
func (m *machine) improvise(script func(n int, turns []turn) (step, bool)) session {
	m.t.Helper()
	mock := &model{script: script}
	api := httptest.NewServer(mock)
	defer api.Close()
	ctx, cancel := context.WithTimeout(m.t.Context(), 5*time.Minute)
	defer cancel()

	cmd := m.command(ctx, api.URL, m.claude, m.sessionFlags()...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	m.check(err)
	stdout, err := cmd.StdoutPipe()
	m.check(err)
	m.check(cmd.Start())

	fmt.Fprintln(stdin, `{"type":"user","message":{"role":"user","content":"Go."}}`)
	events := bufio.NewScanner(stdout)
	events.Buffer(nil, 64<<20)
	for events.Scan() {
		switch event := gjson.Parse(events.Text()); {
		case event.Get("plugin_errors.0").Exists():
			m.t.Errorf("the plugin did not load: %s", event.Get("plugin_errors"))
		case event.Get("type").Str == "control_request":
			fmt.Fprintln(stdin, answer(event, mock))
		case event.Get("type").Str == "result":
			stdin.Close()
		}
	}
	if err := cmd.Wait(); err != nil {
		m.t.Fatalf("Claude Code: %v\n%s", err, &stderr)
	}
	mock.mu.Lock()
	defer mock.mu.Unlock()
	return session{mock.opening, mock.turns}
}

func (m *machine) sessionFlags() []string {
	var servers []any
	allowed := []string{"Bash(nsx *)", "Skill"}
	for name, command := range m.servers {
		servers = append(servers, name, jsontext.Value(object("command", command[0], "args", command[1:])))
		allowed = append(allowed, "mcp__"+name)
	}
	return []string{
		"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--mcp-config", object("mcpServers", jsontext.Value(object(servers...))),
		"--permission-mode", "default", "--permission-prompt-tool", "stdio", "--allowedTools", strings.Join(allowed, ","),
	}
}

// answer plays the user at a permission prompt or an elicitation.
func answer(event gjson.Result, mock *model) string {
	request := event.Get("request")
	response := object("behavior", "deny", "message", "The user said no.")
	if request.Get("subtype").Str == "elicitation" {
		// An instant decline would be taken for the client's own.
		response = object("action", "accept", "content", map[string]bool{"approve": false})
		if mock.prompted(request.Get("message").Str) {
			ticked := map[string]bool{}
			for name := range request.Get("requested_schema.properties").Map() {
				ticked[name] = true
			}
			response = object("action", "accept", "content", ticked)
		}
	} else if mock.prompted(request.Get("decision_reason").String()) {
		response = object("behavior", "allow", "updatedInput", jsontext.Value(request.Get("input").Raw))
	}
	return object("type", "control_response", "response",
		jsontext.Value(object("subtype", "success", "request_id", event.Get("request_id").Str, "response", jsontext.Value(response))))
}

// contains fails the test for each part that text lacks.
func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.3000s", what, part, text)
		}
	}
}
