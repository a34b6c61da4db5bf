//go:build unix

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHooksRunThisMachinesBinary(t *testing.T) {
	program := func(script string) string {
		path := filepath.Join(t.TempDir(), "nsx")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	works, crashes, foreign := program(`echo "$0 $*"`), program("exit 2"), program("echo the wrong one")
	for _, c := range []struct {
		name     string
		binaries map[Platform]string
		removed  string
		says     string
		// The statuses of the hooks for a write and for a read. Only 2 blocks.
		write, read int
	}{
		{name: "one binary", binaries: map[Platform]string{ThisPlatform(): works}, says: "a plugin/" + ThisPlatform().binaryFile() + " hook pre"},
		{name: "several", binaries: map[Platform]string{ThisPlatform(): works, {"windows", "arm64"}: foreign}, says: "scripts/../" + ThisPlatform().binaryFile() + " hook pre"},
		{name: "a crash", binaries: map[Platform]string{ThisPlatform(): crashes}, write: 2, read: 1},
		{name: "no binary", binaries: map[Platform]string{ThisPlatform(): works}, removed: "libexec", says: "is missing", write: 2, read: 1},
		{name: "no plugin", binaries: map[Platform]string{ThisPlatform(): works}, removed: ".", says: launcherFile, write: 2, read: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, layout := filepath.Join(t.TempDir(), "a plugin"), Layout{Binaries: c.binaries}
			if err := layout.Write(root); err != nil {
				t.Fatal(err)
			}
			if c.removed != "" {
				if err := os.RemoveAll(filepath.Join(root, c.removed)); err != nil {
					t.Fatal(err)
				}
			}
			for i, want := range []int{c.write, c.read} {
				cmd := exec.Command("/bin/sh", "-c", hooksFor(layout).Hooks.PreToolUse[i].Hooks[0].Command)
				cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "CLAUDE_PLUGIN_ROOT=" + root}
				output, _ := cmd.CombinedOutput()
				if status := cmd.ProcessState.ExitCode(); status != want || !strings.Contains(string(output), c.says) {
					t.Errorf("%q: status %d, output %q; want %d and %q", cmd.Args, status, output, want, c.says)
				}
			}
		})
	}
}
