package config

import (
	"strings"
	"testing"

	"nsx/internal/store"
)

func TestATerminalConfirmsOnlyWhatItSets(t *testing.T) {
	file, err := Load(t.Context(), store.New(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		set        string
		atTerminal bool
		want       string
	}{
		{"account_id=7", false, "account_id"},
		{"environment=sandbox", false, "account_id environment"},
		{"inline_max_chars=10", true, "account_id environment"},
		{"environment=sandbox", true, "account_id"},
		{"account_id=7", true, ""},
		{"environment=", false, "environment"},
	} {
		assignment, err := file.ParseAssignment(step.set)
		if err != nil {
			t.Fatal(err)
		}
		before, assignments := file, []Assignment{assignment}
		if file, err = before.With("erp", assignments); err != nil {
			t.Fatal(err)
		}
		file.NoteConfirmation(before, "erp", assignments, step.atTerminal)
		if got := strings.Join(file.For("erp").Unconfirmed, " "); got != step.want {
			t.Errorf("after %s: %q is unconfirmed, want %q", step.set, got, step.want)
		}
	}
}
