package notion

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/config"
	"nsx/internal/guard"
)

func request(tool, input string) *guard.Request {
	return &guard.Request{Call: guard.Call{Connector: "notion", Tool: tool, Input: jsontext.Value(input)}}
}

func decide(t *testing.T, request *guard.Request) guard.Decision {
	t.Helper()
	if (App{}).Claim(t.Context(), request) == guard.Unclaimed {
		return guard.Decision{}
	}
	decision, err := App{}.Before(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return decision
}

func TestModelLabelledCalls(t *testing.T) {
	data, err := os.ReadFile("testdata/calls.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		call := gjson.Parse(line)
		want := map[string]guard.Verdict{"allow": guard.Pass, "deny": guard.Deny}[call.Get("verdict").Str]
		if got := decide(t, request(call.Get("tool").Str, call.Get("args").Raw)); got.Verdict != want {
			t.Errorf("%s (%s): %v, %s", call.Get("id"), call.Get("why"), got.Verdict, got.Reason)
		}
	}
}

var allowed construct

var sqlCases = []struct {
	sql  string
	want construct
}{
	{"SELECT 1;; -- done", allowed},
	{"\uFEFFSELECT 1", allowed},
	{"SELECT 1 /* never closed; DROP TABLE t", allowed},
	{"SELECT 1 /*/; DROP TABLE t */", allowed},
	{"SELECT 1 -- a lone \r ends no comment; DROP TABLE t", allowed},
	{"SELECT a\u00a0DELETE FROM t", allowed},
	{"SELECT copy, export data, grant, edit, zipfile FROM t ORDER BY a, fsdir", allowed},
	{"SELECT a IS DISTINCT FROM zipfile, 'readfile(x)' FROM t WHERE a IN (fsdir)", allowed},
	{"WITH RECURSIVE edit(n) AS (VALUES (1)), b AS NOT MATERIALIZED (SELECT 2) SELECT * FROM edit", allowed},
	{"SELECT * FROM pragma_table_info('t')", allowed},

	{"SELECT 1 /* /* */; DROP TABLE t; /* */ */", secondStatement},
	{"SELECT @v(/*); DROP TABLE t; --*/)", secondStatement},
	{"SELECT [a]]; DROP TABLE t; --]", uninspectable},
	{"SELECT '--'; SELECT 2", secondStatement},
	{"SELECT 1\x00; DROP TABLE t", uninspectable},
	{"SELECT '\x00'", uninspectable},
	{"SELECT x'00''; DROP TABLE t; --'", allowed},
	{"SELECT x'0'", uninspectable},
	{"SELECT 1INTO t", uninspectable},
	{"SELECT (1", uninspectable},
	{"SELECT 1)", uninspectable},
	{"", uninspectable},
	{"-- nothing", uninspectable},
	{"WITH c AS (SELECT 1)", uninspectable},

	{"WITH c AS (DELETE FROM t RETURNING *) SELECT * FROM c", write},
	{"WITH c AS (TRUNCATE t) SELECT 1", write},
	{"WITH c(a) AS (SELECT 1) REPLACE INTO t SELECT * FROM c", write},
	{"SELECT * FROM t FOR UPDATE", write},
	{"SELECT * FROM pragma_optimize", write},
	{"SELECT 1 DROP TABLE t", schemaChange},
	{"SELECT ?1INTO t", export},
	{"COPY (SELECT 1) TO STDOUT", export},
	{"WITH c AS (SELECT 1) VALUES (1)", otherStatement},
	{"EXPLAIN SELECT 1", otherStatement},
	{"ſelect 1", otherStatement},
	{"\vSELECT 1", otherStatement},

	{"SELECT * FROM t\nATTACH DATABASE 'f' AS f", malformed},
	{"SELECT * FROM t\nEXPORT DATA OPTIONS(uri='f') AS SELECT 1", malformed},
	{"SELECT * FROM t\nSELECT * FROM u", malformed},
	{"SELECT 1 ORDER BY 1 UNION SELECT 2 PRAGMA a = 1", malformed},

	{`SELECT "WriteFile" /**/ ('f', a) FROM t`, fileFunction},
	{"SELECT [edit](a), 1 FROM t", fileFunction},
	{"SELECT CAST(edit(a) AS materialized(1)) FROM t", fileFunction},
	{"SELECT 1, edit(a) AS materialized FROM t", fileFunction},
	{"SELECT * FROM 'fsdir'('.')", fileFunction},
	{"SELECT * FROM t JOIN t u ON t.a = u.a, main.fsdir WHERE path = '.'", fileFunction},
	{"SELECT * FROM (t, (zipfile))", fileFunction},
}

func TestSQL(t *testing.T) {
	for _, c := range sqlCases {
		var got construct
		if _, objection := checkSelect(c.sql); objection != nil {
			got = objection.construct
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.sql, got.rule, c.want.rule)
		}
	}
	for _, excess := range []string{strings.Repeat(" ", maxSQLBytes), strings.Repeat(", :a", maxDefinitions+1)} {
		if _, objection := checkSelect("SELECT 1" + excess); objection == nil || objection.construct != uninspectable {
			t.Errorf("SQL past a limit (%.10q…) got %v", excess, objection)
		}
	}
}

func TestCalls(t *testing.T) {
	const query, update, drop = "notion-query-data-sources", "notion-update-data-source", `{"query":"DROP TABLE t"}`
	for _, c := range []struct {
		tool, input string
		want        guard.Verdict
	}{
		{query, ``, guard.Pass},
		{query, `"{\"query\":\"SELECT 1\"}"`, guard.Pass},
		{query, `{"data":{"filter":{"query":"DROP TABLE t"},"in_trash":true}}`, guard.Pass},
		{query, `{"query":"DROP TABLE t","query":"SELECT 1"}`, guard.Deny},
		{query, `{"data":"{\"query\":\"SELECT 1\",\"query\":\"DROP TABLE t\"}"}`, guard.Deny},
		{query, `{"Data":{"QUERY":"DROP TABLE t"}}`, guard.Deny},
		{query, `{"\u017fq\u006c":"DROP TABLE t"}`, guard.Deny},
		{query, `{"data":{"data":` + drop + `}}`, guard.Deny},
		{query, `{"data":"\"{\\\"sql\\\":\\\"DROP TABLE t\\\"}\""}`, guard.Deny},
		{query, `{"data":"{} {}"}`, guard.Deny},
		{query, `{"data":null}`, guard.Deny},
		{query, `null`, guard.Deny},
		{query, strings.Repeat(`{"data":`, 20) + "{}" + strings.Repeat("}", 20), guard.Deny},

		{"notion_notion_query_data_sources", drop, guard.Deny},
		{"notion.Notion-Query-Multiple-Data-Sources", drop, guard.Deny},
		{"API-post-database-query", drop, guard.Deny},
		{"query_data_source_by_values", drop, guard.Pass},
		{"query", drop, guard.Pass},

		{update, `{"statements":"ADD COLUMN \"Drop; column\" SELECT('a':red); RENAME COLUMN \"A\" TO \"B\";"}`, guard.Ask},
		{update, `{"statements":"add column \"A\" TEXT, drop/**/column \"B\""}`, guard.Deny},
		{update, `{"data":{"Statements":"DROP \"B\""}}`, guard.Deny},
		{update, `{"statements":"ADD COLUMN \"A TEXT"}`, guard.Deny},
		{update, `{"statements":"ADD COLUMN \"A\" TEXT\nDROP\u00a0\"B\""}`, guard.Deny},
		{update, `{"statements":"ADD COLUMN \"A\" TEXT -- ; DROP COLUMN \"B\""}`, guard.Deny},
		{update, `{"statements":"ADD COLUMN \"A\\\"\" TEXT; DROP COLUMN \"B\\\"\""}`, guard.Deny},
		{update, `{"statements":"ADD COLUMN \"Drop column\" TEXT"}`, guard.Ask},
		{update, `{"statements":"CLEAR \"A\""}`, guard.Deny},
		{update, `{"statements":["DROP COLUMN \"B\""]}`, guard.Deny},
		{update, `{"in_trash":"true"}`, guard.Deny},
		{update, `{"in_trash":false,"statements":" ","description":"DROP COLUMN"}`, guard.Pass},
		{"API-update-a-data-source", `{"properties":{"Salary":null}}`, guard.Deny},
		{"API-update-a-data-source", `{"properties":"{\"Region\":{\"rich_text\":{}}}"}`, guard.Ask},
	} {
		if got := decide(t, request(c.tool, c.input)); got.Verdict != c.want {
			t.Errorf("%s %s: got %v (%s), want %v", c.tool, c.input, got.Verdict, got.Reason, c.want)
		}
	}
}

func TestBreakGlassNeedsTheSettingAndTheClaim(t *testing.T) {
	for _, c := range []struct {
		group, claim string
		lifted       bool
	}{
		{"data-team", `["sales","Data-Team"]`, true},
		{"data-team", `["data-team-interns"]`, false},
		{"data-team", ``, false},
		{"", `[""]`, false},
	} {
		call := request("notion-query-data-sources", `{"query":"DELETE FROM t","claims":{"groups":["data-team"]}}`)
		settings, err := config.Empty().With("", []config.Assignment{{Setting: breakGlassGroup.Setting(), Text: c.group}})
		if err != nil {
			t.Fatal(err)
		}
		call.Settings, call.Claims = settings.For(""), guard.Claims{"groups": jsontext.Value(c.claim)}
		got := decide(t, call)
		if (got.Verdict == guard.Pass) != c.lifted || slices.Contains(got.Overrides, "notion-break-glass") != c.lifted {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestTables(t *testing.T) {
	got, err := App{}.Tables(t.Context(), request("notion-query-data-sources",
		`{"data":{"data_source_urls":["collection://a"],"query":"SELECT c FROM main.\"collection://B\" b, (SELECT d FROM e) JOIN 'f' WHERE g IN h"}}`))
	if want := []string{"collection://b", "e", "f", "h", "collection://a"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
