package install

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite plugin/hooks/hooks.json")

func TestCommittedHooksAreCurrent(t *testing.T) {
	path := filepath.Join("..", "..", "plugin", hooksFile)
	want := hooksJSON(Layout{})
	if *update {
		if err := os.WriteFile(path, want, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("run `go test ./internal/install -update`:\n%s", diff)
	}
}

func TestWindowsHooksNeedNoShell(t *testing.T) {
	hooks := string(hooksJSON(Layout{Binaries: map[Platform]string{{"windows", "arm64"}: "nsx.exe"}}))
	if got := strings.Count(hooks, `"command": "${CLAUDE_PLUGIN_ROOT}/libexec/nsx-windows-arm64.exe",`); got != 5 {
		t.Errorf("%d of 5 hooks name the .exe:\n%s", got, hooks)
	}
	if strings.Contains(hooks, "|| exit") || strings.Count(hooks, `"onFailure": "block"`) != 1 {
		t.Errorf("want no shell syntax and one blocking hook:\n%s", hooks)
	}
}
