// Package testkit builds nsx and finds the outside programs that the
// end-to-end tests and the benchmarks run it with. Only tests import it.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Root returns the folder of the module.
var Root = sync.OnceValue(func() string {
	output, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(output)))
})

// Tool returns a program that .ci/tools installs. Without it the test is
// skipped, unless NSX_REQUIRE_TOOLS is set, as .ci/run does.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, dir := range []string{"npm/node_modules/.bin", "conda/bin"} {
		if path, err := exec.LookPath(filepath.Join(Root(), ".tools", dir, name)); err == nil {
			return path
		}
	}
	return missing(t, name)
}

// SystemTool is [Tool] for a program on PATH, such as node or git.
func SystemTool(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return missing(t, name)
}

func missing(t testing.TB, name string) string {
	t.Helper()
	skipOrFail(t, fmt.Sprintf("this needs %s; `bash .ci/tools` installs it", name))
	return ""
}

func skipOrFail(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("NSX_REQUIRE_TOOLS") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

var buildDir string

// Main runs a package's tests, and removes the binary that they built.
func Main(m *testing.M) {
	m.Run()
	os.RemoveAll(buildDir)
}

var build = sync.OnceValues(func() (binary string, err error) {
	if buildDir, err = os.MkdirTemp("", "nsx-build"); err != nil {
		return "", err
	}
	binary = filepath.Join(buildDir, "nsx")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/nsx")
	cmd.Dir = Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building nsx: %w\n%s", err, output)
	}
	return binary, nil
})

// Binary returns nsx, built once for the package. Its TestMain must call [Main].
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}
