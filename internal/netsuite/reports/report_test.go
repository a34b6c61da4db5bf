package reports

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nsx/internal/table"
)

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("../../../testdata/netsuite/report_" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSamplesTieToTheirDetails(t *testing.T) {
	for name, want := range map[string]struct{ amounts, details, path string }{
		"income_statement":          {"Amount", "43380.65", "Sales > 4000 - Product Revenue > 4090 - Returns"},
		"income_statement_by_month": {"2026-01,2026-02,2026-03,Total", "43380.65", "Overheads > 6400 - Workshop Lease"},
		"ap_aging":                  {"Current,1-30,31-60,61-90,Over 90,Total", "11609.95", "Vendor > Tarnmoor Haulage"},
	} {
		report, err := Flatten(sample(t, name))
		if err != nil {
			t.Fatal(err)
		}
		flat := report.Table
		names := slices.DeleteFunc(flat.Names()[5:], func(name string) bool { return strings.HasPrefix(name, "account_") })
		last, text := flat.Columns[4+len(names)], flat.Render(table.Bounds{})
		var details []int
		for _, row := range flat.All() {
			if flat.Columns[4].Text(row) == Detail {
				details = append(details, row)
			}
		}
		sum, refusal := flat.Sum(last, details)
		if strings.Join(names, ",") != want.amounts || refusal != nil || sum.String() != want.details ||
			!strings.Contains(text, want.path) || strings.Contains(text, "388027") || strings.Contains(text, "not match") {
			t.Errorf("%s: details add up to %s (%v) in\n%s", name, sum, refusal, text)
		}
		if refusal := flat.CheckTotal(last, flat.All()); refusal == nil || len(refusal.Keep) != 1 {
			t.Errorf("%s: all rows are refused with %v", name, refusal)
		}
	}
}

func TestSectionThatDoesNotTieIsSaid(t *testing.T) {
	report, err := Flatten(strings.Replace(sample(t, "income_statement"), "216151", "216151.01", 1))
	if err != nil || !strings.Contains(report.Table.Doubts[0], `"Sales" does not match`) {
		t.Errorf("got %v, %v", report.Table, err)
	}
}

func TestSumsPlaceNestedSections(t *testing.T) {
	var rows []string
	add := func(label, alias, parent, name string, amount int) {
		rows = append(rows, fmt.Sprintf(`"%d":{"label":%q,"alias":%q,"parent":%q,"value":%q,"isDetailLine":%t,"summaryLineValues":[{"Amount":%d}]}`,
			len(rows), label, alias, parent, name, name == "", amount))
	}
	add(statementLabel, "s", "", "Ordinary", 70)
	add(statementLabel, "s", "s", "Income", 100)
	add("", "a", "s", "Sales", 100)
	add("", "", "a", "", 100)
	add(statementLabel, "s", "s", "Expense", 30)
	add("", "a", "s", "Rent", -30)
	add("", "", "a", "", -30)
	report, err := Flatten(`{"reportData":{` + strings.Join(rows, ",") + `}}`)
	if err != nil {
		t.Fatal(err)
	}
	if text := report.Table.Render(table.Bounds{}); !strings.Contains(text, "Ordinary > Expense > Rent") || strings.Contains(text, "not match") {
		t.Error(text)
	}
}

func FuzzFlatten(f *testing.F) {
	f.Add(sample(f, "income_statement"))
	f.Add(sample(f, "ap_aging"))
	f.Add(`{"reportData":{"0":{"isDetailLine":true,"detailLineValues":[{"kind":1}]},"2":{"value":"a","parent":"x"}}}`)
	f.Add(`{"reportData":{}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		if report, err := Flatten(payload); err == nil && report.Outline.Len() > report.Table.Len() {
			t.Errorf("the outline has more rows than\n%s", report.Table.Render(table.ForAgent()))
		}
	})
}
