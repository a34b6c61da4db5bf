package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"nsx/internal/netsuite/rules"
	"nsx/internal/suiteql"
	_ "nsx/internal/testkit/seeded"
)

// corpus returns every short query of the fixtures and labelled cases.
func corpus(t testing.TB) []string {
	var queries []string
	for _, c := range labelledCases(t) {
		queries = append(queries, c.SQL)
	}
	for _, rule := range rules.All() {
		queries = append(queries, fixture(t, rule)...)
	}
	return slices.DeleteFunc(queries, func(query string) bool { return len(query) > 2000 })
}

func parsedCorpus(t testing.TB) []string {
	return slices.DeleteFunc(corpus(t), func(query string) bool {
		_, err := suiteql.Parse(query)
		return err != nil || strings.Contains(query, "&")
	})
}

func outcome(query string) string {
	report := rules.Check(query, rules.Options{Catalog: account{}})
	return string(report.Verdict) + " " + strings.Join(slices.Sorted(slices.Values(report.Rules())), " ")
}

// disguise rewrites a query without changing its meaning: other letter case,
// white space and comments, spare brackets, and new names for its tables' aliases.
func disguise(t *rapid.T, query string) string {
	src := suiteql.Lex(query)
	tree, _ := src.Parse()
	opens, closes, aliases := map[int]int{}, map[int]int{}, map[string]bool{}
	renamed := map[int]bool{}
	suiteql.Walk(tree, func(n suiteql.Node) bool {
		switch n := n.(type) {
		case *suiteql.Table:
			aliases[n.Alias.Name], renamed[n.Alias.Start] = true, n.Alias.Name != ""
		case *suiteql.Derived:
			aliases[n.Alias.Name], renamed[n.Alias.Start] = true, n.Alias.Name != ""
		case *suiteql.Column, *suiteql.Literal, *suiteql.Pseudo, *suiteql.Compare, *suiteql.In, *suiteql.Between, *suiteql.Is, *suiteql.Arith, *suiteql.Case:
			if rapid.Bool().Draw(t, "bracket") {
				opens[n.Pos().Start]++
				closes[n.Pos().End]++
			}
		}
		return true
	})
	var out strings.Builder
	for i, token := range src.Tokens {
		text := src.Slice(token)
		if renamed[token.Start] || aliases[strings.ToLower(token.Text)] && src.At(i+1).Is(".") {
			text = "other_" + token.Text
		}
		if token.Kind == suiteql.Word {
			text = rapid.SampledFrom([]string{text, strings.ToUpper(text), strings.ToLower(text)}).Draw(t, "case")
		}
		out.WriteString(strings.Repeat("(", opens[token.Start]) + text)
		if token.Kind != suiteql.EOF {
			out.WriteString(strings.Repeat(")", closes[token.End]))
		}
		out.WriteString(rapid.SampledFrom([]string{" ", "\r\n\t", "\u00a0", " /* ROWNUM > 1; */ ", " -- it's LIMIT 5\n"}).Draw(t, "gap"))
	}
	return out.String()
}

func checkFix(t interface{ Fatalf(string, ...any) }, query string) {
	fixed := rules.Check(query, rules.Options{}).Fixed
	if fixed == "" {
		return
	}
	if again := rules.Check(fixed, rules.Options{}); again.Verdict == rules.Deny || again.Analysis == nil || again.Fixed != "" {
		t.Fatalf("%s\nis fixed to\n%s\nwhich gets %s %v and is fixed to %q", query, fixed, again.Verdict, again.Rules(), again.Fixed)
	}
}

func TestDisguisesChangeNothing(t *testing.T) {
	for batch := range slices.Chunk(parsedCorpus(t), 16) {
		rapid.Check(t, func(t *rapid.T) {
			query := rapid.SampledFrom(batch).Draw(t, "query")
			disguised := disguise(t, query)
			if got, want := outcome(disguised), outcome(query); got != want {
				t.Fatalf("%s\ngets %q, but\n%s\ngets %q", query, want, disguised, got)
			}
			checkFix(t, disguised)
			fixed := rules.Check(disguised, rules.Options{}).Fixed
			if (fixed == "") != (rules.Check(query, rules.Options{}).Fixed == "") {
				t.Fatalf("only one of these has a fix:\n%s\n%s", query, disguised)
			}
			if fixed != "" && len(suiteql.Lex(fixed).Comments) != len(suiteql.Lex(disguised).Comments) {
				t.Fatalf("%s\nlost or gained a comment in\n%s", disguised, fixed)
			}
		})
	}
}

func TestQueriesReadTheSameWithoutComments(t *testing.T) {
	for _, query := range parsedCorpus(t) {
		tree, _ := suiteql.Parse(query)
		again, err := suiteql.Parse(suiteql.Lex(query).Code(tree))
		if err != nil || !cmp.Equal(tree, again, cmpopts.IgnoreTypes(suiteql.Span{})) {
			t.Errorf("%s\nwithout comments is\n%s\nwhich reads differently (%v)", query, suiteql.Lex(query).Code(tree), err)
		}
	}
}

func TestDenialsHoldAtAnyDepth(t *testing.T) {
	for _, query := range parsedCorpus(t) {
		src := suiteql.Lex(query)
		tree, _ := src.Parse()
		want := rules.Check(query, rules.Options{}).Verdict == rules.Deny
		for _, outer := range []string{"SELECT 1 FROM (%)", "WITH w AS (%) SELECT 1 FROM w", "SELECT (%) FROM dual", "SELECT 1 FROM dual UNION ALL (%)"} {
			nested := strings.Replace(outer, "%", src.Slice(tree), 1)
			if report := rules.Check(nested, rules.Options{}); (report.Verdict == rules.Deny) != want {
				t.Errorf("%s\ngets %s %v", nested, report.Verdict, report.Rules())
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, query := range corpus(f) {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		checkFix(t, query)
		if a := rules.Check(query, rules.Options{Catalog: account{}}).Analysis; a != nil {
			a.Columns(a.Keys())
		}
	})
}
