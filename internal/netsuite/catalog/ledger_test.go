package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
)

func fill(t *testing.T, cache catalog.Cache, key catalog.Key, answer string) {
	t.Helper()
	if _, err := learn(t, cache, standing(t, cache, key).Call, answer); err != nil {
		t.Fatal(err)
	}
}

func TestAnEliminationSubsidiaryIsGuessedFromItsName(t *testing.T) {
	for name, want := range map[string]bool{
		"Elim - Group": true, "xElim UK": true, "EMEA Eliminations": true, "Elimination": true, "Elimination Subsidiary": true,
		"Acme Elimination Ltd": true, "Acme Elimination - Americas": true, "Elimination Americas": true, "Acme : Intercompany Elimination (USD)": true,
		"Pest Elimination Services Ltd": false, "Pest Elimination Services (UK) Ltd": false, "Elimination Services Inc.": false,
		"Preliminary Holdings": false, "Eliminator Boats": false, "Eliminations : Nord AG": false, "Nord AG": false,
	} {
		cache := newCache(t)
		fill(t, cache, catalog.Subsidiaries.Of(""), fmt.Sprintf(`[{"id":1,"name":%q}]`, name))
		tree, err := cache.Subsidiaries(t.Context())
		if err != nil || (tree[0].Kind == catalog.Elimination) != want || tree[0].KindBasis != catalog.Inferred {
			t.Errorf("%q gave %+v, %v", name, tree, err)
		}
	}
}

// Whichever column is missing, and whether or not the error names it, the others are kept.
func TestAMissingColumnCostsOnlyItself(t *testing.T) {
	columns := []string{"acctnumber", "parent", "isinactive", "issummary", "sspecacct", "generalrate", "eliminate"}
	for at, missing := range columns {
		others := slices.Delete(slices.Clone(columns), at, at+1)
		fields := `{"metadata":{"properties":{"` + strings.Join(others, `":{},"`) + `":{}}}}`
		for _, fault := range []faults.Fault{{Class: faults.BadField, Subject: "A." + strings.ToUpper(missing)}, {Class: faults.Unexpected}} {
			sql := queryAfterErrors(t, newCache(t), missing, fault, fields)
			if slices.ContainsFunc(others, func(column string) bool { return !strings.Contains(sql, "a."+column) }) {
				t.Errorf("without %s (%s) the query is %q", missing, fault.Class, sql)
			}
		}
		if sql := queryAfterErrors(t, newCache(t), missing, faults.Fault{Class: faults.Unexpected}, `{"metadata":{}}`); !strings.Contains(sql, "a.accttype") {
			t.Errorf("without %s or any metadata the query is %q", missing, sql)
		}
	}
}

// queryAfterErrors fails the chart's query until it no longer has a column.
func queryAfterErrors(t *testing.T, cache catalog.Cache, column string, fault faults.Fault, fields string) string {
	t.Helper()
	call := standing(t, cache, catalog.Accounts.Of("")).Call
	sqlOf := func(call guard.Call) string { return gjson.GetBytes(call.Input, "sqlQuery").Str }
	for tries := 0; strings.Contains(sqlOf(call), "a."+column); tries++ {
		source, _ := catalog.SourceOf(call)
		instead, _, err := cache.Refused(t.Context(), source, fault)
		if err != nil || len(instead) == 0 || tries > 4 {
			t.Fatalf("without %s, try %d gave %v, %v", column, tries, instead, err)
		}
		if len(instead) > 1 {
			fill(t, cache, catalog.Fields.Of("account"), fields)
		}
		call = instead[len(instead)-1]
	}
	return sqlOf(call)
}

func TestParentsOutrankDaysWhereCalendarsOverlap(t *testing.T) {
	cache := newCache(t)
	fill(t, cache, catalog.Periods.Of(""), `{"data":[
		{"id":1,"isyear":"T","day_from":"2026-01-01","day_to":"2026-12-31"},
		{"id":2,"isyear":"T","day_from":"2026-04-01","day_to":"2027-03-31"},
		{"id":3,"isquarter":"T","parent":2,"day_from":"2026-04-01","day_to":"2026-06-30"},
		{"id":4,"parent":3,"day_from":"2026-05-01","day_to":"2026-05-31"},
		{"id":5,"day_from":"2026-07-01","day_to":"2026-07-31"},
		{"id":6,"parent":3,"day_from":"2026-04-01","day_to":"2026-04-30"}]}`)
	calendar, err := cache.Calendar(t.Context())
	year, _ := calendar.Period("2")
	var got []string
	for _, period := range calendar.PostingIn(year) {
		got = append(got, period.ID+" in "+period.Quarter)
	}
	if orphan, _ := calendar.Period("5"); err != nil || orphan.Year != "" || !slices.Equal(got, []string{"6 in 3", "4 in 3"}) {
		t.Errorf("the year has %q, and the month of two years is %+v; %v", got, orphan, err)
	}
}

func TestALoopOfParentsEnds(t *testing.T) {
	cache := newCache(t)
	fill(t, cache, catalog.Departments.Of(""), `{"data":[{"id":1,"own_name":"A","parent":2},{"id":2,"own_name":"B","parent":1},{"id":3,"own_name":"C"}]}`)
	departments, err := cache.Segments(t.Context(), catalog.Departments)
	if under := departments.Under("1"); err != nil || len(under) != 2 {
		t.Errorf("got %+v, %v", under, err)
	}
}
