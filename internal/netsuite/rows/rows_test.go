package rows

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/results"
	"nsx/internal/table"
	_ "nsx/internal/testkit/seeded"
)

func fetch(name string, args guard.Args, payload string, account Account) (*table.Table, *Fetched, error) {
	fetched, err := Read(guard.Call{Tool: name}.With(args), payload, account)
	if err != nil {
		return nil, nil, err
	}
	joined, err := fetched.Join([]results.Page{fetched.Page})
	return joined, fetched, err
}

func TestTotalsFollowLineage(t *testing.T) {
	const (
		lines  = " FROM transaction t JOIN transactionline l ON l.transaction = t.id"
		ledger = lines + " JOIN transactionaccountingline a ON a.transaction = l.transaction AND a.transactionline = l.id"
		owners = " FROM customer c LEFT JOIN transaction t ON t.entity = c.id"
		same   = `[{"k":1,"x":5},{"k":1,"x":5}]`
		differ = `[{"k":1,"x":5},{"k":2,"x":5}]`
	)
	for _, c := range []struct {
		sql, rows string
		account   Account
		want      table.Hazard
	}{
		{sql: "SELECT currency k, foreigntotal x FROM transaction", rows: differ, want: table.Currencies},
		{sql: "SELECT BUILTIN.DF(currency) k, foreigntotal x FROM transaction", rows: same},
		{sql: "SELECT id k, foreigntotal x FROM transaction", rows: differ, want: table.Currencies},
		{sql: "SELECT id k, foreigntotal x FROM transaction", rows: differ, account: Account{OneCurrency: true}},
		{sql: "SELECT id k, foreigntotal x FROM transaction WHERE currency = 1", rows: differ},
		{sql: "SELECT SUM(foreigntotal) x FROM transaction", rows: `[{"x":5}]`, want: table.Currencies},
		{sql: "SELECT entity k, COUNT(*) x FROM transaction GROUP BY entity", rows: differ},
		{sql: "SELECT t.id k, t.foreigntotal x" + lines + " WHERE t.currency = 1", rows: same, want: table.Repeated},
		{sql: "SELECT t.id k, t.foreigntotal x" + lines + " WHERE t.currency = 1", rows: differ},
		{sql: "SELECT t.id k, l.foreignamount x" + lines + " WHERE t.currency = 1", rows: same, want: table.MainLines},
		{sql: "SELECT t.id k, l.foreignamount x" + lines + " WHERE l.mainline = 'F'", rows: same},
		{sql: "SELECT l.subsidiary k, a.amount x" + ledger + " WHERE a.accountingbook = 1", rows: differ, want: table.Subsidiaries},
		{sql: "SELECT l.subsidiary k, a.amount x" + ledger, rows: differ, account: Account{OneBook: true, BaseCurrency: map[string]string{"1": "USD", "2": "USD"}}},
		{sql: "SELECT a.accountingbook k, a.amount x" + ledger + " WHERE l.subsidiary = 1", rows: differ, want: table.Books},
		{sql: "SELECT a.account k, SUM(a.amount) x" + ledger + " WHERE l.subsidiary = 1 AND a.accountingbook = 1 GROUP BY a.account", rows: differ},
		{sql: "SELECT c.id k, c.creditlimit x" + owners, rows: same, want: table.Repeated},
		{sql: "SELECT c.category k, SUM(c.creditlimit) x" + owners + " GROUP BY c.category", rows: differ, want: table.Repeated},
		{sql: "SELECT c.id k, c.creditlimit x" + owners + " WHERE t.id IS NULL", rows: differ},
		{sql: "SELECT t.entity k, c.creditlimit x" + owners + " GROUP BY t.entity, c.creditlimit", rows: differ},
		{sql: "SELECT c.category k, COUNT(c.id) x" + owners + " GROUP BY c.category", rows: differ},
		{sql: "SELECT type k, COUNT(*) x FROM transaction GROUP BY ROLLUP(type)", rows: differ, want: table.Nested},
		{sql: "SELECT id k, entity x FROM transaction", rows: differ, want: table.NotAdditive},
		{sql: "SELECT id k, exchangerate x FROM transaction", rows: differ, want: table.NotAdditive},
		{sql: "SELECT currency k, AVG(foreigntotal) x FROM transaction GROUP BY currency", rows: same, want: table.NotAdditive},
	} {
		got, _, err := fetch(tool.SuiteQL, guard.Args{}.WithText("sqlQuery", c.sql), c.rows, c.account)
		if err != nil {
			t.Fatal(err)
		}
		x, _ := got.Column("x")
		if refusal := got.CheckTotal(x, got.All()); (refusal == nil) != (c.want == "") || refusal != nil && refusal.Hazard != c.want {
			t.Errorf("%s on %s: got %v, want %q", c.sql, c.rows, refusal, c.want)
		}
	}
}

func TestCompleteness(t *testing.T) {
	data := func(count int) string { return "[" + strings.TrimSuffix(strings.Repeat(`{"a":1},`, count), ",") + "]" }
	const query = `{"sqlQuery":"SELECT a FROM b","pageSize":5,"pageIndex":0}`
	for _, c := range []struct{ tool, input, payload, want string }{
		{tool.SuiteQL, query, `{"totalResults":7,"pageSize":5,"data":` + data(7) + `}`, "complete "},
		{tool.SuiteQL, query, `{"totalResults":7,"pageIndex":0,"data":` + data(5) + `}`, "partial 1"},
		{tool.SuiteQL, query, `{"totalResults":7,"pageIndex":1,"hasNextPage":false,"data":` + data(2) + `}`, "partial 0"},
		{tool.SuiteQL, query, `{"hasNextPage":true,"data":` + data(5) + `}`, "partial 1"},
		{tool.SuiteQL, query, `{"data":` + data(3) + `}`, "unknown "},
		{tool.SuiteQL, query, `{"totalResults":0,"data":[]}`, "empty "},
		{tool.SuiteQL, query, `{"totalResults":3,"data":[{"a":1},{"a":2},{"a`, "partial "},
		{tool.SuiteQL, `{"sqlQuery":"SELECT a FROM b"}`, `{"totalResults":5000,"data":` + data(5000) + `}`, "partial 0"},
		{tool.SuiteQL, `{"sqlQuery":"SELECT a FROM b FETCH FIRST 3 ROWS ONLY"}`, `{"totalResults":3,"data":` + data(3) + `}`, "partial "},
		{tool.SavedSearch, `{"range_end":4}`, data(4), "partial 4"},
		{tool.SavedSearch, `{"range_end":4}`, data(3), "complete "},
		{tool.SavedSearch, `{"range_start":4,"range_end":8}`, data(3), "partial 0"},
		{tool.SavedSearch, `{"range_end":3000}`, data(1000), "partial 1000"},
		{tool.SavedSearch, `{"range_end":4}`, data(0), "empty "},
	} {
		args, _ := guard.Call{Input: []byte(c.input)}.Args()
		got, fetched, err := fetch(c.tool, args, c.payload, Account{})
		if err != nil {
			t.Fatalf("%.70s: %v", c.payload, err)
		}
		if state := fmt.Sprint(got.Completeness, " ", fetched.Rest.Text("pageIndex"), fetched.Rest.Text("range_start")); state != c.want {
			t.Errorf("%s %.70s: got %q (%s), want %q", c.input, c.payload, state, got.Missing, c.want)
		}
	}
}

func FuzzEnvelope(f *testing.F) {
	for _, seed := range []string{`{"totalResults":2,"data":[{"a":1e3,"a":"x"},{"b":{"c":[]}}]}`, `[{},{}]`, `[{"a":1},{"a":2,"b`, `{"items":[],"hasMore":true}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		got, fetched, err := fetch(tool.SuiteQL, guard.Args{}.WithText("sqlQuery", "SELECT * FROM transaction"), payload, Account{})
		if err != nil {
			return
		}
		for _, c := range got.Columns {
			if c.Len() != fetched.Page.Rows {
				t.Errorf("column %q has %d of %d rows", c.Name, c.Len(), fetched.Page.Rows)
			}
		}
		(results.Summary{Table: got}).Full()
	})
}

func TestTheQuickStartChangesNoCell(t *testing.T) {
	keys := []string{`"a"`, `"b"`, `"\u0061"`, `"é"`, `""`}
	values := []string{"1", "-0.50", "0", `"x"`, `""`, `"q\"\n\u00e9é"`, "null", "true", "false", ` 7 `}
	unusual := []string{"1e3", "01", "1.", "-", "nullx", `{"c":[1]}`, `"\ud83d"`, "\"\xff\"", "\"\n\"", `"\x"`, "1,", "1},", `"`, ""}
	rapid.Check(t, func(t *rapid.T) {
		member := rapid.Custom(func(t *rapid.T) string {
			from := values
			if rapid.IntRange(0, 20).Draw(t, "luck") == 7 {
				from = unusual
			}
			return rapid.SampledFrom(keys).Draw(t, "key") + ":" + rapid.SampledFrom(from).Draw(t, "value")
		})
		var rows []string
		for _, members := range rapid.SliceOf(rapid.SliceOfN(member, 1, 4)).Draw(t, "rows") {
			rows = append(rows, "{"+strings.Join(members, ", ")+"}")
		}
		rows = slices.Repeat(rows, rapid.SampledFrom([]int{1, 300}).Draw(t, "times"))
		frame := rapid.SampledFrom([]string{"[…]", "\uFEFF" + `{"count":[1],"data": [ … ],"totalResults":9}`, "[…,]", "[…"}).Draw(t, "frame")
		payload := strings.Replace(frame, "…", strings.Join(rows, ",\n"), 1)

		var quick, slow table.JSONRows
		_, quickErr := readEnvelope(payload, &quick, 0)
		slowErr := new(envelope).read(newDecoder(payload), &slow, 0)
		got, gotQuoted := quick.Table()
		want, wantQuoted := slow.Table()
		isCut := errors.Is(slowErr, io.ErrUnexpectedEOF) && slow.Len() > 0
		if got.Render(table.Bounds{}) != want.Render(table.Bounds{}) || !slices.Equal(gotQuoted, wantQuoted) || (quickErr == nil) != (slowErr == nil || isCut) {
			t.Fatalf("%.300q: %v against %v", payload, quickErr, slowErr)
		}
	})
}
