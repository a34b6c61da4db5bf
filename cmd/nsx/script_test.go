package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nsx": main})
}

// TestScripts runs each user job in testdata/script through the real command.
func TestScripts(t *testing.T) { runScripts(t, filepath.Join("testdata", "script")) }

// runScripts gives each script an empty home and data folder. $SAMPLES holds
// recorded hook inputs and connector payloads.
func runScripts(t *testing.T, dir string) {
	samples, err := filepath.Abs(filepath.Join("..", "..", "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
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
			return os.Mkdir(home, 0o700)
		},
	})
}
