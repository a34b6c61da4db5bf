package owntools_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"nsx/internal/store"
)

const rent = "Date,Text,Amount\n03/04/2026,Rent,-5.00\n"

func TestACallerImportsTextWithTheFlagThatAnErrorNames(t *testing.T) {
	tools, _ := withSales(t, "ann")
	importing := `{"action":"import","text":` + strconv.Quote(rent)
	for flags, want := range map[string]string{
		`{}`:                                    "--dates day-first",
		`{"dates":"day-first"}`:                 "2026-04-03",
		`{"--dates":"month-first"}`:             "2026-03-04",
		`{"dates":"day-first","header-row":1}`:  "2026-04-03",
		`{"dates":"day-first","file":"a.csv"}`:  "flags takes",
		`{"dates":"day-first","header_row":-1}`: "flags takes",
	} {
		if got := call(t, tools, "ann", "nsx_results", importing+`,"flags":`+flags+`}`); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", flags, got)
		}
	}
	if got := call(t, tools, "ann", "nsx_results", `{"action":"list"}`); strings.Count(got, "r_") != 4 || strings.Contains(got, "Rent") {
		t.Errorf("the caller's list is\n%s", got)
	}
	if got := call(t, tools, "bob", "nsx_results", `{"action":"list"}`); strings.Contains(got, "r_") {
		t.Errorf("another's list is\n%s", got)
	}
}

func TestAToolReadsFilesOnlyInTheFolderThatTheUserNamed(t *testing.T) {
	tools, _ := withSales(t, "")
	above := t.TempDir()
	folder, outside := filepath.Join(above, "bank"), filepath.Join(above, "outside.csv")
	importing := func(caller, name string) string {
		return call(t, tools, caller, "nsx_results", `{"action":"import","flags":{"dates":"day-first"},"file":`+strconv.Quote(name)+`}`)
	}
	err := errors.Join(os.Mkdir(folder, store.DirMode), os.WriteFile(outside, []byte(rent), store.FileMode),
		os.WriteFile(filepath.Join(folder, "april.csv"), []byte(rent), store.FileMode))
	if err != nil {
		t.Fatal(err)
	}
	if got := importing("", outside); !strings.Contains(got, "--import-dir") {
		t.Errorf("with no folder: %s", got)
	}

	tools.ImportDir = folder
	for _, name := range []string{"april.csv", filepath.Join(folder, "april.csv")} {
		if got := importing("", name); !strings.Contains(got, "Imported 1 row") {
			t.Errorf("%s: %s", name, got)
		}
	}
	if got := importing("ann", "april.csv"); !strings.Contains(got, "no folder is open") {
		t.Errorf("a caller with a token: %s", got)
	}
	refused := []string{"../outside.csv", outside, "-", ".", "may.csv"}
	if errors.Join(os.Symlink(outside, filepath.Join(folder, "link.csv")), os.Symlink(above, filepath.Join(folder, "up"))) == nil {
		refused = append(refused, "link.csv", "up/outside.csv")
	}
	for _, name := range refused {
		if got := importing("", name); !strings.Contains(got, "is not a file of the user's") || !strings.HasSuffix(got, "which has april.csv") {
			t.Errorf("%s: %s", name, got)
		}
	}

	tools.ImportDir = tools.Guard.Store().Path()
	if err := os.WriteFile(filepath.Join(tools.ImportDir, "config.toml"), nil, store.FileMode); err != nil {
		t.Fatal(err)
	}
	if got := importing("", "config.toml"); !strings.Contains(got, "is not a file of the user's") {
		t.Errorf("nsx's own file: %s", got)
	}
}
