package names

import (
	"testing"
	"testing/synctest"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/testkit/storetest"
)

func TestWhichNamesAgree(t *testing.T) {
	rent, events := Record{Code: "6410", Name: "Rent"}, Record{Name: "Marketing : Events"}
	for _, test := range []struct {
		record Record
		name   string
		want   bool
	}{
		{rent, "rent", true},
		{rent, "6410", true},
		{rent, "6410 - Rent", true},
		{rent, "6410 Premises : Rent", true},
		{rent, "6420 Rent", false},
		{rent, "Rent : Utilities", false},
		{rent, "Travel", false},
		{events, "Events", true},
		{events, "Marketing : Print", false},
		{Record{Code: "V12", Name: "Larch Ltd"}, "V12 Larch Ltd.", true},
		{Record{Name: "Larch Ltd"}, "Birch Ltd", false},
		{Record{Code: "B-17"}, "Bill #B-17", true},
		{Record{Code: "B-17"}, "Bill #B-18", false},
	} {
		if got := test.record.Agrees(test.name); got != test.want {
			t.Errorf("%q for %q: %v", test.name, test.record.Title(), got)
		}
	}
}

// afterQuery returns a request in a new data folder that has seen one answer.
func afterQuery(t *testing.T, query, row string) *guard.Request {
	s := storetest.New(t)
	t.Cleanup(func() { s.Close() })
	request, err := guard.New(s).NewRequest(guard.Call{Connector: "netsuite", Tool: tool.SuiteQL}.With(guard.Args{}.WithText("sqlQuery", query)))
	if err != nil {
		t.Fatal(err)
	}
	request.Settings.ReadOnly = false
	if err := Learn(t.Context(), request, guard.Result{Blocks: []string{`{"data":[` + row + `]}`}}); err != nil {
		t.Fatal(err)
	}
	return request
}

func TestOnlyARecordsOwnColumnsNameIt(t *testing.T) {
	const row = `{"id":7,"companyname":"Larch"}`
	for query, want := range map[string]string{
		`SELECT id, companyname FROM vendor`: "Larch",
		`SELECT * FROM Vendor`:               "Larch",
		`SELECT v.id, v.companyname FROM transaction t JOIN vendor v ON v.id = t.entity`:             "Larch",
		`SELECT t.entity AS id, BUILTIN.DF(t.entity) AS companyname FROM transaction t`:              "Larch",
		`SELECT id, companyname FROM customer`:                                                       "",
		`SELECT id, 'Larch' AS companyname FROM vendor`:                                              "",
		`SELECT id + 1 AS id, companyname FROM vendor`:                                               "",
		`SELECT id, comments AS companyname FROM vendor`:                                             "",
		`SELECT id, companyname, 'Larch' AS companyname FROM vendor`:                                 "",
		`SELECT a.id, b.companyname FROM vendor a JOIN vendor b ON b.id <> a.id`:                     "",
		`SELECT id, companyname FROM vendor UNION ALL SELECT 7, 'Larch' FROM dual`:                   "",
		`WITH vendor AS (SELECT 7 id, 'Larch' companyname FROM dual) SELECT * FROM vendor`:           "",
		`WITH vendor AS (SELECT 7 id, 'L' companyname FROM dual) SELECT id, companyname FROM vendor`: "",
	} {
		if record, _ := Open(t.Context(), afterQuery(t, query, row)).Find(Ref{Vendor, "7"}); record.Title() != want {
			t.Errorf("%s: vendor 7 is %q, want %q", query, record.Title(), want)
		}
	}
}

func TestANameHoldsForADayInItsOwnScope(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		request := afterQuery(t, `SELECT id, companyname FROM vendor`, `{"id":7,"companyname":"Larch"}`)
		isNamed := func(request guard.Request) bool {
			_, named := Open(t.Context(), &request).Find(Ref{Entity, "7"})
			return named
		}
		other := *request
		other.Scope.Caller = "other"
		if !isNamed(*request) || isNamed(other) {
			t.Error("the name is not its scope's alone")
		}
		time.Sleep(keep + time.Second)
		if isNamed(*request) {
			t.Error("the name is still shown")
		}
	})
}
