package suiteql_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"nsx/internal/suiteql"
)

func grammar(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/grammar.sql")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func checkRoundTrip(t *testing.T, text string) {
	t.Helper()
	tree, err := suiteql.Parse(text)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	printed := suiteql.Lex(text).Code(tree)
	again, err := suiteql.Parse(printed)
	if err != nil {
		t.Fatalf("%s\nwithout comments is %s\n%v", text, printed, err)
	}
	if diff := cmp.Diff(tree, again, cmpopts.IgnoreTypes(suiteql.Span{})); diff != "" {
		t.Fatalf("%s\nwithout comments is %s\n%s", text, printed, diff)
	}
}

func TestGrammarParses(t *testing.T) {
	for _, text := range grammar(t) {
		checkRoundTrip(t, text)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT a FROM":                         "line 1, column 14: expected a table, found the end of the query",
		"SELECT a\r\nFROM t WHERE (a = 1\n":     "line 2, column 20: expected a closing bracket, found the end of the query",
		"\ufeffSELECT é, , b":                   `line 1, column 11: expected an expression, found ","`,
		"SELECT CASE WHEN a 1 END":              `line 1, column 20: expected THEN, found "1"`,
		"SELECT 'abc":                           "line 1, column 8: the quote ' is never closed",
		"SELECT 1 /* x":                         "line 1, column 10: the comment /* is never closed",
		"SELECT a FROM t WHERE b = ‘x’":         "line 1, column 27: ‘ is a curly quote, as word processors write them; use a straight one (' for text)",
		"SELECT " + strings.Repeat("(", 1<<19):  "line 1, column 208: the query is nested past the limit of 200 levels",
		"SELECT " + strings.Repeat("- ", 1<<18): "line 1, column 408: the query is nested past the limit of 200 levels",
		strings.Repeat(" ", suiteql.MaxBytes+1): "line 1, column 1: the query is over the limit of 1 MB",
	} {
		if _, err := suiteql.Parse(text); err == nil || err.Error() != want {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestNestingUpToTheLimit(t *testing.T) {
	n := suiteql.MaxNesting
	if _, err := suiteql.Parse(strings.Repeat("SELECT a FROM (", n) + "SELECT a FROM t" + strings.Repeat(")", n)); err != nil {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range grammar(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := suiteql.Parse(text)
		if err != nil {
			if syntax, ok := errors.AsType[*suiteql.SyntaxError](err); !ok || syntax.End > len(text) {
				t.Fatalf("error without a place in the text: %v", err)
			}
			return
		}
		suiteql.Walk(tree, func(n suiteql.Node) bool {
			if at := n.Pos(); at.Start >= at.End || !tree.Contains(at) {
				t.Fatalf("%T spans %v in a query that spans %v", n, at, tree.Span)
			}
			return true
		})
	})
}
