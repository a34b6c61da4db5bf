package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	appParts = []string{"netsuite", "notion", "suiteql"}
	// The sample company imitates an app, testkit drives it, and cli wires the apps in.
	mayKnowApps = slices.Concat(appParts, []string{"cli", "demo", "testkit"})
)

// sources returns the text of each source file under internal/, by its path there.
func sources(t *testing.T) map[string]string {
	texts := map[string]string{}
	internal := os.DirFS("../../internal")
	err := fs.WalkDir(internal, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(internal, path)
		texts[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func isIn(parts []string, path string) bool {
	part, _, _ := strings.Cut(path, "/")
	return slices.Contains(parts, part)
}

// Unlike mayImport, this has no list that a new import could be added to.
func TestGenericPackagesImportNoApp(t *testing.T) {
	appImport := regexp.MustCompile(`"nsx/internal/(` + strings.Join(mayKnowApps, "|") + `)\b.*"`)
	for path, text := range sources(t) {
		if found := appImport.FindString(text); found != "" && !isIn(mayKnowApps, path) {
			t.Errorf("%s imports %s; have the app declare what is needed, in apps.App", path, found)
		}
	}
}

func TestAppsReachOnlyTheirOwnTables(t *testing.T) {
	texts := sources(t)
	creates := regexp.MustCompile(`CREATE TABLE (\w+)`)
	var others []string
	for path, text := range texts {
		for _, table := range creates.FindAllStringSubmatch(text, -1) {
			if !isIn(mayKnowApps, path) {
				others = append(others, table[1])
			}
		}
	}
	if !slices.Contains(others, "results") {
		t.Fatalf("the generic tables seem to be %q", others)
	}
	beyond := regexp.MustCompile(`\bstore\.(Store|New|OpenReadOnly)\b|\.Store\(\)|(FROM|JOIN|INTO|UPDATE) (` + strings.Join(others, "|") + `)\b`)
	for path, text := range texts {
		if found := beyond.FindString(text); found != "" && isIn(appParts, path) {
			t.Errorf("%s has %q; an app has only store.Tables, and its own tables there", path, found)
		}
	}
}
