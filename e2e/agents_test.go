package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const wrongCount = "SELECT type, COUNT(*) n FROM transaction WHERE ROWNUM <= 10 GROUP BY type"

// installGateway sets the agent up as its user would, in front of the sample company.
func (m *machine) installGateway(a agent) (received func() []gjson.Result) {
	received = m.serveDemo()
	m.run(m.nsx, append([]string{"install", "--client", a.name, "--name", "netsuite", "--"}, m.servers["netsuite"]...)...)
	return received
}

func TestOtherAgentsWorkThroughTheGateway(t *testing.T) {
	t.Parallel()
	for _, a := range []agent{codex(), gemini(), copilot()} {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			m := machineWith(t, a)
			received := m.installGateway(a)
			m.atTerminal("config", "set", "read_only=false")
			// Each user lets the agent call the tools. Codex needs that for the write alone.
			var flags []string
			switch a.name {
			case "codex":
				flags = []string{"-c", `mcp_servers.netsuite.tools.ns_createRecord.approval_mode="approve"`}
			case "gemini":
				m.put(".gemini/policies/netsuite.toml", "[[rule]]\nmcpName = \"netsuite\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n")
			}

			write := step{Tool: "ns_createRecord", Input: newVendor}
			steps := []step{
				query(wrongCount),
				{Tool: "nsx_ledger", Input: `{"view":"activity","accounts":["revenue"],"period":"2026-03"}`},
				query(invoicesOf2026),
				{Tool: "nsx_sql", Input: `{"sql":"SELECT COUNT(DISTINCT id) AS invoices FROM {{id}}"}`},
				{Tool: "nsx_lookup", Input: `{"what":"reports","words":"balance sheet"}`},
				query("SELECT id, name FROM subsidiary ORDER BY id"),
				previewVendor, write, write,
			}
			got := m.improviseIn(a, flags, len(steps), func(n int, turns []turn) (step, bool) {
				if n == len(steps)-1 {
					if countCalls(received(), write.Tool) != 0 {
						t.Error("the write left before it was approved")
					}
					if held := regexp.MustCompile(`a_[a-z2-7]{8}`).FindString(turns[n-1].Saw); held != "" {
						m.atTerminal("approve", held)
					}
				}
				return inTurn(steps)(n, turns)
			})

			checkWhatTheModelSaw(t, got)
			calls := received()
			if all := fmt.Sprint(calls); countCalls(calls, write.Tool) != 1 || strings.Contains(all, wrongCount) || strings.Contains(all, "wait_for_previous") {
				t.Errorf("the connector got %v", calls)
			}
			contains(t, "the terminal's audit log", m.run(m.nsx, "audit", "tail", "--json"), write.Tool)
			contains(t, "the doctor", m.run(m.nsx, "doctor"), `starts this nsx as the gateway "netsuite"`)

			m.run(m.nsx, "uninstall", "--client", a.name)
			if left, err := os.ReadFile(filepath.Join(m.home, a.file)); string(left) != a.settings {
				t.Errorf("uninstalling left (%v):\n%s", err, left)
			}
		})
	}
}

func checkWhatTheModelSaw(t *testing.T, got session) {
	t.Helper()
	turns := got.Turns
	contains(t, "the first request", got.Opening, "nsx-netsuite", "nsx-close")
	if count := strings.Count(got.Opening, "nsx guards NetSuite"); count != 1 {
		t.Errorf("the briefing came %d times", count)
	}
	contains(t, "the denial", turns[0].Saw, "rownum-with-aggregate", "Denied")
	contains(t, "the ledger's answer", strings.ToLower(turns[1].Saw), "mar 2026", "ties")
	if saw := turns[2].Saw; strings.Count(saw, "[nsx] 3,000 rows") != 1 || len(saw) > 6000 {
		t.Errorf("not one short summary:\n%s", saw)
	}
	contains(t, "the count", strings.ReplaceAll(turns[3].Saw, ",", ""), "3000")
	contains(t, "the look-up", turns[4].Saw, "reportId=-202")
	contains(t, "a small result", turns[5].Saw, "Halvermoor UK", "[nsx] ")
	contains(t, "the unanswered write", turns[7].Saw, "Held", "nsx approve a_")
	contains(t, "the approved write", turns[8].Saw, "the gateway called ns_getRecord")
	for _, turn := range turns {
		if runTogether := regexp.MustCompile(`[.}:]\[nsx\]`).FindString(turn.Saw); runTogether != "" {
			t.Errorf("blocks run together in %s", turn.Saw)
		}
	}
}

func TestACodexScriptThatPrintsTheFirstBlockGetsTheNotes(t *testing.T) {
	t.Parallel()
	m := machineWith(t, codex())
	m.installGateway(codex())
	script := `const result = await tools.mcp__netsuite__ns_runCustomSuiteQL({sqlQuery: "SELECT id, name FROM subsidiary ORDER BY id"});
const first = JSON.parse(result.content[0].text);
text(first.nsx);
text(first.data[0].name);`
	got := m.converseIn(codex(), []string{"--model", "gpt-6-astra"}, step{Tool: scriptTool, Input: script})
	contains(t, "the first request", got.Opening, "nsx guards NetSuite")
	contains(t, "what the script printed", got.Turns[0].Saw, "[nsx] ", "r_", "Halvermoor")
}

func TestThePluginClaimsNothingInOtherAgents(t *testing.T) {
	t.Parallel()
	for _, a := range []agent{codex(), copilot()} {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			m := machineWith(t, a)
			m.run(m.nsx, "install")
			plugin := filepath.Join(m.dataDir, "plugin")
			m.serveDemo()
			m.configure(a, append([]string{"mcp", "add", "netsuite", "--"}, m.servers["netsuite"]...)...)
			m.configure(a, "plugin", "marketplace", "add", plugin)
			m.check(os.Symlink(m.nsx, filepath.Join(m.dir, "bin", "nsx")))
			flags := []string{"--allow-tool=shell(nsx:*)"}
			if a.name == "codex" {
				m.configure(a, "plugin", "add", "nsx@nsx")
				// This is the user who trusts the plugin's hooks, and lets commands use nsx's folder.
				flags = []string{"--dangerously-bypass-hook-trust", "-c", `mcp_servers.netsuite.default_tools_approval_mode="approve"`, "--sandbox", "workspace-write", "--add-dir", m.dataDir}
			} else {
				m.configure(a, "plugin", "install", "nsx@nsx")
			}

			got := m.converseIn(a, flags, query(wrongCount), shell("nsx doctor"), shell("nsx cache fill --connector netsuite"))
			remedy := "nsx install --client " + a.name
			contains(t, "the first request", got.Opening, "The nsx plugin guards nothing in", remedy)
			contains(t, "the doctor", got.Turns[1].Saw, "nothing is guarded in", remedy)
			contains(t, "a command", got.Turns[2].Saw, "guards nothing in", remedy)
			for text, claim := range map[string]string{got.Opening: "nsx guards NetSuite", got.Turns[0].Saw: "[nsx]", got.Turns[1].Saw: "hook denied"} {
				if strings.Contains(text, claim) {
					t.Errorf("%q in:\n%.3000s", claim, text)
				}
			}
			findings, _ := m.diagnose()
			contains(t, "the doctor at a terminal", findings[a.name], "plugin, which guards nothing there", remedy)
		})
	}
}
