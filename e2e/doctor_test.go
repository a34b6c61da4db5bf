package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/install"
	"nsx/internal/store"
)

// diagnose maps each of the doctor's checks to its state, detail and remedy.
func (m *machine) diagnose() (findings map[string]string, healthy bool) {
	output, err := m.try(nil, m.nsx, "doctor", "--json")
	findings = map[string]string{}
	for _, row := range gjson.Get(output, "rows").Array() {
		cells := row.Array()
		findings[cells[0].Str] = cells[1].Str + ": " + cells[2].Str + " → " + cells[3].Str
		if (cells[1].Str == "ok") != (cells[3].Str == "") {
			m.t.Errorf("a remedy belongs to exactly the findings that are not ok: %s", row)
		}
	}
	return findings, err == nil
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	findings, healthy := m.diagnose()
	contains(t, "before installing", findings["plugin"], "fail", "nsx install")
	if healthy {
		t.Error("the doctor passed a machine without the plugin")
	}

	m.run(m.nsx, "install")
	findings, healthy = m.diagnose()
	contains(t, "the bad query", findings["bad query"], "ok", "rownum-with-aggregate")
	contains(t, "the write", findings["write"], "ok", "read_only")
	if log := m.run(m.nsx, "audit", "tail"); !healthy || strings.Contains(log, "ns_createRecord") {
		t.Errorf("healthy: %v; findings: %v; audit log:\n%s", healthy, findings, log)
	}

	write := func(content string, path ...string) {
		m.check(store.WriteFile(filepath.Join(path...), []byte(content)))
	}
	write(`{"disableAllHooks": true}`, m.dir, "project", ".claude", "settings.local.json")
	write("---\nname: netsuite-ai-connector-instructions\n---\n", m.home, ".claude", "skills", "oracle", "SKILL.md")
	write(`{"name":"nsx","version":"0.0.9"}`, m.dataDir, "plugin", ".claude-plugin", "plugin.json")
	write("#!/bin/sh\nexit 0\n", m.dataDir, "plugin", "scripts", "nsx")
	m.check(os.Chmod(filepath.Join(m.dataDir, "plugin", "scripts", "nsx"), 0o700))
	m.run(m.nsx, "policy", "enable", "redact-pii")
	write(strings.Repeat("not a database ", 100), m.dataDir, "state.db")

	findings, _ = m.diagnose()
	contains(t, "hooks", findings["hooks"], "fail", "settings.local.json")
	contains(t, "skills", findings["skills"], "warn", "netsuite-ai-connector-instructions")
	contains(t, "the plugin", findings["plugin"], "warn", "0.0.9, is older")
	contains(t, "a launcher that lets all through", findings["write"], "fail", "scripts/nsx did not deny")
	contains(t, "policies", findings["policies"], "warn", "nsx install --strict")
	contains(t, "the data folder", findings["data folder"], "fail", "state.db", "move it aside")

	platform := install.ThisPlatform()
	m.check(os.WriteFile(filepath.Join(m.dataDir, "plugin", "libexec", "nsx-"+platform.OS+"-"+platform.Arch), []byte("#!/bin/sh\nexit 0\n"), 0o700))
	findings, _ = m.diagnose()
	contains(t, "a hook that lets all through", findings["write"], "fail", "hook did not deny")
}
