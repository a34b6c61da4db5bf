package install

import (
	"strings"
	"testing"
)

func TestWindowsHooksNeedNoShell(t *testing.T) {
	hooks := string(hooksJSON(Layout{Binaries: map[Platform]string{{"windows", "arm64"}: "nsx.exe"}}))
	if got := strings.Count(hooks, `"command": "${CLAUDE_PLUGIN_ROOT}/libexec/nsx-windows-arm64.exe",`); got != 5 {
		t.Errorf("%d of 5 hooks name the .exe:\n%s", got, hooks)
	}
	if strings.Contains(hooks, "|| exit") || strings.Count(hooks, `"onFailure": "block"`) != 1 {
		t.Errorf("want no shell syntax and one blocking hook:\n%s", hooks)
	}
}
