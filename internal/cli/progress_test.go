package cli

import (
	"strings"
	"testing"

	"nsx/internal/op"
)

func TestTheSpinnerStopsBeforeAPersonTypesOrIsTold(t *testing.T) {
	for name, use := range map[string]func(*op.Shell){
		"typing":     func(shell *op.Shell) { _, _ = shell.ReadText("-", 100) },
		"a question": func(shell *op.Shell) { _ = shell.Confirm("a change") },
		"a warning":  func(shell *op.Shell) { shell.Warn("a note") },
	} {
		stopped := false
		spinner := &progress{stop: func() { stopped = true }}
		shell := &op.Shell{Stdin: strings.NewReader("SELECT 1"), AtTerminal: true, Confirm: func(string) error { return nil }, Warn: func(string) {}}
		spinner.stopBeforeUseOf(shell)
		use(shell)
		if !stopped {
			t.Errorf("the spinner runs into %s", name)
		}
	}
}
