package exactsql

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
)

// texts selects so many rows of 2 KB.
func texts(rows int) string {
	return fmt.Sprintf("WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < %d) SELECT printf('%%.*c', 2000, 'x') || n AS x FROM c", rows)
}

func TestWhatOutgrowsABudgetIsRefused(t *testing.T) {
	const long = "printf('%.*c', 1000000, 'x')"
	var held []string
	for n := range 30 {
		held = append(held, fmt.Sprintf("MAX(%s || x || %d)", long, n))
	}
	for name, c := range map[string]struct{ text, want string }{
		"many aggregates": {"SELECT " + strings.Join(held, ", ") + " FROM (" + texts(2) + ")", "24 MB of memory"},
		"the answer":      {"SELECT CAST(" + long + " AS BLOB) FROM (" + texts(12) + ")", "24 MB of memory"},
		"a sort":          {"SELECT length(x) FROM (" + texts(20_000) + ") GROUP BY x", "1 MB of temporary files"},
	} {
		t.Run(name, func(t *testing.T) {
			statement, err := Parse(c.text)
			must(t, err)
			e := newEngine(nil)
			e.budget.limit = 24 << 20
			if strings.Contains(c.want, "files") {
				e.budget.limit, e.budget.spillLimit = baseMemory, 1<<20
			}
			if _, err := e.answer(t.Context(), statement); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want a refusal for %s", err, c.want)
			}
		})
	}
}

func TestAStatementIsNotChargedForPagesThatOthersFreed(t *testing.T) {
	fill := "PRAGMA cache_size = 100; CREATE TABLE t AS " + texts(1000)
	run := func(conn *sql.Conn, text string) error {
		_, err := conn.ExecContext(t.Context(), text)
		return err
	}
	long := newEngine(nil)
	must(t, long.withConnection(t.Context(), func(conn *sql.Conn) error {
		must(t, run(conn, fill))
		alone := long.budget.used.Load()
		for range 10 {
			must(t, newEngine(nil).withConnection(t.Context(), func(other *sql.Conn) error { return run(other, fill) }))
			must(t, run(conn, "SELECT max(x) FROM t"))
		}
		if used := long.budget.used.Load(); used < alone/2 || used > 2*alone {
			t.Errorf("it is charged %d bytes among others, and %d alone", used, alone)
		}
		return nil
	}))
}
