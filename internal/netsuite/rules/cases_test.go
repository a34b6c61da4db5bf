package rules_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nsx/internal/netsuite/rules"
)

// labelled is a model-labelled query. Its Rules must fire; others may too.
type labelled struct {
	ID      string       `json:"id"`
	SQL     string       `json:"sql"`
	Verdict rules.Action `json:"verdict"`
	Rules   []string     `json:"rules"`
	// Catalog is set if the label holds with the sample company's lists, and FixDrops is a word that the fix must lose.
	Catalog  string `json:"catalog"`
	FixDrops string `json:"fix_drops"`
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func labelledCases(t testing.TB) []labelled {
	t.Helper()
	var cases []labelled
	for line := range strings.Lines(readFile(t, "testdata/cases.jsonl") + readFile(t, "testdata/public-kinds.jsonl")) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestLabelledCases(t *testing.T) {
	for _, c := range labelledCases(t) {
		var options rules.Options
		if c.Catalog != "" {
			options.Catalog = account{}
		}
		report := rules.Check(c.SQL, options)
		if c.FixDrops != "" && (report.Fixed == "" || strings.Contains(report.Fixed, c.FixDrops)) {
			t.Errorf("%s: the fix is %q", c.ID, report.Fixed)
		}
		missing := slices.ContainsFunc(c.Rules, func(rule string) bool { return !slices.Contains(report.Rules(), rule) })
		if report.Verdict != c.Verdict || missing {
			t.Errorf("%s: got %s %v, want %s %v\n%.300s", c.ID, report.Verdict, report.Rules(), c.Verdict, c.Rules, c.SQL)
		}
	}
}
