package e2e

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
	"nsx/plugin"
)

var tryDist = flag.Bool("dist", false, "try the packages in dist/, which .ci/release builds")

func dist(t *testing.T, name string) string {
	if !*tryDist {
		t.Skip("`bash .ci/release` builds the packages and runs this")
	}
	return filepath.Join(testkit.Root(), "dist", name)
}

func packageFor(t *testing.T, extension string) string {
	return dist(t, fmt.Sprintf("nsx_%s_%s_%s.%s", plugin.Version(), runtime.GOOS, runtime.GOARCH, extension))
}

func TestReleaseChecksums(t *testing.T) {
	list, err := os.ReadFile(dist(t, "checksums.txt"))
	if err != nil {
		t.Fatal(err)
	}
	if count := strings.Count(string(list), "\n"); count != 12 {
		t.Errorf("%d packages, want an archive and a bundle for each of 6 platforms", count)
	}
	for line := range strings.Lines(string(list)) {
		fields := strings.Fields(line)
		if content, err := os.ReadFile(dist(t, fields[1])); err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != fields[0] {
			t.Errorf("%s does not match its checksum: %v", fields[1], err)
		}
	}
}

func TestReleaseArchive(t *testing.T) {
	archive := packageFor(t, "tar.gz")
	unpack := func(m *machine) string {
		m.run("tar", "-xzf", archive, "-C", m.dir)
		m.nsx = filepath.Join(m.dir, "nsx", "nsx")
		return filepath.Join(m.dir, "nsx", "plugin")
	}
	t.Run("nsx install", func(t *testing.T) {
		m := newMachine(t)
		unpack(m)
		m.run(m.nsx, "install")
		m.doMainJob()
	})
	t.Run("as a marketplace", func(t *testing.T) {
		m := newMachine(t)
		m.run(m.claude, "plugin", "marketplace", "add", unpack(m))
		m.run(m.claude, "plugin", "install", "nsx@nsx")
		m.doMainJob()
	})
}

func TestReleaseFromAGitURLThenUpgraded(t *testing.T) {
	repository, m := dist(t, "plugin.git"), newMachine(t)
	server := httptest.NewServer(&cgi.Handler{
		Path: testkit.SystemTool(t, "git"), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(repository), "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()
	m.run(m.claude, "plugin", "marketplace", "add", server.URL+"/plugin.git#plugin")
	m.run(m.claude, "plugin", "install", "nsx@nsx")
	m.doMainJob()

	stored := func() string {
		return m.run(m.nsx, "results", "list", "--json") + m.run(m.nsx, "audit", "tail", "--json")
	}
	before := stored()
	m.run(m.nsx, "install")
	m.run(m.nsx, "doctor")
	if after := stored(); after != before {
		t.Errorf("before the upgrade:\n%s\nafter:\n%s", before, after)
	}
}

func TestReleaseGoInstall(t *testing.T) {
	dist(t, "")
	m := newMachine(t)
	clone := filepath.Join(m.dir, "a clone")
	m.run("git", "clone", "--quiet", testkit.Root(), clone)
	build := exec.Command("go", "install", "./cmd/nsx")
	build.Dir, build.Env = clone, append(os.Environ(), "GOBIN="+filepath.Join(m.dir, "go bin"))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	m.check(os.RemoveAll(clone))
	m.nsx = filepath.Join(m.dir, "go bin", "nsx")
	m.run(m.nsx, "install")
	m.doMainJob()
}

func TestReleaseBundle(t *testing.T) {
	bundle, m := packageFor(t, "mcpb"), newMachine(t)
	dir := filepath.Join(m.dir, "bundle")
	m.run(testkit.SystemTool(t, "node"), testkit.Tool(t, "mcpb"), "unpack", bundle, dir)
	manifest, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	m.check(err)

	fill := strings.NewReplacer("${__dirname}", dir, "${user_config.name}", "netsuite", "${user_config.url}", m.listenDemo())
	config := gjson.GetBytes(manifest, "server.mcp_config")
	m.servers["netsuite"] = []string{fill.Replace(config.Get("command").Str)}
	for _, arg := range config.Get("args").Array() {
		m.servers["netsuite"] = append(m.servers["netsuite"], fill.Replace(arg.Str))
	}
	turns := m.converse(query(cappedTotals), query("SELECT name FROM subsidiary")).Turns
	contains(t, "the denial", turns[0].Saw, "rownum-with-aggregate")
	contains(t, "the rows", turns[1].Saw, "Halvermoor")
}
