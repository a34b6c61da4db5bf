package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"nsx/internal/demo/company"
)

var books = sync.OnceValue(func() *company.Company { return company.Generate(company.Seed) })

var shared = sync.OnceValues(func() (*Engine, error) { return Open(books(), nil) })

func run(t testing.TB, query string) (*Result, error) {
	t.Helper()
	engine, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return engine.Run(t.Context(), query)
}

// answer returns a query's rows as "a b|c d".
func answer(t testing.TB, query string) string {
	t.Helper()
	result, err := run(t, query)
	if err != nil {
		t.Fatalf("%s\n%v", query, err)
	}
	var rows []string
	for _, row := range result.Rows {
		rows = append(rows, line(row...))
	}
	return strings.Join(rows, "|")
}

// line prints floats in full, so that a sum that is off in its last bit shows.
func line(cells ...any) string {
	var words []string
	for _, cell := range cells {
		if cents, ok := cell.(company.Cents); ok {
			cell = cents.Float()
		}
		if number, ok := cell.(float64); ok {
			cell = strconv.FormatFloat(number, 'f', -1, 64)
		}
		words = append(words, fmt.Sprint(cell))
	}
	return strings.Join(words, " ")
}

func TestExpressionsMeanWhatTheyDoInOracle(t *testing.T) {
	const day = "TO_DATE('2026-01-31 13:05:09', 'YYYY-MM-DD HH24:MI:SS')"
	for expressions, want := range map[string]string{
		"7 / 2, 0.1 + 0.2, 1000000.10 - 1000000, 1.1 * 1.1, -(2 - 5), MOD(-7, 2)":                    "3.5 0.3 0.1 1.21 3 -1",
		"ROUND(2.675, 2), ROUND(-2.5), ROUND(1250, -2), TRUNC(1.99), CEIL(1.01), FLOOR(-1.01)":       "2.68 -3 1300 1 2 -2",
		"NVL('', 'none'), LENGTH(''), 'a' || NULL || 0.5, SUBSTR('abc', 9), TRIM(' ')":               "none <nil> a.5 <nil> <nil>",
		"DECODE(NULL, NULL, 'y', 'n'), DECODE(2, 1, 'a', '2', 'b'), CASE NULL WHEN NULL THEN 1 END":  "y b <nil>",
		"NVL2(NULL, 1, 2), NULLIF(1, 1), COALESCE(NULL, 3), GREATEST(1, '12', 3), LEAST(1, NULL)":    "2 <nil> 3 12 <nil>",
		"SUBSTR('abcdef', -3, 2), INSTR('a-b-c', '-', 1, 2), INSTR('a-b-c', '-', -1), LPAD(7, 3, 0)": "de 4 4 007",
		"INITCAP('a tENT'), REPLACE('aXa', 'X'), TRIM(LEADING '0' FROM '0070'), RTRIM('xay', 'y')":   "A Tent aa 70 xa",
		"POWER(1.1, 2), SQRT(2.25), SIGN(-3), MOD(5, 0)":                                             "1.21 1.5 -1 5",
		"'5' + 1, CAST('1.256' AS NUMBER(10,2)), CAST(2.5 AS INTEGER), CAST(12 AS VARCHAR2(9))":      "6 1.26 3 12",
		"TO_CHAR(1234.5, 'FM999,990.00'), TO_CHAR(-0.5, '990.0'), TO_CHAR(100, '99')":                "1,234.50   -0.5 ###",

		"SYSDATE, @ + 1, @ - 31, TRUNC(@) - TO_DATE('1/1/2026', 'DD/MM/YYYY'), TO_DATE('20260304', 'YYYYMMDD')": "2026-12-31 2026-2-1 2025-12-31 30 2026-3-4",
		"ADD_MONTHS(@, 1), ADD_MONTHS(ADD_MONTHS(@, 1), 1), LAST_DAY(@ + 1), MONTHS_BETWEEN(SYSDATE, @)":        "2026-2-28 2026-3-31 2026-2-28 11",
		"TRUNC(SYSDATE, 'MM'), TRUNC(SYSDATE, 'Q'), TRUNC(SYSDATE, 'YEAR'), TRUNC(SYSDATE, 'IW')":               "2026-12-1 2026-10-1 2026-1-1 2026-12-28",
		`TO_CHAR(@, 'YYYY-"Q"Q Mon DD HH12:MI am'), TO_CHAR(@, 'FMMonth D'), EXTRACT(DAY FROM @)`:               "2026-Q1 Jan 31 01:05 pm January 7 31",
		"TO_DATE('3-mar-2026', 'DD-MON-YYYY'), TO_DATE('2026-03', 'YYYY-MM'), TO_DATE('2026-03-04')":            "2026-3-3 2026-3-1 2026-3-4",
		"CASE WHEN 'Tent' LIKE 't%' THEN 1 WHEN '10' > 9 AND @ > '2026-1-31' THEN 2 END":                        "2",
		"CASE WHEN 1 NOT IN (2, NULL) THEN 1 WHEN REGEXP_LIKE('AB', '^a', 'i') THEN 2 END":                      "2",
	} {
		if got := answer(t, "SELECT "+strings.ReplaceAll(expressions, "@", day)+" FROM dual"); got != want {
			t.Errorf("%s\n got %s\nwant %s", expressions, got, want)
		}
	}
}

func TestQueryShapes(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT parent FROM subsidiary ORDER BY parent":                                                                   "1|1|<nil>",
		"SELECT parent p FROM subsidiary ORDER BY p DESC":                                                                 "<nil>|1|1",
		"SELECT TOP 2 id AS n FROM department ORDER BY ABS(n - 4)":                                                        "4|3",
		"SELECT id FROM subsidiary UNION SELECT id FROM department MINUS SELECT 2 FROM dual ORDER BY id DESC":             "4|3|1",
		"(SELECT id FROM currency ORDER BY id DESC FETCH FIRST ROW ONLY) UNION ALL SELECT 9 FROM dual":                    "3|9",
		"WITH a (n) AS (SELECT id FROM currency), b AS (SELECT SUM(n) s FROM a) SELECT n / s FROM a, b WHERE n=3":         "0.5",
		"SELECT SUM(id / 10) OVER (ORDER BY id ROWS 1 PRECEDING), LAG(id) OVER (ORDER BY id) FROM currency":               "0.1 <nil>|0.3 1|0.5 2",
		"SELECT RANK() OVER (ORDER BY COUNT(*) DESC), SUM(COUNT(*)) OVER () FROM subsidiary GROUP BY parent":              "1 3|2 3",
		"SELECT LISTAGG(name, ',') WITHIN GROUP (ORDER BY name), AVG(id), COUNT(DISTINCT 1) FROM currency":                "EUR,GBP,USD 2 1",
		"SELECT d.id, s.id FROM subsidiary s, department d WHERE d.id = s.id(+) AND d.id > 2 ORDER BY 1":                  "3 3|4 <nil>",
		"SELECT COUNT(*) FROM subsidiary s FULL JOIN department d ON d.id = s.id + 2":                                     "5",
		"SELECT (SELECT name FROM currency c WHERE c.id = s.currency AND ROWNUM = 1) FROM subsidiary s":                   "USD|GBP|EUR",
		"SELECT id FROM department WHERE (id, id) IN (SELECT id, parent + 1 FROM subsidiary)":                             "2",
		"SELECT BUILTIN.DF(s.id), SUM(s.id), GROUPING(s.id) FROM subsidiary s WHERE id < 2 GROUP BY ROLLUP(s.id)":         "Halvermoor Inc. 1 0|<nil> 1 1",
		"SELECT s.parent, s.id, COUNT(*) FROM subsidiary s WHERE id > 1 GROUP BY ROLLUP(s.parent, s.id) ORDER BY s.id, 1": "1 2 1|1 3 1|1 <nil> 2|<nil> <nil> 2",
		"SELECT BUILTIN.DF(c) FROM (SELECT currency c FROM subsidiary WHERE id = '2')":                                    "GBP",
		"SELECT n, id FROM (SELECT ROWNUM n, s.* FROM (SELECT id FROM currency ORDER BY id DESC) s) WHERE n > 1":          "2 2|3 1",
		"SELECT status, BUILTIN.CF(status), BUILTIN.DF(status), BUILTIN.DF(type) FROM transaction WHERE id = $INV":        "B CustInvc:B Invoice : Paid In Full Invoice",
		`SELECT "D"."ID" FROM DEPARTMENT "D" WHERE name LIKE 'S%' AND EXISTS (SELECT * FROM dual)`:                        "1",
	} {
		paid := slices.IndexFunc(books().Transactions, func(t *company.Transaction) bool { return t.Type == company.Invoice && t.Unpaid() == 0 })
		query = strings.ReplaceAll(query, "$INV", fmt.Sprint(books().Transactions[paid].ID))
		if got := answer(t, query); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}
}

func TestColumnsAreNamedInLowerCaseAndApart(t *testing.T) {
	result, err := run(t, "SELECT s.ID, c.id, s.id + 1, c.name AS Money FROM subsidiary s JOIN currency c ON c.id = s.currency")
	if want := []string{"id", "id_1", "expr3", "money"}; err != nil || !slices.Equal(result.Columns, want) {
		t.Errorf("got %v, %v; want %v", result, err, want)
	}
}

func TestAMissingNameSaysWhoseGapItIs(t *testing.T) {
	books, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	engine, err := Open(books.company, []string{"vendor"})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	for query, want := range map[string]string{
		"SELECT id FROM currencyRate":       "Record 'currencyRate' was not found. (The sample company has only some of NetSuite's tables",
		"SELECT t.terms FROM transaction t": "for record 'transaction' was not found. (The sample company has only some of NetSuite's columns",
		"SELECT terms FROM account, item":   "only some of NetSuite's columns",
	} {
		if _, err := engine.Run(t.Context(), query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", query, err, want)
		}
	}
	if _, err := engine.Run(t.Context(), "SELECT id FROM Vendor"); err == nil || !strings.HasSuffix(err.Error(), "Record 'Vendor' was not found.") {
		t.Errorf("a table that the role cannot see gave %v", err)
	}
}

func TestWhatCannotBeRunIsAnError(t *testing.T) {
	chain := []string{"WITH a0 AS (SELECT 1 n FROM dual)"}
	for i := range 40 {
		chain = append(chain, fmt.Sprintf("a%d AS (SELECT x.n FROM a%d x, a%[2]d y)", i+1, i))
	}
	for query, want := range map[string]string{
		"SELECT id FROM account LIMIT 5":                                   "Failed to parse SQL [SELECT id FROM account LIMIT 5]: syntax error, state:0(0) near: LIMIT(1,24, token code:0)",
		"DELETE FROM account":                                              "near: DELETE(1,1,",
		"SELECT id FROM":                                                   "near: <EOF>(",
		"SELECT name FROM sqlite_master":                                   "Search error occurred: Record 'sqlite_master' was not found.",
		"SELECT t.subsidiary FROM transaction t":                           "Field 'subsidiary' for record 'transaction' was not found.",
		`SELECT " currency" FROM transaction`:                              "was not found",
		"SELECT x.id FROM account a":                                       "Unknown identifier 'x.id'. Available identifiers are: {a=account}",
		"SELECT id FROM account, item":                                     "ambiguous",
		"SELECT name, COUNT(*) FROM subsidiary GROUP BY parent":            "Invalid or unsupported search: the column 'name' is not in GROUP BY",
		"SELECT parent FROM subsidiary GROUP BY 1":                         "is not in GROUP BY",
		"SELECT DISTINCT parent FROM subsidiary ORDER BY name":             "cannot sort",
		"SELECT (SELECT id FROM currency) FROM dual":                       "more than one row",
		"SELECT 1 / 0 FROM dual":                                           "divisor is equal to zero",
		"SELECT name + ' x' FROM currency":                                 "invalid number",
		"SELECT id FROM transaction WHERE trandate > '31/01/2026'":         "not a date in this user's format",
		"SELECT id FROM transaction WHERE trandate > 5":                    "inconsistent datatypes",
		"SELECT id FROM transaction WHERE trandate > DATE '2026-01-31'":    "not a literal of SuiteQL",
		"SELECT TO_DATE('2026-02-30', 'YYYY-MM-DD') FROM dual":             "not a date",
		"SELECT IFNULL(1, 2) FROM dual":                                    "cannot run the function IFNULL",
		"SELECT id FROM account WHERE id = ?":                              "cannot run ?",
		"SELECT id FROM account WHERE id = 1 OR ROWNUM < 3":                "cannot run a test of ROWNUM",
		"SELECT id FROM account CONNECT BY PRIOR id = parent":              "cannot run CONNECT BY",
		"SELECT COUNT(*) FROM account GROUP BY CUBE(parent)":               "cannot run the function CUBE",
		"SELECT BUILTIN.CURRENCY_CONVERT(total * 2) FROM budgets":          "cannot run BUILTIN.CURRENCY_CONVERT",
		"SELECT id FROM account ORDER BY id FETCH FIRST 2 ROWS WITH TIES ": "cannot run",
		strings.Join(chain, ", ") + " SELECT n FROM a40":                   "over 1000 tables",
	} {
		if _, err := run(t, query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", query, err, want)
		}
	}
}

func BenchmarkFirstLedgerQuery(b *testing.B) {
	for b.Loop() {
		engine, err := Open(company.Generate(company.Seed), nil)
		if err == nil {
			_, err = engine.Run(b.Context(), "SELECT l.subsidiary, SUM(a.amount) "+ledger+" AND c.accttype = 'Income' GROUP BY l.subsidiary")
		}
		if err = errors.Join(err, engine.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLedgerByAccountPeriodAndSubsidiary(b *testing.B) {
	const grouped = "SELECT a.account, t.postingperiod, l.subsidiary, SUM(a.amount) " + ledger + " %s AND 0 <= %d GROUP BY a.account, t.postingperiod, l.subsidiary"
	for name, filter := range map[string]string{
		"all":     "",
		"period":  "AND t.postingperiod = 120 AND l.subsidiary = 1",
		"quarter": "AND t.postingperiod IN (120, 121, 122)",
		"dates":   "AND t.trandate BETWEEN TO_DATE('2026-03-01', 'YYYY-MM-DD') AND TO_DATE('2026-03-31', 'YYYY-MM-DD')",
		"income":  "AND c.accttype = 'Income' AND l.subsidiary = 2",
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ { // each text differs, as answers are kept
				answer(b, fmt.Sprintf(grouped, filter, i))
			}
		})
	}
}
