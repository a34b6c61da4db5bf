package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nsx/internal/install"
)

func TestCommittedHooksAreCurrent(t *testing.T) {
	const hooks, committed = "hooks/hooks.json", "../../plugin"
	written := t.TempDir()
	if err := (install.Layout{Coverage: Apps().Coverage()}).Write(written); err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile(filepath.Join(written, hooks))
	if err == nil && *update {
		err = os.WriteFile(filepath.Join(committed, hooks), want, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join(committed, hooks))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("run `go test ./internal/cli -update`:\n%s", diff)
	}
}
