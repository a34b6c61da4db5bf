package owntools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/gateway/owntools"
	"nsx/internal/guard"
	"nsx/internal/ops"
	"nsx/internal/store"
)

func TestTheListedToolsAreThoseThatTheGuardLeavesAlone(t *testing.T) {
	var names []string
	size := 0
	for _, tool := range (owntools.Tools{}).List(true) {
		names, size = append(names, gjson.GetBytes(tool, "name").Str), size+len(tool)
		if schema := gjson.GetBytes(tool, "inputSchema"); schema.Get("type").Str != "object" || !schema.Get("required.0").Exists() {
			t.Errorf("the schema of %s", tool)
		}
	}
	if !slices.Equal(names, guard.OwnTools()) {
		t.Errorf("listed %q", names)
	}
	if without := (owntools.Tools{}).List(false); len(without) != len(names)-2 {
		t.Errorf("with no account, listed %s", without)
	}
	if size > 10_000 {
		t.Errorf("the list costs every conversation %d characters", size)
	}
}

func TestArguments(t *testing.T) {
	data := store.New(t.TempDir())
	defer data.Close()
	saved, _, err := ops.Ops{Store: data}.Import(t.Context(), ops.ImportRequest{Name: "a.csv", Data: []byte("kind,units\na,1\na,2\nb,40\n")})
	if err != nil {
		t.Fatal(err)
	}
	tools := owntools.Tools{Guard: guard.New(data), ExportDir: filepath.Join(t.TempDir(), "new")}
	for _, c := range []struct{ tool, input, want string }{
		{"nsx_results", `{"action":"agg","id":"ID","sum":["units"]}`, "43"},
		{"nsx_results", `{"action":"AGG","id":"ID","sum":"units","where":"kind = b","by":null}`, "40"},
		{"nsx_results", `{"action":"agg","id":"ID","sum":"units","filter":"kind = b"}`, `no argument "filter"; the arguments are id, where, by`},
		{"nsx_results", `{"action":"head","id":"ID","where":["kind = b"]}`, `no argument "where"`},
		{"nsx_results", `{"action":"head","id":"ID","limit":"few"}`, `"limit" must be of the type integer`},
		{"nsx_results", `{"action":"head","id":"ID","columns":[1]}`, "array of string"},
		{"nsx_results", `{"action":"head"}`, `"id" is missing`},
		{"nsx_results", `{"action":"import","id":"/etc/passwd"}`, "one of list, schema"},
		{"nsx_sql", `[]`, "not a JSON object"},
		{"nsx_export", `{"ids":"ID","format":"csv"}`, saved.ID + ".csv"},
		{"nsx_export", `{"ids":"ID","format":"csv"}`, saved.ID + "-2.csv"},
	} {
		result, err := tools.Call(t.Context(), guard.Call{Connector: "books", Tool: c.tool, Input: []byte(strings.ReplaceAll(c.input, "ID", saved.ID))})
		if got := fmt.Sprint(result.Text(), err); !strings.Contains(got, c.want) {
			t.Errorf("%s %s: want %q in %q", c.tool, c.input, c.want, got)
		}
	}
	if files, _ := os.ReadDir(tools.ExportDir); len(files) != 2 {
		t.Errorf("exported %v", files)
	}
}
