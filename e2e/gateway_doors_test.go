package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// recorder is an HTTP server that answers any tool with one text, and keeps the last arguments.
type recorder struct {
	url string

	mu sync.Mutex
	// last has the latest arguments of each tool, since the gateway makes reads of its own before a prompt.
	last map[string]string
}

func newRecorder(t *testing.T, answer string) *recorder {
	r := &recorder{last: map[string]string{}}
	server := mcp.NewServer(&mcp.Implementation{Name: "recorder"}, nil)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, ok := request.(*mcp.CallToolRequest)
			if !ok {
				return next(ctx, method, request)
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			r.last[call.Params.Name] = string(call.Params.Arguments)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}}, nil
		}
	})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(site.Close)
	r.url = site.URL
	return r
}

func (r *recorder) take(tool string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer clear(r.last)
	return r.last[tool]
}

// fate is what a front door does with a call.
type fate struct {
	Verdict string
	// Sent is what reaches the server if nobody approves anything.
	Sent any
}

func notionSQL(sql string) string {
	return object("data", jsontext.Value(object("data_source_urls", []string{"collection://a"}, "query", sql)))
}

func TestBothFrontDoorsGiveTheSameVerdicts(t *testing.T) {
	t.Parallel()
	type call struct{ tool, input, verdict string }
	sql := func(text, verdict string) call { return call{"ns_runCustomSuiteQL", object("sqlQuery", text), verdict} }
	for name, c := range map[string]struct {
		connector, settings string
		calls               []call
	}{
		"reads": {"erp", "", []call{
			sql("SELECT id FROM customer ORDER BY id", "pass"),
			sql("SELECT id FROM customer LIMIT 5", "deny"),
			sql("SELECT id FROM customer WHERE ROWNUM <= 5 ORDER BY id", "deny"),
			sql("DELETE FROM customer", "deny"),
			sql("SELECT (((", "pass"),
			{"ns_runCustomSuiteQL", `{"sqlQuery":"SELECT id FROM vendor ORDER BY id","pageSize":10}`, "pass"},
			{"ns_runSavedSearch", `{"searchId":"customsearch_x"}`, "pass"},
			{"ns_runReport", `{"reportId":-200}`, "deny"},
			{"ns_getRecord", `{"recordType":"vendor","recordId":"7"}`, "pass"},
			{"ns_createRecord", newVendor, "deny"},
			{"createCustomer", `{}`, "deny"},
		}},
		"writes": {"netsuite", "read_only = false\nread_tools = ['listThings']\n", []call{
			{"listThings", `{}`, "pass"},
			{"ns_updateRecord", `{"recordType":"vendor","recordId":"7","data":"{"}`, "deny"},
			{"nsx_preview", previewVendor.Input, ""},
			{"ns_createRecord", newVendor, "ask"},
		}},
		"broken settings": {"netsuite", "read_only = = \n", []call{
			sql("SELECT id FROM customer ORDER BY id", "pass"),
			{"ns_createRecord", newVendor, "deny"},
		}},
		"notion": {"notion", "", []call{
			{"notion-query-data-sources", notionSQL(`SELECT * FROM "collection://a"`), "pass"},
			{"notion-query-data-sources", notionSQL(`DELETE FROM "collection://a"`), "deny"},
			{"notion-query-data-sources", notionSQL(`SELECT 1; DROP TABLE "collection://a"`), "deny"},
			{"notion-search", `{"query":"DELETE FROM x"}`, "pass"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hookData, gatewayData, server := withSettings(t, c.settings), withSettings(t, c.settings), newRecorder(t, "[]")
			client := startGateway(t, gatewayData, "--name", c.connector, "--url", server.url)
			for _, call := range c.calls {
				got := client.take(step{Tool: call.tool, Input: call.input})
				if call.tool == "nsx_preview" {
					output, err := nsxCommand(t, hookData, "preview", "--connector", c.connector, "ns_createRecord", newVendor).CombinedOutput()
					if err != nil || got.IsError {
						t.Fatalf("previews: %v %s %s", err, output, got.Saw)
					}
					continue
				}
				viaGateway := fate{"pass", gjson.Parse(server.take(call.tool)).Value()}
				if got.Prompted {
					viaGateway.Verdict = "ask"
				} else if viaGateway.Sent == nil {
					viaGateway.Verdict = "deny"
				}
				viaHook := hookFate(t, hookData, "mcp__"+c.connector+"__"+call.tool, call.input)
				if diff := cmp.Diff(viaHook, viaGateway); diff != "" || viaHook.Verdict != call.verdict {
					t.Errorf("%s %s: want %s, got %s (-hook +gateway):\n%s%s", call.tool, call.input, call.verdict, viaHook.Verdict, diff, got.Saw)
				}
			}
		})
	}
}

func withSettings(t *testing.T, settings string) (dataDir string) {
	dataDir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dataDir, "config.toml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return dataDir
}

func hookFate(t *testing.T, dataDir, tool, input string) fate {
	cmd := nsxCommand(t, dataDir, "hook", "pre")
	cmd.Stdin = strings.NewReader(object("session_id", "s", "tool_use_id", "c", "tool_name", tool, "tool_input", jsontext.Value(input)))
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answer := gjson.GetBytes(output, "hookSpecificOutput")
	if decision := answer.Get("permissionDecision"); decision.Exists() {
		return fate{Verdict: decision.Str}
	}
	if updated := answer.Get("updatedInput"); updated.Exists() {
		input = updated.Raw
	}
	return fate{"pass", gjson.Parse(input).Value()}
}
