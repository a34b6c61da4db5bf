package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// atTerminal runs nsx for a person who answers yes.
func (m *machine) atTerminal(args ...string) {
	m.t.Helper()
	keyboard, terminal, err := pty.Open()
	m.check(err)
	defer keyboard.Close()
	defer terminal.Close()
	_, err = keyboard.WriteString("y\n")
	m.check(err)
	output, err := m.try(terminal, m.nsx, args...)
	if err != nil {
		m.t.Fatalf("nsx %q: %v\n%s", args, err, output)
	}
}

func TestInstallCanBeRepeatedAndUninstallKeepsTheData(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(m.nsx, "config", "set", "inline_max_chars=7000")
	m.run(m.nsx, "install")
	plugin := filepath.Join(m.dataDir, "plugin")

	// The agent's nsx is the installed copy, which then replaces itself.
	m.run(filepath.Join(plugin, "scripts", "nsx"), "install")
	m.run(m.claude, "plugin", "validate", "--strict", plugin)
	opening := m.converse().Opening
	if got := strings.Count(opening, "nsx guards NetSuite"); got != 1 {
		t.Errorf("the briefing came %d times:\n%s", got, opening)
	}

	output, err := m.try(nil, m.nsx, "uninstall")
	if err == nil {
		t.Error("uninstall ran with nobody at a terminal")
	}
	contains(t, "the refusal", output, "needs a person at a terminal")

	m.atTerminal("uninstall")
	m.atTerminal("uninstall")
	if opening := m.converse().Opening; strings.Contains(opening, "[nsx]") {
		t.Errorf("nsx still briefs a session:\n%s", opening)
	}
	if _, err := os.Stat(plugin); err == nil {
		t.Error("the plugin's folder is still there")
	}
	contains(t, "the settings", m.run(m.nsx, "config", "show", "--json"), `"inline_max_chars":7000`)
}
