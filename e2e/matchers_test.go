package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// The matchers are JavaScript's, so Node judges them.
func TestEachCallMatchesExactlyOnePreToolUseEntry(t *testing.T) {
	hooks, err := os.ReadFile(filepath.Join(testkit.Root(), "plugin", "hooks", "hooks.json"))
	if err != nil {
		t.Fatal(err)
	}
	const closed, open, neither = "block", "pass", ""
	want := map[string]string{
		"mcp__netsuite__ns_runCustomSuiteQL":                      open,
		"mcp__a__b__ns_getRecord":                                 open,
		"mcp__netsuite__nsx_results":                              open,
		"mcp__github__create_issue":                               open,
		"mcp__github__search_netsuite":                            open,
		"mcp__notion__notion-search":                              open,
		"mcp__erp__ns_createRecord":                               closed,
		"mcp__erp__ns_getRecordAndDelete":                         closed,
		"mcp__erp__ns_getrecord":                                  closed,
		"mcp__claude_ai_NetSuite_prod__createCustomer":            closed,
		"mcp__netsuite__nsx_wipe":                                 closed,
		"mcp__claude_ai_Notion__notion-query-data-sources":        closed,
		"mcp__codex_apps__notion_query_multiple_data_sources":     closed,
		"mcp__notion__API-post-database-query":                    closed,
		"mcp__0b1c2d3e-aaaa-bbbb-cccc__notion-update-data-source": closed,
		"mcp__hub__netsuite-ns_createRecord":                      closed,
		"mcp__hub__erp_ns_transformRecord":                        closed,
		"mcp__hub__erp.ns_uploadFile":                             closed,
		"mcp__hub__netsuite-ns_deleteRecord":                      closed,
		"mcp__erp__ns_post_ns_getRecord":                          closed,
		"mcp__hub__netsuite-ns_getRecord":                         open,
		"mcp__netsuite__erp-ns_searchFiles":                       open,
		"mcp__hub__slack-post_message":                            open,
		"mcp__hub__route53-dns_createRecord":                      open,
		"mcp__hub__k8s_ns_delete":                                 open,
		"Bash":                                                    neither,
	}
	const script = `const [entries, ...names] = process.argv.slice(1)
		for (const name of names)
			console.log(JSON.parse(entries).filter(e => new RegExp(e.matcher).test(name)).map(e => e.hooks[0].onFailure ?? "pass").join())`
	args := []string{"-e", script, gjson.GetBytes(hooks, "hooks.PreToolUse").Raw}
	for name := range want {
		args = append(args, name)
	}
	output, err := exec.Command(testkit.SystemTool(t, "node"), args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(string(output), "\n")
	for i, name := range args[3:] {
		if got[i] != want[name] {
			t.Errorf("%s: on failure the host would %q, want %q", name, got[i], want[name])
		}
	}
}
