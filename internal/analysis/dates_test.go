package analysis

import (
	"strings"
	"testing"

	"nsx/internal/analysis/exactsql"
	"nsx/internal/table"
)

// Each condition is both nsx's and SQLite's, and must get one answer from the two.
func TestDateConditionsOnText(t *testing.T) {
	const refused = "refused"
	rows := parse("id|day|due|month|period|mixed",
		"1|2026-03-31|02/04/26|2026-03|Mar 2026|2026-04-02",
		"2|2026-04-01|05/03/26|2026-04|Apr 2026|2 April 2026 or so",
		"3|2026-04-02|05/03/26|2026-10|Oct 2026|2/4/26")
	for condition, want := range map[string]string{
		"due < '2026-04-01'":                            refused,
		"due = '2026-04-02'":                            refused,
		"due != '2026-04-02'":                           refused,
		"due >= '03/04/26'":                             refused,
		"due not between '2026-01-01' and '2026-03-31'": refused,
		"due in ('2026-04-02', '2026-03-05')":           refused,
		"due > day":                                     refused,
		"period >= 'Apr 2026'":                          refused,
		"period = '2026-04'":                            refused,
		"mixed = '2026-04-02'":                          refused,
		"due = '02/04/26'":                              "1",
		"due like '05/%'":                               "2 3",
		"period = 'Apr 2026'":                           "2",
		"period in ('Mar 2026', 'May 2026')":            "1",
		"month >= '2026-04'":                            "2 3",
		"month in ('2026-03', '2026-05')":               "1",
		"day < '2026-04-01'":                            "1",
	} {
		filtered, filterErr := Where(rows, []string{condition})
		queried, queryErr := selectIDs(t, rows, condition)
		if want == refused {
			wantError(t, filterErr, "dates")
			wantError(t, queryErr, "dates")
			continue
		}
		wantCells(t, queried, queryErr, want)
		if filterErr == nil {
			filtered, filterErr = Select(filtered, []string{"id"})
		}
		wantCells(t, filtered, filterErr, want)
	}

	months, err := Where(rows, []string{"month >= 2026-04-01 and day:quarter = 2026-Q2"})
	if err != nil || months.Len() != 2 {
		t.Errorf("a month does not count from its first day: %v, %v", months, err)
	}
	for _, condition := range []string{
		"'2026-04-01' > r.due", "due < date('now')", "date(due) < '2026-04-01'", "strftime('%Y', r.due) = '2026'",
		"day < '4/1/2026'", "id IN (SELECT id FROM r WHERE due < '2026-04-01')",
	} {
		if _, err := selectIDs(t, rows, condition); err == nil || !strings.Contains(err.Error(), "YYYY-MM-DD") {
			t.Errorf("%s: %v", condition, err)
		}
	}
	converted, err := selectIDs(t, rows, "id IN (SELECT id FROM (SELECT id, '20' || substr(due, 7) || '-' || substr(due, 4, 2) AS due FROM r) WHERE due < '2026-04')")
	wantCells(t, converted, err, "2 3")
}

func selectIDs(t *testing.T, rows *table.Table, condition string) (*table.Table, error) {
	statement, err := exactsql.Parse("SELECT id FROM r WHERE " + condition)
	if err != nil {
		t.Fatal(err)
	}
	answer, _, err := SQL(t.Context(), statement, []Named{{Name: "r", Table: rows}})
	return answer, err
}
