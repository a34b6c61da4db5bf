package owntools_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nsx/internal/apps"
	"nsx/internal/audit"
	"nsx/internal/cli"
	"nsx/internal/gateway/owntools"
	"nsx/internal/guard"
	"nsx/internal/ops"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/testkit/storetest"
)

// withSales returns the tools of a caller, and the id of their amounts in two currencies.
func withSales(t *testing.T, caller string) (owntools.Tools, string) {
	t.Helper()
	data := storetest.New(t)
	t.Cleanup(func() { data.Close() })
	sales, err := sheet.Read([]byte("kind,units,currency,amount\na,1,USD,1.50\na,2,EUR,2.00\nb,40,USD,4.00\n"), sheet.Options{})
	if err != nil {
		t.Fatal(err)
	}
	saved, err := results.Open(data, caller, nil).Save(t.Context(), results.Draft{Table: sales, Raw: strings.Repeat("é", 7000)})
	if err != nil {
		t.Fatal(err)
	}
	return owntools.Tools{Operations: ops.All(new(apps.Set)), Guard: guard.New(data), ExportDir: filepath.Join(t.TempDir(), "new")}, saved.ID
}

func call(t *testing.T, tools owntools.Tools, caller, tool, input string) string {
	result, err := tools.Call(t.Context(), guard.Call{Connector: "books", Caller: caller, Tool: tool, Input: []byte(input)}, nil)
	if err != nil {
		return err.Error()
	}
	return result.Text()
}

func suggested(t *testing.T, text string) string {
	t.Helper()
	found := regexp.MustCompile(`nsx_results (\{.*\})`).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no suggestion in:\n%s", text)
	}
	return found[1]
}

func TestASavedRefusalSuggestsToEachReaderInTheirOwnTerms(t *testing.T) {
	tools, id := withSales(t, "")
	refused := call(t, tools, "", "nsx_results", `{"action":"agg","id":"`+id+`","where":"kind = a","sum":"amount","save":true}`)
	savedID := regexp.MustCompile(`Saved as (r_\w+)`).FindStringSubmatch(refused)[1]
	again := call(t, tools, "", "nsx_results", `{"action":"head","id":"`+savedID+`"}`)
	if sound := call(t, tools, "", "nsx_results", suggested(t, again)); sound != "currency  sum_amount\nEUR             2.00\nUSD             1.50\n" {
		t.Errorf("the suggestion gave\n%s", sound)
	}
	_, saved, err := results.Open(tools.Guard.Store(), "", nil).Load(t.Context(), savedID)
	if err != nil {
		t.Fatal(err)
	}
	if said := strings.Join(saved.Worded(cli.AsCommand).Warnings(), " "); !strings.Contains(said, "Use `nsx results agg "+id) || strings.Contains(said, "nsx_results") {
		t.Errorf("a terminal is told: %s", said)
	}
}

func TestAPayloadComesInStretches(t *testing.T) {
	tools, id := withSales(t, "")
	first := call(t, tools, "", "nsx_results", `{"action":"raw","id":"`+id+`"}`)
	rest := call(t, tools, "", "nsx_results", suggested(t, first))
	if count := strings.Count(rest, "é"); count == 0 || strings.Count(first, "é")+count != 7000 {
		t.Errorf("got %d and %d characters", strings.Count(first, "é"), count)
	}
}

func TestSQLSeesOnlyItsCallersResults(t *testing.T) {
	tools, id := withSales(t, "one")
	if said := call(t, tools, "another", "nsx_sql", `{"sql":"SELECT * FROM `+id+`"}`); !strings.Contains(said, "no saved result") {
		t.Error(said)
	}
}

func TestArguments(t *testing.T) {
	tools, id := withSales(t, "")
	for _, c := range []struct{ tool, input, want string }{
		{"nsx_results", `{"action":"agg","id":"ID","max":["units"]}`, "40"},
		{"nsx_results", `{"action":"AGG","id":"ID","sum":"units","where":"kind = b","by":null}`, "40"},
		{"nsx_results", `{"action":"agg","id":"ID","sum":"units","filter":"kind = b"}`, `no argument "filter"; the arguments are id, where, by`},
		{"nsx_results", `{"action":"head","id":"ID","where":["kind = b"]}`, `no argument "where"`},
		{"nsx_results", `{"action":"head","id":"ID","limit":"9"}`, "units"},
		{"nsx_results", `{"action":"head","id":"ID","limit":"few"}`, `"limit" must be of the type integer`},
		{"nsx_results", `{"action":"head","id":"ID","columns":[1]}`, "array of string"},
		{"nsx_results", `{"action":"head"}`, `"id" is missing`},
		{"nsx_results", `{"action":"path","id":"/etc/passwd"}`, "one of list, schema"},
		{"nsx_sql", `{"sql":"-"}`, "cannot read a file or standard input"},
		{"nsx_export", `{"ids":"ID","format":"csv","out":"/tmp/x.csv"}`, `no argument "out"`},
		{"nsx_sql", `[]`, "not a JSON object"},
		{"nsx_export", `{"ids":"ID","format":"csv"}`, id + ".csv"},
		{"nsx_export", `{"ids":"ID","format":"csv"}`, id + "-2.csv"},
	} {
		if got := call(t, tools, "", c.tool, strings.ReplaceAll(c.input, "ID", id)); !strings.Contains(got, c.want) {
			t.Errorf("%s %s: want %q in %q", c.tool, c.input, c.want, got)
		}
	}
	if files, _ := os.ReadDir(tools.ExportDir); len(files) != 2 {
		t.Errorf("exported %v", files)
	}
}

func TestAnExportIsAuditedWithItsCaller(t *testing.T) {
	for _, caller := range []string{"", "ann"} {
		tools, id := withSales(t, caller)
		call(t, tools, caller, "nsx_export", `{"ids":"`+id+`","format":"csv"}`)
		events, err := audit.New(tools.Guard.Store()).Reader().Tail(t.Context(), audit.Filter{}, 2)
		if err != nil || len(events) != 1 || events[0].Kind != audit.Export || events[0].Scope.Caller != caller || events[0].Files[0].Name != id+".csv" {
			t.Errorf("for %q: got %+v and %v", caller, events, err)
		}
	}
}
