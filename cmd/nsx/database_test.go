package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
)

// TestScriptsOnPostgres runs the scripts about a team's database, and some of the others on one.
// With NSX_TEST_STORE=postgres it runs all those that use no hook and touch no stored file.
func TestScriptsOnPostgres(t *testing.T) {
	testkit.Database(t)
	params := scriptParams(t, "", nil, true)
	params.Files, _ = filepath.Glob(filepath.Join("testdata", "database", "*.txtar")) // the pattern is sound
	others, _ := filepath.Glob(filepath.Join("testdata", "script", "*.txtar"))
	quick := []string{"reconcile", "settings"}
	needsFolder := regexp.MustCompile(`(?m)^(hook|ask|makecalls) |nsx hook|results path|\bdata/|DATA_DIR`)
	for _, file := range others {
		script, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if slices.Contains(quick, strings.TrimSuffix(filepath.Base(file), ".txtar")) || storetest.AllOnPostgres() && !needsFolder.Match(script) {
			params.Files = append(params.Files, file)
		}
	}
	testscript.Run(t, params)
}
