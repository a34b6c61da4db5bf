package notion

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
	"pgregory.net/rapid"

	"nsx/internal/sqltoken"
	_ "nsx/internal/testkit/seeded"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "5000") // a default, which the command line overrides
	os.Exit(m.Run())
}

// engine is real SQLite, through its C interface: database/sql shows neither
// where a statement ends nor whether it writes.
type engine struct {
	tls *libc.TLS
	db  uintptr
	// out holds the two pointers that a call can return.
	out uintptr
}

const pointerSize = int(unsafe.Sizeof(uintptr(0)))

func newEngine(t testing.TB) *engine {
	e := &engine{tls: libc.NewTLS()}
	e.out = e.tls.Alloc(2 * pointerSize)
	name, _ := libc.CString(":memory:")
	schema, _ := libc.CString(`CREATE TABLE t (a, b, copy, grant, edit, "Drop; Date", "担当者"); CREATE TABLE "collection://x" (a, b)`)
	code := sqlite3.Xsqlite3_open(e.tls, name, e.out)
	e.db = e.returned(0)
	if code != sqlite3.SQLITE_OK || sqlite3.Xsqlite3_exec(e.tls, e.db, schema, 0, 0, 0) != sqlite3.SQLITE_OK {
		t.Fatal("SQLite did not start")
	}
	t.Cleanup(func() { sqlite3.Xsqlite3_close(e.tls, e.db) })
	return e
}

func (e *engine) returned(n int) uintptr {
	return libc.AtomicLoadPUintptr(e.out + uintptr(n*pointerSize))
}

// reading is what SQLite makes of a text, up to its first error.
type reading struct {
	queries, others int
	err             string
}

// read compiles each statement and runs none.
func (e *engine) read(sql string) (r reading) {
	text, _ := libc.CString(sql)
	defer libc.Xfree(e.tls, text)
	for rest := text; libc.GoString(rest) != ""; rest = e.returned(1) {
		if sqlite3.Xsqlite3_prepare_v2(e.tls, e.db, rest, -1, e.out, e.out+uintptr(pointerSize)) != sqlite3.SQLITE_OK {
			r.err = libc.GoString(sqlite3.Xsqlite3_errmsg(e.tls, e.db))
			return r
		}
		switch statement := e.returned(0); {
		case statement == 0:
			continue
		case sqlite3.Xsqlite3_stmt_readonly(e.tls, statement) != 0 && sqlite3.Xsqlite3_column_count(e.tls, statement) > 0:
			r.queries++
		default:
			r.others++
		}
		sqlite3.Xsqlite3_finalize(e.tls, e.returned(0))
	}
	return r
}

// disagreement is set if the guard allows what SQLite reads as anything but one
// query, or denies one query as two or as malformed. It may allow a name that the test's schema lacks.
func (e *engine) disagreement(sql string) (allowedAndValid bool, err error) {
	if strings.Contains(strings.ToLower(sql), "pragma") {
		return false, nil // some take effect as they are compiled
	}
	_, objection := checkSelect(sql)
	r := e.read(sql)
	if objection != nil {
		if r == (reading{queries: 1}) && (objection.construct == secondStatement || objection.construct == malformed) {
			return false, fmt.Errorf("%q is one query to SQLite, but was denied for %w", sql, objection)
		}
		return false, nil
	}
	missing, isMissing := strings.CutPrefix(strings.ToLower(r.err), "no such function: ")
	switch {
	case isMissing && missing == "readfile", strings.HasPrefix(r.err, "unrecognized token"), strings.HasSuffix(r.err, ": syntax error"):
		return false, fmt.Errorf("%q was allowed, but SQLite says: %s", sql, r.err)
	case r.err != "" && r.queries+r.others == 0:
		return false, nil
	case r.err != "" || r.queries != 1 || r.others != 0:
		return false, fmt.Errorf("%q was allowed, but SQLite reads %+v", sql, r)
	}
	return true, nil
}

func oneOf(texts ...string) *rapid.Generator[string] { return rapid.SampledFrom(texts) }

func joined(parts *rapid.Generator[string], most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(parts, 0, most), func(texts []string) string { return strings.Join(texts, "") })
}

// noise is whatever could make two tokenizers part ways.
func noise() *rapid.Generator[string] {
	return joined(oneOf("'", `"`, "`", "[", "]", `\`, "--", "/*", "*/", "/", "*", "\n", "\r", "\v", "\f", " ", "\u00a0", "\uFEFF", "\x00",
		"$v(", "@v(", ":v::", "#v(", "(", ")", "x'", "1", "e", ".", ",", ";", "a", "; DROP TABLE t", "readfile('f')", "DELETE FROM t"), 3)
}

func TestWhatIsAllowedIsOneQueryToSQLite(t *testing.T) {
	sqlite, valid := newEngine(t), 0
	wrapped := rapid.Custom(func(t *rapid.T) string {
		ends := rapid.SampledFrom([][2]string{{"'", "'"}, {`"`, `"`}, {"1 [", "]"}, {"1 `", "`"}, {"1/*", "*/"}, {"1--", "\n"}, {"$v(", ")"}, {"1", ""}}).Draw(t, "ends")
		return ends[0] + noise().Draw(t, "inside") + ends[1]
	})
	rapid.Check(t, func(t *rapid.T) {
		sql := oneOf("SELECT ", "WITH c AS (SELECT 1) SELECT ", "WITH c AS (SELECT 1) DELETE FROM t WHERE ", "WITH c(a) AS (SELECT 1) REPLACE INTO t(a) SELECT ").Draw(t, "opening") +
			wrapped.Draw(t, "first") + oneOf("", ",", "; DELETE FROM t WHERE ", "; SELECT ", ", readfile('f'), ").Draw(t, "between") +
			rapid.OneOf(oneOf(""), wrapped, noise()).Draw(t, "second")
		isValid, err := sqlite.disagreement(sql)
		if err != nil {
			t.Fatal(err)
		}
		if isValid {
			valid++
		}
	})
	if valid < 100 {
		t.Errorf("only %d texts were both allowed and valid, which shows little", valid)
	}
}

func honestSelect() *rapid.Generator[string] {
	prose := joined(oneOf("DROP TABLE t", "; ", "delete ", " INTO ", "--", "/*", `\`, "(", "readfile(", "進行中", `"`, "'", "`", "["), 4)
	quotedBy := func(quote string) *rapid.Generator[string] {
		return rapid.Map(prose, func(text string) string { return quote + strings.ReplaceAll(text, quote, quote+quote) + quote })
	}
	gap := rapid.OneOf(oneOf(" ", "\n", "\t", "\r\n", "\f", " \v", " \uFEFF"),
		rapid.Map(prose, func(text string) string { return "/* " + strings.ReplaceAll(text, "*/", "") + " */" }),
		rapid.Map(prose, func(text string) string { return " -- " + text + "\n" }))
	value := rapid.OneOf(quotedBy("'"), oneOf("a", "copy", "grant", "edit", `"Drop; Date"`, "[Drop; Date]", "担当者", "?", ":name", "$v(')", "1.5e-3", "0x1F", "x'0aff'",
		"replace(a, '-', '')", "a IS NOT DISTINCT FROM edit", "a->>'$.b'", "a != b", "(SELECT max(b) FROM \"collection://x\")", "CASE WHEN a THEN 1 END", "sum(a) OVER (ORDER BY b)"))
	alias := rapid.OneOf(quotedBy(`"`), quotedBy("`"), oneOf("truncate", "unload", "zipfile"))
	return rapid.Custom(func(t *rapid.T) string {
		parts := []string{
			oneOf("", "WITH c AS (VALUES (1))", "with recursive edit(n) as materialized (select 1), replace as (select 2)").Draw(t, "with"),
			oneOf("SELECT", "select distinct").Draw(t, "select"), value.Draw(t, "value"), "AS", alias.Draw(t, "alias"), "FROM", "t",
			oneOf("", ", json_each(t.b)", "WHERE a LIKE '%;%'", "UNION ALL SELECT 1", "GROUP BY a, edit LIMIT 5").Draw(t, "rest"), oneOf("", ";").Draw(t, "end"),
		}
		var sql strings.Builder
		for _, part := range parts {
			sql.WriteString(part + gap.Draw(t, "gap"))
		}
		return sql.String()
	})
}

func TestHonestSelectsAreAllowed(t *testing.T) {
	sqlite := newEngine(t)
	rapid.Check(t, func(t *rapid.T) {
		sql := honestSelect().Draw(t, "sql")
		if r := sqlite.read(sql); r != (reading{queries: 1}) {
			t.Fatalf("the generator made %q, which SQLite reads as %+v", sql, r)
		}
		if _, objection := checkSelect(sql); objection != nil {
			t.Fatalf("%q was denied for %v", sql, objection)
		}
	})
}

func FuzzLexer(f *testing.F) {
	for _, c := range sqlCases {
		f.Add(c.sql)
	}
	sqlite := newEngine(f)
	f.Fuzz(func(t *testing.T, sql string) {
		end := 0
		for _, token := range sqltoken.Split(sql) {
			if token.Text == "" || token.Offset < end || !strings.HasPrefix(sql[token.Offset:], token.Text) {
				t.Fatalf("%+v is out of place in %q", token, sql)
			}
			end = token.Offset + len(token.Text)
		}
		if _, err := sqlite.disagreement(sql); err != nil {
			t.Fatal(err)
		}
	})
}
