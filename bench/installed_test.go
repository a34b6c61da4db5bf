//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// installedHook has a build of nsx install itself, and returns the command
// that Claude Code would then run for a read.
func installedHook(b *testing.B, binary, dataDir, event string, stdin []byte) process {
	host := b.TempDir()
	if err := os.WriteFile(filepath.Join(host, "claude"), []byte("#!/bin/sh\n"), 0o700); err != nil {
		b.Fatal(err)
	}
	data := "NSX_DATA_DIR=" + dataDir
	process{Command: []string{binary, "install"}, Env: []string{data, "PATH=" + host, "HOME=" + host}, Want: "Installed"}.run(b)

	root := filepath.Join(dataDir, "plugin")
	hooks, err := os.ReadFile(filepath.Join(root, "hooks", "hooks.json"))
	if err != nil {
		b.Fatal(err)
	}
	// The first entry before a call is for writes.
	entry := map[string]string{"pre": "PreToolUse.1", "post": "PostToolUse.0"}[event]
	command := gjson.GetBytes(hooks, "hooks."+entry+".hooks.0.command").Str
	return process{Command: []string{"/bin/sh", "-c", command}, Env: []string{data, "PATH=/usr/bin:/bin", "CLAUDE_PLUGIN_ROOT=" + root}, Stdin: stdin}
}

const firstReleaseCommit = "35a16c34f3eec3cb63aefe133e2c88e7b63c654d"

// firstRelease returns release 0.1.0, unless the repository lacks its commit, as a shallow clone does.
func firstRelease(b *testing.B) (binary string, isThere bool) {
	if err := runIn(testkit.Root(), "git", "cat-file", "-e", firstReleaseCommit+"^{commit}"); err != nil {
		b.Logf("not compared with release 0.1.0: %v", err)
		return "", false
	}
	binary, err := buildFirstRelease()
	if err != nil {
		b.Fatal(err)
	}
	return binary, true
}

// releaseDir holds the source and the build of release 0.1.0. TestMain removes it.
var releaseDir string

var buildFirstRelease = sync.OnceValues(func() (binary string, err error) {
	if releaseDir, err = os.MkdirTemp("", "nsx-release"); err != nil {
		return "", err
	}
	archive, binary := filepath.Join(releaseDir, "source.tar"), filepath.Join(releaseDir, "nsx")
	if err := runIn(testkit.Root(), "git", "archive", "--output", archive, firstReleaseCommit); err != nil {
		return "", err
	}
	if err := runIn(releaseDir, "tar", "-xf", archive); err != nil {
		return "", err
	}
	return binary, runIn(releaseDir, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/nsx")
})

func runIn(dir string, command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%q: %w\n%s", command, err, output)
	}
	return nil
}
