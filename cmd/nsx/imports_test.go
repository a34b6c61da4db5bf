package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport lists, for each part of nsx, the others that it may use besides
// the ground that all stand on. A part includes its subpackages.
var mayImport = map[string][]string{
	"store": nil, "config": nil, "table": nil, "advice": nil, "rawjson": nil, "testkit": {"demo"}, "sqltoken": nil,

	"suiteql": nil, "audit": nil, "results": nil, "analysis": {"sqltoken"}, "sheet": nil, "signin": nil,
	"guard": {"audit", "results"},

	"netsuite": {"analysis", "sheet", "apps", "install", "audit", "guard", "op", "recipe", "run", "results", "suiteql"},
	"notion":   {"apps", "install", "guard", "results", "sqltoken"},
	"policy":   {"guard"},
	"handoff":  {"guard"},
	"install":  {"guard"},
	"clients":  {"install", "signin"},
	"apps":     {"audit", "guard", "install", "op", "recipe"},
	"workbook": {"results", "sheet"},
	"evidence": {"audit", "guard", "op", "results", "run", "workbook"},
	"recipe":   {"evidence", "guard", "op", "results", "run", "workbook"},
	"run":      {"guard"},
	"op":       {"audit", "guard", "results", "run", "sheet"},
	"demo":     {"guard", "op", "run", "netsuite", "suiteql"},

	"ops":     {"clients", "analysis", "apps", "audit", "evidence", "guard", "install", "op", "policy", "results", "sheet", "signin", "workbook"},
	"hook":    {"clients", "guard", "handoff", "run"},
	"gateway": {"clients", "guard", "handoff", "op", "run"},
	"team":    {"audit", "gateway", "guard", "op", "results", "sheet", "signin"},
}

var ground = []string{"store", "config", "table", "advice", "rawjson"}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "nsx/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	partOf := func(path string) string {
		inside, ok := strings.CutPrefix(path, "nsx/internal/")
		if !ok {
			return ""
		}
		part, _, _ := strings.Cut(inside, "/")
		return part
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		part := partOf(paths[0])
		allowed, known := mayImport[part]
		if part == "cli" {
			continue // it wires everything together, and is on no part's list
		}
		if !known {
			t.Errorf("give %s a place in mayImport and in docs/architecture.md", part)
		}
		for _, path := range paths[1:] {
			if other := partOf(path); other != "" && other != part && !slices.Contains(ground, other) && !slices.Contains(allowed, other) {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
