package owntools_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"nsx/internal/cli"
	"nsx/internal/gateway/owntools"
	"nsx/internal/guard"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

func TestPagesFromAnyReplicaAreTheirCallersAlone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		var replicas [2]owntools.Tools
		for i := range replicas {
			replicas[i] = owntools.Tools{Operations: cli.Apps().Operations, Guard: cli.Apps().Guard(open())}
		}
		var id string
		for index := range 7 {
			query := fmt.Appendf(nil, `{"sqlQuery":"SELECT quantity FROM item ORDER BY id","pageSize":5,"pageIndex":%d}`, index)
			page := `{"totalResults":50,"data":[` + strings.Repeat(`{"quantity":1001},`, 4) + `{"quantity":1001}]}`
			gathered := guard.Call{Connector: "books", Caller: "ann", Tool: "ns_runCustomSuiteQL", Input: query, Gathered: true}
			reply := replicas[index%2].Guard.After(t.Context(), gathered, guard.Result{Blocks: []string{page}})
			id = reply.ResultID
			if said := strings.Join(reply.Replacement, ""); id == "" || regexp.MustCompile(`→|results[/\\]`).MatchString(said) == replicas[0].Guard.Store().Shared() {
				t.Fatalf("page %d: %s %v", index, said, reply.Notes)
			}
		}
		const hidden = "no saved result"
		for _, c := range []struct{ tool, input, own, others string }{
			{"nsx_results", `{"action":"list"}`, id, "Nothing is saved yet"},
			{"nsx_results", `{"action":"schema","id":"ID"}`, "35035", hidden},
			{"nsx_results", `{"action":"raw","id":"ID"}`, "1001", hidden},
			{"nsx_results", `{"action":"agg","id":"ID","sum":"quantity","quiet":true}`, "35 of 50 rows", hidden},
			{"nsx_sql", `{"sql":"SELECT SUM(quantity) FROM ID"}`, "35035", hidden},
			{"nsx_export", `{"ids":"ID","format":"csv"}`, "Exported 35 rows", hidden},
			{"nsx_recipe", `{"action":"save","name":"stock","ids":"ID"}`, "Saved the recipe", hidden},
			{"nsx_recipe", `{"action":"show","name":"stock"}`, "SELECT quantity", "no recipe"},
		} {
			input := strings.ReplaceAll(c.input, "ID", id)
			if got := call(t, replicas[1], "ann", c.tool, input); !strings.Contains(got, c.own) {
				t.Errorf("%s %s: want %q in %q", c.tool, input, c.own, got)
			}
			for _, other := range []string{"bob", ""} {
				if got := call(t, replicas[0], other, c.tool, input); !strings.Contains(got, c.others) {
					t.Errorf("%s %s as %q: want %q in %q", c.tool, input, other, c.others, got)
				}
			}
		}
	})
}
