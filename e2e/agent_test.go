package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/store"
	"nsx/internal/testkit"
)

// agent is another maker's program, and the API that it expects of a model.
type agent struct {
	// name is the program's, and the client's in nsx.
	name string
	// settings are what the user has in file before nsx is installed.
	file, settings string
	// start returns the variables and arguments of a headless session against a model at api.
	start func(api string) (env, args []string)
	// results picks the tools' results from a request, and reply is the events of a call, or of the end if its tool is "".
	results func(request gjson.Result) []string
	reply   func(id string, call step) []string
}

// The steps that run something other than a tool of the server "netsuite".
const (
	shellTool  = "shell"
	scriptTool = "script"
)

func shell(command string) step { return step{Tool: shellTool, Input: command} }

func codex() agent {
	return agent{
		name: "codex", file: ".codex/config.toml",
		settings: `# offline
model = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, daemon_auto_start = false }
`,
		start: func(api string) (env, args []string) {
			provider := fmt.Sprintf(`model_providers.mock={name="mock", base_url="%s/v1", wire_api="responses", env_key="FAKE_KEY"}`, api)
			return []string{"FAKE_KEY=fake"}, []string{
				"exec", "--skip-git-repo-check", "-c", provider, "-c", `model_provider="mock"`,
				"-c", "mcp_servers.netsuite.required=true", "-c", "mcp_servers.netsuite.startup_timeout_sec=120", "Go.",
			}
		},
		results: func(request gjson.Result) (results []string) {
			for _, output := range request.Get(`input.#(type%"*_call_output")#.output`).Array() {
				results = append(results, textOf(output))
			}
			return results
		},
		reply: func(id string, call step) []string {
			item := object("type", "function_call", "call_id", id, "namespace", "mcp__netsuite", "name", call.Tool, "arguments", call.Input)
			switch call.Tool {
			case "":
				item = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
			case shellTool:
				item = object("type", "function_call", "call_id", id, "name", "exec_command", "arguments", object("cmd", call.Input, "login", false, "yield_time_ms", 30000))
			case scriptTool:
				item = object("type", "custom_tool_call", "call_id", id, "name", "exec", "input", call.Input)
			}
			response := jsontext.Value(object("id", id))
			return []string{
				object("type", "response.created", "response", response),
				object("type", "response.output_item.done", "item", jsontext.Value(item)),
				object("type", "response.completed", "response", response),
			}
		},
	}
}

func gemini() agent {
	return agent{
		name: "gemini", file: ".gemini/settings.json",
		settings: `{
  // offline
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-pro"}
}
`,
		start: func(api string) (env, args []string) {
			return []string{"GEMINI_API_KEY=fake", "GOOGLE_GEMINI_BASE_URL=" + api, "GEMINI_CLI_TRUST_WORKSPACE=true"}, []string{"--allowed-mcp-server-names", "netsuite", "-p", "Go."}
		},
		results: func(request gjson.Result) (results []string) {
			for _, response := range request.Get("contents.#.parts.#.functionResponse.response|@flatten").Array() {
				results = append(results, response.Get("output").Str+response.Get("error").Str)
			}
			return results
		},
		reply: func(_ string, call step) []string {
			part := `{"text":"done"}`
			if call.Tool != "" {
				// Gemini CLI offers this argument on every tool. Models set it on some calls and not others.
				if call.Tool != "nsx_preview" {
					call.Input = strings.Replace(call.Input, "{", `{"wait_for_previous":true,`, 1)
				}
				part = fmt.Sprintf(`{"functionCall":{"name":"mcp_netsuite_%s","args":%s}}`, call.Tool, call.Input)
			}
			return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
		},
	}
}

func copilot() agent {
	return agent{
		name: "copilot", file: ".copilot/mcp-config.json", settings: "{\n  \"mcpServers\": {}\n}\n",
		start: func(api string) (env, args []string) {
			env = []string{"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted", "COPILOT_PROVIDER_BASE_URL=" + api + "/v1", "COPILOT_PROVIDER_API_KEY=fake"}
			return env, []string{"--disable-builtin-mcps", "--disable-client-telemetry", "--allow-tool=netsuite", "-p", "Go."}
		},
		results: func(request gjson.Result) (results []string) {
			for _, content := range request.Get(`messages.#(role=="tool")#.content`).Array() {
				results = append(results, textOf(content))
			}
			return results
		},
		reply: func(id string, call step) []string {
			function := object("name", "netsuite-"+call.Tool, "arguments", call.Input)
			if call.Tool == shellTool {
				function = object("name", "bash", "arguments", object("command", call.Input, "description", "Run nsx"))
			}
			choice := fmt.Sprintf(`"delta":{"role":"assistant","tool_calls":[{"index":0,"id":%q,"type":"function","function":%s}]},"finish_reason":"tool_calls"`, id, function)
			if call.Tool == "" {
				choice = `"delta":{"role":"assistant","content":"done"},"finish_reason":"stop"`
			}
			return []string{fmt.Sprintf(`{"id":%q,"object":"chat.completion.chunk","created":0,"model":"scripted","choices":[{"index":0,%s}]}`, id, choice), "[DONE]"}
		},
	}
}

// serve plays a model's script in the agent's API. The opening is the whole first request.
func (a agent) serve(mock *model) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		results := a.results(gjson.ParseBytes(body))
		latest := turn{Saw: string(body)}
		if len(results) > 0 {
			latest.Saw = results[len(results)-1]
		}
		n, call, _ := mock.next(latest, strings.Join(results, "\n"))
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range a.reply(fmt.Sprint("call_", n), call) {
			fmt.Fprintf(w, "data: %s\n\n", event)
		}
	})
}

// machineWith is a machine whose user has the agent, with settings of their own.
func machineWith(t *testing.T, a agent) *machine {
	t.Helper()
	m := newMachine(t)
	m.check(os.Symlink(testkit.SystemTool(t, "node"), filepath.Join(m.dir, "bin", "node")))
	m.check(os.Symlink(testkit.Tool(t, a.name), filepath.Join(m.dir, "bin", a.name)))
	m.put(a.file, a.settings)
	return m
}

// put writes a file in the home folder.
func (m *machine) put(name, text string) {
	m.check(store.WriteFile(filepath.Join(m.home, name), []byte(text)))
}

// converseIn is converse for another agent than Claude Code.
func (m *machine) converseIn(a agent, flags []string, steps ...step) session {
	m.t.Helper()
	return m.improviseIn(a, flags, len(steps), inTurn(steps))
}

func (m *machine) improviseIn(a agent, flags []string, steps int, script func(int, []turn) (step, bool)) session {
	m.t.Helper()
	mock := &model{script: script}
	output, err := m.tryAgent(a, mock, func(session []string) []string { return append(session, flags...) })
	mock.mu.Lock()
	defer mock.mu.Unlock()
	if err != nil || len(mock.turns) != steps {
		m.t.Fatalf("%s ended (%v) after %d of %d steps: %+v\n%s", a.name, err, len(mock.turns), steps, mock.turns, output)
	}
	return session{mock.opening, mock.turns}
}

// configure runs one of the agent's own commands, offline as its sessions are.
func (m *machine) configure(a agent, args ...string) {
	m.t.Helper()
	if output, err := m.tryAgent(a, &model{script: inTurn(nil)}, func([]string) []string { return args }); err != nil {
		m.t.Fatalf("%s %q: %v\n%s", a.name, args, err, output)
	}
}

// tryAgent runs the agent with the arguments that it is given for those of a session.
func (m *machine) tryAgent(a agent, mock *model, arguments func(session []string) []string) ([]byte, error) {
	api := httptest.NewServer(a.serve(mock))
	defer api.Close()
	ctx, cancel := context.WithTimeout(m.t.Context(), 5*time.Minute)
	defer cancel()

	env, args := a.start(api.URL)
	cmd := m.command(ctx, api.URL, filepath.Join(m.dir, "bin", a.name), arguments(args)...)
	cmd.Env = append(cmd.Env, env...)
	return cmd.CombinedOutput()
}
