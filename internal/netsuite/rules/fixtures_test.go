package rules_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nsx/internal/netsuite/rules"
)

var update = flag.Bool("update", false, "rewrite the golden files and docs/rules.md")

// account has two books and three base currencies, and knows the columns of customer.
type account struct{}

func answer(name string, no, stale string) rules.Answer {
	switch name {
	case no:
		return rules.No
	case stale:
		return rules.StaleNo
	}
	return rules.Yes
}

func (account) HasTable(table string) rules.Answer     { return answer(table, "invoices", "lately_added") }
func (account) HasRecordType(id string) rules.Answer   { return answer(id, "bill", "") }
func (account) UsesApprovals(code string) rules.Answer { return answer(code, "CustInvc", "CustCred") }
func (account) IsText(_, column string) bool           { return column == "companyname" }
func (account) ShouldFetch(table string) bool          { return table == "department" }
func (account) BudgetCategories() int                  { return 2 }
func (account) Books() int                             { return 2 }
func (account) BaseCurrencies() int                    { return 3 }

func (account) Columns(table string) []string {
	if table != "customer" {
		return nil
	}
	return []string{"id", "companyName", "custentity_tier"}
}

// optionsFor gives a rule all that it needs to fire.
func optionsFor(rule *rules.Rule) rules.Options {
	options := rules.Options{Catalog: account{}}
	if rule.NeedsPage {
		options.PageIndex = 1
	}
	if rule.Action == rules.Off {
		options.Actions = map[string]string{rule.Name: "warn"}
	}
	return options
}

// thousandIDs stands for <1000 ids> in a fixture.
func thousandIDs() string { return strings.Repeat("7, ", 999) + "8" }

// fixture returns a rule's queries, which blank lines separate. The rule must
// fire on each line that ends in "-- want", and on no other.
func fixture(t testing.TB, rule *rules.Rule) []string {
	text := strings.ReplaceAll(readFile(t, "testdata/"+rule.Name+".sql"), "<1000 ids>", thousandIDs())
	return strings.Split(strings.TrimSpace(text), "\n\n")
}

func wantedLines(query string) []int {
	var lines []int
	for i, line := range strings.Split(query, "\n") {
		if strings.HasSuffix(line, "-- want") {
			lines = append(lines, i+1)
		}
	}
	return lines
}

func firedLines(report rules.Report, rule string) []int {
	var lines []int
	for _, f := range report.Findings {
		if f.Rule == rule {
			lines = append(lines, f.Line)
		}
	}
	return slices.Compact(lines)
}

// compareGolden takes a file that is absent for an empty one.
func compareGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update && got != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s is out of date; if the change is right, run go test ./internal/netsuite/rules -update\n%s", path, diff)
	}
}

func TestFixtures(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			var fixes strings.Builder
			for _, query := range fixture(t, rule) {
				report, want := rules.Check(query, optionsFor(rule)), wantedLines(query)
				if got := firedLines(report, rule.Name); !slices.Equal(got, want) {
					t.Errorf("fired on lines %v, want %v:\n%.400s", got, want, query)
				}
				if want == nil && report.Verdict == rules.Deny {
					t.Errorf("a correct query is denied by %v:\n%.400s", report.Rules(), query)
				}
				if want != nil && report.Fixed != "" {
					fmt.Fprintln(&fixes, strings.NewReplacer(thousandIDs(), "<1000 ids>", " -- want", "").Replace(report.Fixed))
				}
			}
			compareGolden(t, "testdata/"+rule.Name+".golden", fixes.String())
		})
	}
}

func TestExamplesShowTheirRule(t *testing.T) {
	for _, rule := range rules.All() {
		elided := strings.Repeat("3, ", 997)
		wrong, right := strings.ReplaceAll(rule.Wrong, "/* … */", elided+"4, "), strings.ReplaceAll(rule.Right, "/* … */", elided)
		if !slices.Contains(rules.Check(wrong, optionsFor(rule)).Rules(), rule.Name) {
			t.Errorf("%s passes its wrong example", rule.Name)
		}
		if report := rules.Check(right, optionsFor(rule)); slices.Contains(report.Rules(), rule.Name) {
			t.Errorf("%s fires on its right example", rule.Name)
		}
		if report := rules.Check(right, rules.Options{}); report.Verdict != rules.Allow {
			t.Errorf("the right example of %s gets %v", rule.Name, report.Rules())
		}
		if rule.NeedsCatalog && slices.Contains(rules.Check(wrong, rules.Options{}).Rules(), rule.Name) {
			t.Errorf("%s fires without a catalog", rule.Name)
		}
	}
}

// TestManual keeps the part of docs/rules.md from its list of rules on in step with the rules.
func TestManual(t *testing.T) {
	const path, heading = "../../../docs/rules.md", "## The rules\n"
	opening, _, _ := strings.Cut(readFile(t, path), heading)
	var page strings.Builder
	page.WriteString(opening + heading + "\nThis part is generated from the rules by `go test ./internal/netsuite/rules -update`.\n\n")
	page.WriteString("| Rule | Action | Finds |\n|---|---|---|\n")
	for _, rule := range rules.All() {
		fmt.Fprintf(&page, "| [%s](#%[1]s) | %s | %s |\n", rule.Name, rule.Standing(), rule.Summary)
	}
	for _, rule := range rules.All() {
		fmt.Fprintf(&page, "\n### %s\n\n%s. %s %s\n\n```sql\n-- wrong\n%s\n-- right\n%s\n```\n\nAction: %s. Evidence: %s\n",
			rule.Name, rule.Summary, rule.Effect, rule.Advice, rule.Wrong, rule.Right, rule.Standing(), rule.Evidence)
	}
	compareGolden(t, path, page.String())
}
