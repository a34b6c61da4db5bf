package testkit

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Cluster is a PostgreSQL server of one test's own, with the default settings.
type Cluster struct {
	// URL leads to an empty database, and stays the same over a restart.
	URL string

	t        testing.TB
	bin, dir string
	port     int
}

// StartCluster starts a server on loopback, and removes it after the test.
// It takes some seconds, so use [Database] unless the test stops the server.
func StartCluster(t testing.TB) *Cluster {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a private PostgreSQL is started only on Unix")
	}
	c := &Cluster{t: t, bin: postgresPrograms(t), port: FreePort(t)}
	c.URL = fmt.Sprintf("postgres://nsx@127.0.0.1:%d/postgres?sslmode=disable", c.port)
	// Not under t.TempDir, which the server's user cannot enter.
	dir, err := os.MkdirTemp("", "nsx-postgres")
	if err != nil {
		t.Fatal(err)
	}
	c.dir = dir
	t.Cleanup(func() {
		_ = c.command("pg_ctl", "stop", "--mode=immediate").Run() // the test may have stopped it
		os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		c.run(exec.Command("chown", "nobody", dir))
	}
	c.run(c.command("initdb", "--auth=trust", "--username=nsx", "--encoding=UTF8", "--no-locale", "--no-sync"))
	c.Start()
	return c
}

// Start returns once the server takes connections.
func (c *Cluster) Start() {
	c.t.Helper()
	options := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=", c.port)
	c.run(c.command("pg_ctl", "start", "--wait", "--log", filepath.Join(c.dir, "log"), "-o", options))
}

// Stop shuts the server down in order.
func (c *Cluster) Stop() { c.t.Helper(); c.run(c.command("pg_ctl", "stop", "--mode=fast")) }

// Crash ends the server at once, so that it loses what it had not committed to disk.
func (c *Cluster) Crash() { c.t.Helper(); c.run(c.command("pg_ctl", "stop", "--mode=immediate")) }

// Restart is [Cluster.Stop] and [Cluster.Start].
func (c *Cluster) Restart() { c.t.Helper(); c.Stop(); c.Start() }

// Program returns the path of one of the server's programs, such as pg_dump.
func (c *Cluster) Program(name string) string { return filepath.Join(c.bin, name) }

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(c.Program(program), args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		cmd = exec.Command("setpriv", append([]string{"--reuid=nobody", "--regid=65534", "--clear-groups"}, cmd.Args...)...)
	}
	cmd.Dir = c.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "PGDATA=" + filepath.Join(c.dir, "data")}
	return cmd
}

func (c *Cluster) run(cmd *exec.Cmd) {
	c.t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(c.dir, "log")) // there is none before the first start
		c.t.Fatalf("%s: %v\n%s%s", cmd, err, output, log)
	}
}

// postgresPrograms also looks where Debian keeps them, which is not on PATH.
func postgresPrograms(t testing.TB) string {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is sound
	if path, err := exec.LookPath("initdb"); err == nil && len(found) == 0 {
		found = append(found, path)
	}
	if len(found) == 0 {
		skipOrFail(t, "this needs PostgreSQL's initdb and pg_ctl; install Debian's postgresql")
	}
	return filepath.Dir(found[len(found)-1])
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
