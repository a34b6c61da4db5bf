package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nsx/internal/netsuite/rules"
	"nsx/internal/suiteql"
)

func TestOverridesAndSettings(t *testing.T) {
	const limit, hard = "SELECT id FROM item LIMIT 5", "SELECT COUNT(*) FROM item WHERE ROWNUM < 9"
	for _, c := range []struct {
		query   string
		options rules.Options
		want    string
	}{
		{limit, rules.Options{Description: "five items [nolint]"}, "warn [limit-clause]"},
		{limit, rules.Options{Description: "[a] [NoLint: type-literal, Limit_Clause]"}, "warn [limit-clause]"},
		{limit + " -- [nolint:limit-clause]", rules.Options{}, "warn [limit-clause]"},
		{limit, rules.Options{Description: "[nolint:type-literal] nolint [nolint:]"}, "deny []"},
		{"SELECT '[nolint]' FROM item LIMIT 5", rules.Options{}, "deny []"},
		{"SELECT id FROM item /* [nolint] */", rules.Options{}, "allow []"},
		{hard + " /* [nolint] */", rules.Options{Actions: map[string]string{"rownum-with-aggregate": "off"}}, "deny []"},
		{limit, rules.Options{Actions: map[string]string{"limit-clause": "off"}}, "allow []"},
		{limit, rules.Options{Actions: map[string]string{"limit-clause": "warn"}}, "warn []"},
		{"SELECT * FROM item", rules.Options{Actions: map[string]string{"select-star": "deny"}}, "deny []"},
	} {
		report := rules.Check(c.query, c.options)
		if got := fmt.Sprint(report.Verdict, " ", report.Overridden); got != c.want {
			t.Errorf("%s with %+v: got %s, want %s", c.query, c.options, got, c.want)
		}
	}
}

func TestStaleFactsOnlyWarn(t *testing.T) {
	for _, query := range []string{"SELECT id FROM lately_added", "SELECT id FROM transaction WHERE type = 'CustCred' AND approvalstatus = 2"} {
		if got := rules.Check(query, rules.Options{Catalog: account{}}).Verdict; got != rules.Warn {
			t.Errorf("%s: got %s", query, got)
		}
	}
}

func TestWording(t *testing.T) {
	report := rules.Check("SELECT *\nFROM transaction WHERE type IN ('invoice', 'creditmemo')", rules.Options{})
	const want = `This query was not run.
Denied by type-literal (line 2, column 33, and 1 more place): 'invoice' is a record id; in type it is 'CustInvc'. It matches no transaction, so those rows are missing and their total is empty. Use the code.
Warning select-star (line 1, column 8): * selects every column. NetSuite's tables are wide, so the result is slow and large. Name the columns that you need.
Corrected query:
SELECT *
FROM transaction WHERE type IN ('CustInvc', 'CustCred')
If the query is right as it stands, add [nolint:type-literal] to the call's description; that is audited.`
	if got := report.Denial(); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := rules.Check("SELECT id FROM item LIMIT 5 OFFSET 5", rules.Options{}).Denial(); strings.Contains(got, "nolint") {
		t.Errorf("a hard denial offers an override:\n%s", got)
	}
	doubts := rules.Check("WITH c AS (SELECT SUM(total) n FROM transaction) SELECT n FROM c", rules.Options{}).Doubts()
	if len(doubts) != 1 || !strings.HasPrefix(doubts[0], "Warning sum-without-type") {
		t.Errorf("doubts: %q", doubts)
	}
}

func TestQueriesAsPeoplePasteThem(t *testing.T) {
	const clean = "SELECT type, COUNT(*) -- all\nFROM transaction\nWHERE ROWNUM <= 5\nGROUP BY type"
	for _, pasted := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", "\u00a0"), "```sql\n" + clean + ";\n```\n", "```\n" + clean + "\n```", "```" + clean + "```",
	} {
		if report := rules.Check(pasted, rules.Options{}); !slices.Equal(report.Rules(), []string{"rownum-with-aggregate"}) || report.Fixed == "" {
			t.Errorf("%q gets %v and the fix %q", pasted, report.Rules(), report.Fixed)
		}
	}
}

// longQuery repeats a part, with its number for each # and the one before for each ^, up to a size.
type longQuery struct{ name, opening, part, closing string }

func (q longQuery) ofSize(size int) string {
	var text strings.Builder
	text.WriteString(q.opening)
	last := 0
	for ; text.Len() < size-2*len(q.part)-len(q.closing)-100; last++ {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(q.part, "#", fmt.Sprint(last+1)), "^", fmt.Sprint(last)))
	}
	return text.String() + strings.ReplaceAll(q.closing, "#", fmt.Sprint(last))
}

func longQueries() []longQuery {
	const joined = " FROM transaction t JOIN transactionline tl ON tl.transaction = t.id"
	return []longQuery{
		{"and", "SELECT SUM(t.total)" + joined + " WHERE 1 = 1", " AND tl.c# = tl.c^", ""},
		{"or", "SELECT id FROM transaction WHERE 1 = 0", " OR type = 'invoice' OR memo = ''", ""},
		{"concat", "SELECT 'a'", " + 'b'", " FROM dual"},
		{"sum", "SELECT SUM(0", " + t.foreigntotal * tl.netamount", ")" + joined},
		{"sums", "SELECT 1", ", SUM(tl.netamount)", joined},
		{"case", "SELECT SUM(CASE", " WHEN tl.c# = 1 THEN t.total", " END)" + joined},
		{"union", "SELECT SUM(v) FROM (SELECT 1 v FROM dual", " UNION ALL SELECT total FROM transaction WHERE id > #", ")"},
		{"rownums", "SELECT 1 FROM dual", " UNION (SELECT id FROM item WHERE ROWNUM < 5 ORDER BY id)", ""},
		{"join", "SELECT SUM(t0.total) FROM transaction t0", " LEFT JOIN transactionline t# ON t#.transaction = t^.id AND c# = 1", ""},
		{"cte", "WITH c0 AS (SELECT * FROM transaction)", ", c# AS (SELECT a.total + b.total total, a.* FROM c^ a, c^ b)", " SELECT SUM(total) FROM c# WHERE type = 'x'"},
		{"in", "SELECT id FROM item WHERE id IN (0", ", #", ")"},
		{"types", "SELECT 1 FROM transaction WHERE type = 'VendBill' AND (1 = 0", " OR type = 'T#' OR total > #", ")"},
		{"brackets", "SELECT ", "[{", ""},
	}
}

// A chain that cost quadratic time or a stack frame for each link would not finish.
func TestLongChains(t *testing.T) {
	for _, q := range longQueries() {
		report := rules.Check(q.ofSize(suiteql.MaxBytes/4), rules.Options{})
		if parsed := report.Analysis != nil; parsed != (q.name != "brackets") || len(report.Findings) > 100 {
			t.Errorf("%s: %d findings, syntax error %v", q.name, len(report.Findings), report.Syntax)
		}
	}
}

func TestPastTheLimits(t *testing.T) {
	for _, query := range []string{"SELECT " + strings.Repeat("(", 100_000), "SELECT 1" + strings.Repeat(" ", suiteql.MaxBytes)} {
		report := rules.Check(query, rules.Options{})
		if report.Verdict != rules.Warn || !report.Syntax.OverLimit || !strings.Contains(report.Warnings()[0], "the limit of") {
			t.Errorf("got %s %q", report.Verdict, report.Warnings())
		}
	}
}

func BenchmarkLongChains(b *testing.B) {
	for _, q := range longQueries() {
		for _, size := range []int{suiteql.MaxBytes / 10, suiteql.MaxBytes} {
			b.Run(fmt.Sprint(q.name, "/", size), func(b *testing.B) {
				query := q.ofSize(size)
				b.SetBytes(int64(len(query)))
				for b.Loop() {
					rules.Check(query, rules.Options{})
				}
			})
		}
	}
}
