package main

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"nsx/internal/store"
	"nsx/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nsx": main})
}

// TestScripts runs each user job in testdata/script through the real command.
func TestScripts(t *testing.T) { runScripts(t, filepath.Join("testdata", "script")) }

// TestReleasedDataOpens runs each release's script on a copy of a data folder that the release wrote.
func TestReleasedDataOpens(t *testing.T) {
	releases, err := filepath.Glob(filepath.Join("..", "..", "testdata", "releases", "*"))
	if len(releases) == 0 {
		t.Fatal("no releases found", err)
	}
	for _, dir := range releases {
		t.Run(filepath.Base(dir), func(t *testing.T) { runScriptsOn(t, dir, os.DirFS(filepath.Join(dir, "data"))) })
	}
}

func runScripts(t *testing.T, dir string) { runScriptsOn(t, dir, nil) }

func runScriptsOn(t *testing.T, dir string, data fs.FS) {
	testscript.Run(t, scriptParams(t, dir, data, false))
}

// scriptParams give each script an empty home, and a copy of the data, if
// any. $SAMPLES holds recorded hook inputs and connector payloads.
func scriptParams(t *testing.T, dir string, data fs.FS, onPostgres bool) testscript.Params {
	samples, err := filepath.Abs(filepath.Join("..", "..", "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 dir,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Cmds:                scriptCommands(),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("NSX_DATA_DIR", filepath.Join(env.WorkDir, "data"))
			env.Setenv("NSX_KEYRING", "off")
			env.Setenv("SAMPLES", samples)
			// The race detector otherwise waits a second as each process ends.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			if onPostgres {
				url, drop, err := testkit.NewSchema(os.Getenv(testkit.ServerVariable))
				if err != nil {
					return err
				}
				env.Setenv(store.DatabaseVariable, url)
				env.Defer(func() { _ = drop() }) // a schema that is left does no harm
			}
			if data != nil {
				if err := os.CopyFS(env.Getenv("NSX_DATA_DIR"), data); err != nil {
					return err
				}
			}
			return os.Mkdir(home, 0o700)
		},
	}
}
