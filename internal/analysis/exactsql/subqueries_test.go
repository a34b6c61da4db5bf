package exactsql

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/table"
	_ "nsx/internal/testkit/seeded"
)

var keyNames = []string{"ref", "id", "amount", "day", "paid"}

func keyed(rows [][]string) *table.Table {
	t := table.OfText(keyNames, rows...)
	for i, kind := range []table.Kind{table.Text, table.ID, table.Number, table.Date, table.Bool} {
		t.Columns[i] = t.Columns[i].Infer(table.Hint{Kind: kind})
	}
	return t
}

func drawKeyed(t *rapid.T) *table.Table {
	choices := [][]string{{"", "a", "A", "1"}, {"", "1", "2"}, {"", "1", "1.50", "2"}, {"", "2026-01-02", "2026-01-03"}, {"", "true", "false"}}
	rows := make([][]string, rapid.IntRange(1, 8).Draw(t, "rows"))
	for row := range rows {
		for _, values := range choices {
			rows[row] = append(rows[row], rapid.SampledFrom(values).Draw(t, "cell"))
		}
	}
	return keyed(rows)
}

// subqueryTests compare columns of a with as many of b.
func subqueryTests(left, right []string) []string {
	var equal []string
	for i := range left {
		equal = append(equal, "b."+right[i]+" = a."+left[i])
	}
	all, row, keys := strings.Join(equal, " AND "), "(a."+strings.Join(left, ", a.")+")", "SELECT b."+strings.Join(right, ", b.")+" FROM b"
	return []string{
		"EXISTS (SELECT 1 FROM b WHERE " + all + ")",
		"NOT EXISTS (SELECT 1 FROM b WHERE " + all + ")",
		"(SELECT MAX(b.rowid) FROM b WHERE " + all + ")",
		"a.id NOT IN (SELECT b.id FROM b WHERE " + all + ")",
		row + " IN (" + keys + ")",
		row + " NOT IN (" + keys + ")",
		"NOT " + row + " IN (" + keys + ")",
	}
}

// plainly loads the tables as Run does, and runs a statement as it was typed, with no index.
func plainly(t *rapid.T, text string, tables map[string]*table.Table) (cells []string) {
	e := newEngine(tables)
	db := sql.OpenDB(e)
	defer db.Close()
	conn, err := db.Conn(t.Context())
	must(t, err)
	defer conn.Close()
	for _, s := range e.sources {
		must(t, s.create(t.Context(), conn))
	}
	must(t, e.load(t.Context(), conn, true))
	rows, err := conn.QueryContext(t.Context(), text)
	must(t, err)
	defer rows.Close()
	for rows.Next() {
		var cell sql.NullString
		must(t, rows.Scan(&cell))
		cells = append(cells, cell.String)
	}
	must(t, rows.Err())
	return cells
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSubqueriesAnswerAsPlainSQLiteDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tables := map[string]*table.Table{"a": drawKeyed(t), "b": drawKeyed(t)}
		left := rapid.SliceOfN(rapid.SampledFrom(keyNames), 1, 3).Draw(t, "left")
		right := slices.Clone(left)
		if rapid.Bool().Draw(t, "of unlike kinds") && left[0] != "day" { // a date is not compared with text
			right[0] = rapid.SampledFrom([]string{"ref", "id", "amount", "paid"}).Draw(t, "right")
		}
		test := rapid.SampledFrom(subqueryTests(left, right)).Draw(t, "test")
		for _, text := range []string{"SELECT " + test + " FROM a", "SELECT a.rowid FROM a WHERE " + test} {
			statement, err := Parse(text)
			must(t, err)
			answer, err := statement.Run(t.Context(), tables)
			must(t, err)
			var got []string
			for row := range answer.Columns[0].Cells.Len() {
				whole, _, _ := strings.Cut(answer.Columns[0].Cells.Text(row), ".")
				got = append(got, whole)
			}
			if want := plainly(t, text, tables); !slices.Equal(got, want) {
				t.Fatalf("%s gives %q, want %q", text, got, want)
			}
		}
	})
}

func TestSubqueriesDoNotScanForEachRow(t *testing.T) {
	const count = 1000
	tables := map[string]*table.Table{}
	for name, first := range map[string]int{"a": 0, "b": count} {
		var rows [][]string
		for n := first; n < first+count; n++ {
			rows = append(rows, []string{"R", fmt.Sprint(n), fmt.Sprint(n, ".25"), "2026-01-02", "true"})
		}
		tables[name] = keyed(rows)
	}
	keys := []string{"ref", "paid", "amount"} // only the last tells rows apart
	for _, test := range subqueryTests(keys, keys) {
		statement, err := Parse("SELECT COUNT(*) FROM a WHERE " + test)
		must(t, err)
		e, comparisons := newEngine(tables), 0
		e.compareBooleans = func(a, b string) int {
			comparisons++
			return compareBooleans(a, b)
		}
		answer, err := e.answer(t.Context(), statement)
		must(t, err)
		if comparisons > count*count/10 {
			t.Errorf("%s made %d comparisons for %d rows", test, comparisons, count)
		}
		want := "0"
		if strings.Contains(test, "NOT") {
			want = fmt.Sprint(count)
		}
		if got := answer.Columns[0].Cells.Text(0); got != want {
			t.Errorf("%s holds for %s rows, want %s", test, got, want)
		}
	}
}
