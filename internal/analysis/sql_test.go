package analysis

import (
	"context"
	"database/sql"
	"errors"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nsx/internal/analysis/exactsql"
	"nsx/internal/table"
)

// ask runs a statement over tables called a and b.
func ask(ctx context.Context, text string, tables ...*table.Table) (*table.Table, error) {
	statement, err := exactsql.Parse(text)
	if err != nil {
		return nil, err
	}
	var inputs []Named
	for i, t := range tables {
		inputs = append(inputs, Named{string(rune('a' + i)), t})
	}
	got, _, err := SQL(ctx, statement, inputs)
	return got, err
}

func TestSQLSumsAgreeWithBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ledger := drawLedger(t)
		amounts, others := ledger.Columns[2], ledger.Columns[3]
		net := new(big.Rat).Sub(bigSum(amounts), new(big.Rat).Mul(bigSum(others), rat("1.07")))
		for text, want := range map[string]*big.Rat{
			"SELECT SUM(amount) FROM a": bigSum(amounts),
			"SELECT SUM(s) FROM (SELECT -TOTAL(-amount) AS s FROM a GROUP BY account)":                                     bigSum(amounts),
			"SELECT SUM(amount) OVER (ORDER BY rowid) FROM a ORDER BY rowid DESC LIMIT 1":                                  bigSum(amounts),
			"SELECT SUM(amount) OVER (ORDER BY rowid ROWS 0 PRECEDING) FROM a":                                             bigSum(amounts),
			"SELECT SUM(COALESCE(amount, 0) - IFNULL(other, 0) * 1.07) FROM a GROUP BY day":                                net,
			"WITH t AS (SELECT TOTAL(amount) x, TOTAL(other) y FROM a) SELECT x - y - CASE WHEN 1 THEN y * .07 END FROM t": net,
		} {
			got, err := ask(t.Context(), text, ledger)
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			if sum := bigSum(got.Columns[0]); sum.Cmp(want) != 0 {
				t.Fatalf("%s: %s, want %s", text, sum.FloatString(8), want.FloatString(8))
			}
		}
	})
}

func journal() *table.Table {
	return parse("doc|day|debit|credit|posted|Memo Text|code", "1|2026-01-31|0.30|0.10|T|a - b|007", "2|2026-02-01|10.00|9.00|F|c|10", "3|2026-02-02|9.00||T||9")
}

func TestSQLAnswers(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT doc FROM a WHERE debit - credit = 0.2":                           "1",
		"SELECT debit FROM a WHERE debit > 5 ORDER BY debit":                     "9.00 10.00",
		"SELECT doc FROM a GROUP BY doc HAVING SUM(debit) > 9.5":                 "2",
		"SELECT doc / 2, AVG(debit) FROM a WHERE doc = '1'":                      "0.5|0.30",
		"SELECT ROUND(2.675, 2), ROUND(-0.5), 1.0 / 3, 1 / 0, 7 / 2":             "2.68|-1|0.33333333333333||3",
		"SELECT 90071992547409.93 + 0.01, 9223372036854775807 + 1":               "90071992547409.94|9223372036854775808",
		"SELECT posted, day, code FROM a WHERE posted = 'T' AND posted = TRUE":   "true|2026-01-31|007 true|2026-02-02|9",
		"SELECT DISTINCT posted FROM a WHERE NOT posted":                         "false",
		`SELECT [Memo Text] || ' - 1' /* ; */ FROM a LIMIT 1; -- done`:           "a - b - 1",
		"SELECT x.doc, y.* FROM a x JOIN a y USING (code) WHERE x.doc = 2":       "2|2|2026-02-01|10.00|9.00|false|c|10",
		"SELECT x.doc, y.debit FROM a x LEFT JOIN a AS y ON y.doc = x.doc + 2":   "1|9.00 2| 3|",
		"SELECT SUM(debit) FILTER (WHERE posted) - SUM(credit), COUNT(*) FROM a": "0.20|3",
		"SELECT SUM(debit), MAX(day) FROM a WHERE 0":                             "|",
		"SELECT strftime('%Y', day) + 1, date(day, '+1 day') FROM a LIMIT 1":     "2027|2026-02-01",
		"SELECT debit - LAG(debit) OVER w FROM a WINDOW w AS (ORDER BY doc)":     " 9.70 -1.00",
	} {
		t.Run(text, func(t *testing.T) {
			got, err := ask(t.Context(), text, journal())
			wantCells(t, got, err, want)
		})
	}
}

// On small integers floats are exact too, so rewriting must change no answer.
func TestSQLKeepsTheMeaningOfAnExpression(t *testing.T) {
	plain, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer plain.Close()
	var expression func(t *rapid.T, depth int) string
	expression = func(t *rapid.T, depth int) string {
		if depth == 0 {
			return rapid.SampledFrom([]string{"1", "2", "7", "NULL", "x", "t.x", "0x1e", "'3'"}).Draw(t, "leaf")
		}
		form := rapid.SampledFrom([]string{"@", "@ + @", "@ - @", "@ * @", "@ / @", "@ % @", "- @", "~ @", "(@)", "@ < @", "@ & @", "(NOT @)", "@ AND @",
			"@ IS NOT @", "(@ BETWEEN (@) AND @)", "(@ IN (@, @))", "CASE @ WHEN @ THEN @ ELSE @ END", "abs(@ + 0)", "CAST(@ AS INT)", "(SELECT @)",
			"@ COLLATE nocase", "1 || 2", "EXISTS (SELECT 1 WHERE @)", "@ IS DISTINCT FROM @"}).Draw(t, "form")
		for strings.Contains(form, "@") {
			form = strings.Replace(form, "@", expression(t, depth-1), 1)
		}
		return form
	}
	rapid.Check(t, func(t *rapid.T) {
		text := "SELECT " + expression(t, 3) + " y FROM (SELECT 5 AS x) t"
		var want sql.NullString
		if err := plain.QueryRow(text).Scan(&want); err != nil {
			t.Fatal(err)
		}
		if got, err := ask(t.Context(), text); err != nil || cellsOf(got) != want.String {
			t.Fatalf("%s: got %v, %v; want %s", text, got, err, want.String)
		}
	})
}

func TestSQLLeavesOtherDatabasesAlone(t *testing.T) {
	got, err := ask(t.Context(), "SELECT SUM(0.1) + ROUND(0.2, 1)")
	wantCells(t, got, err, "0.3")
	other, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	var sum float64
	if err := other.QueryRow("SELECT SUM('text')").Scan(&sum); err != nil {
		t.Errorf("SUM is no longer SQLite's own: %v", err)
	}
}

func TestSQLRefusals(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "copy.db")
	const readOnly = "only a SELECT"
	for text, want := range map[string]string{
		"ATTACH '" + file + "' AS x":            readOnly,
		"VACUUM INTO '" + file + "'":            readOnly,
		"SELECT 1; VACUUM INTO '" + file + "'":  "more than one statement",
		"SELECT load_extension('" + file + "')": readOnly,
		"PRAGMA table_list":                     readOnly,
		"SELECT * FROM pragma_database_list":    readOnly,
		"SELECT * FROM sqlite_dbpage":           readOnly,
		"WITH x AS (SELECT 1) DELETE FROM a":    readOnly,
		" ; ":                                   "is empty",
		"SELECT debt FROM a":                    `did you mean "debit"`,
		`SELECT SUM("debt") FROM a`:             `did you mean "debit"`,
		"SELECT memo_text FROM a":               `write it as "Memo Text"`,
		"SELECT * FROM transactions":            "a saved result's id",
		"SELECT FROM a":                         "syntax error",
		"SELECT day + 30 FROM a":                "for dates, use",
		"SELECT printf('%.*c', 3000000, 'x') || printf('%.*c', 3000000, 'x')":                                    "larger than 4 MB",
		"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT printf('%.*c', 3000000, 'x') FROM n": "more than 256 MB",
		"SELECT " + strings.Repeat("(", 300) + "1" + strings.Repeat(")", 300):                                    "nests deeper",
	} {
		_, err := ask(t.Context(), text, journal())
		wantError(t, err, want)
	}
	if made, _ := os.ReadDir(folder); len(made) > 0 {
		t.Errorf("a statement made %s", made[0].Name())
	}
}

func TestSQLStopsAtItsTimeLimit(t *testing.T) {
	late := errors.New("too late")
	for _, condition := range []string{"i < 0", "i = 1"} { // before its first row, and after it
		ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, late)
		_, err := ask(ctx, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE "+condition)
		if cancel(); !errors.Is(err, late) {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestSQLDoubtsTheSumsThatAggRefuses(t *testing.T) {
	people := parse("customer|contact", "A|x", "B|y", "B|z")
	for text, want := range map[string]string{
		"SELECT SUM(amount) FROM a":                                                             "several currencies",
		"SELECT customer, ROUND(AVG(amount), 2) FROM a GROUP BY 1":                              "several currencies",
		"SELECT SUM(x) FROM (SELECT amount AS x FROM a)":                                        "several currencies",
		"SELECT SUM(amount) OVER () FROM a":                                                     "several currencies",
		"SELECT currency, SUM(amount) FROM a GROUP BY 1":                                        "",
		"SELECT SUM(amount) FROM a WHERE customer = 'B'":                                        "",
		"SELECT SUM(CASE WHEN currency = 'EUR' THEN amount ELSE 0 END), COUNT(amount) FROM a":   "",
		"SELECT SUM(s.amount) FROM a s JOIN b USING (customer) WHERE currency = 'USD'":          "a join may have repeated",
		"SELECT SUM(amount) FROM a, b WHERE a.customer = b.customer GROUP BY contact, currency": "",
		"SELECT SUM(amount - NULLIF(amount, 4)) FROM a WHERE currency = 'USD'":                  "met a blank",
	} {
		t.Run(text, func(t *testing.T) {
			got, err := ask(t.Context(), text, sales(), people)
			if err != nil {
				t.Fatal(err)
			}
			if wantNote(t, got, want); want == "" && len(got.AllNotes()) > 0 {
				t.Errorf("a false alarm: %q", got.AllNotes())
			}
		})
	}
}

func TestSQLCannotLaunderAnAmount(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT amount AS x FROM a":                                       "n/a",
		"SELECT -amount * 2 AS x FROM a":                                  "n/a",
		"SELECT DISTINCT amount AS x FROM a":                              "n/a",
		"SELECT SUM(amount) AS x FROM a":                                  "n/a",
		"SELECT SUM(amount) AS x FROM a GROUP BY currency":                "n/a",
		"WITH t(y) AS (SELECT amount FROM a) SELECT y + 0 AS x FROM t":    "n/a",
		"SELECT * FROM (SELECT amount AS x FROM a)":                       "n/a",
		"SELECT 1 AS x UNION ALL SELECT amount FROM a":                    "n/a",
		"SELECT amount AS x FROM b, a WHERE a.currency = 'EUR'":           "n/a",
		"SELECT amount AS x FROM a WHERE currency = 'USD'":                "13.50",
		"SELECT SUM(amount) x FROM a WHERE currency = 'USD' GROUP BY day": "13.50",
	} {
		t.Run(text, func(t *testing.T) {
			derived, err := ask(t.Context(), text, sales(), parse("n", "1", "2"))
			if err != nil {
				t.Fatal(err)
			}
			got, _, err := Aggregate(derived, nil, Measures{Sum: []string{"x"}})
			wantCells(t, got, err, want)
		})
	}
}
