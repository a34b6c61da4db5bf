package reports

import (
	"fmt"
	"strings"
	"testing"

	"nsx/internal/table"
)

// payload builds a report. A row is label|alias|parent|name, or just "-" for a detail, and then a JSON value for each column.
func payload(title, columns string, rows ...string) string {
	var data []string
	for i, row := range rows {
		head, values, _ := strings.Cut(row, "=")
		var cells []string
		for c, value := range strings.Split(values, "|") {
			cells = append(cells, fmt.Sprintf(`{%q:%s}`, strings.Split(columns, "|")[c], value))
		}
		fields := `"isDetailLine":true,"detailLineValues"`
		if parts := strings.Split(head, "|"); head != "-" {
			fields = fmt.Sprintf(`"label":%q,"alias":%q,"parent":%q,"value":%q,"summaryLineValues"`, parts[0], parts[1], parts[2], parts[3])
		}
		data = append(data, fmt.Sprintf(`"%d":{%s:[%s]}`, i, fields, strings.Join(cells, ",")))
	}
	return fmt.Sprintf(`{"title":%q,"reportData":{%s}}`, title, strings.Join(data, ","))
}

func flatten(t *testing.T, payload string) Report {
	t.Helper()
	report, err := Flatten(payload)
	if err != nil {
		t.Fatal(err)
	}
	if doubts := strings.Join(report.Table.Doubts, " "); strings.Contains(doubts, "not match") {
		t.Error(doubts)
	}
	return report
}

func wantColumn(t *testing.T, report Report, name string, kind table.Kind, want string) {
	t.Helper()
	c, err := report.Table.Column(name)
	if err != nil {
		t.Fatal(err)
	}
	var cells []string
	for row := range c.Len() {
		cells = append(cells, c.Text(row))
	}
	if got := strings.Join(cells, "|"); got != want || c.Kind != kind {
		t.Errorf("%s is %s %s, want %s %s", name, c.Kind, got, kind, want)
	}
}

func TestDetailReportWithoutSubtotals(t *testing.T) {
	const day = `"Mon, 02 Feb 2026 00:00:00 GMT"`
	report := flatten(t, payload("Income Statement Detail", "Amount|Date|Document Number|Account (Line): Name",
		`Financial Row|||="NaN"`,
		`Financial Row|s||Ordinary="NaN"`,
		`Financial Row|s|s|Income="NaN"`,
		`|a|s|Sales - Retail="NaN"`,
		`-=500|`+day+`|"7"|"Sales - Retail"`,
		`Financial Row|s|s|Expense="NaN"`,
		`|a|s|6000 - Premises="NaN"`,
		`|a|a|6100 - Rent="NaN"`,
		`|a|a|6110 - Yard="NaN"`,
		`-=-100.1|`+day+`|1041|"6000 - Premises\u00016100 - Rent\u00016110 - Yard"`,
		`|a|a|6200 - Power="NaN"`,
		`-=-20|`+day+`|1042|"6000 - Premises\u00016200 - Power"`,
		`Financial Row|s||Net Income="NaN"`))
	wantColumn(t, report, "Amount", table.Number, "379.9|500|500|500|-120.1|-120.1|-100.1|-100.1|-100.1|-20|-20|")
	wantColumn(t, report, "Date", table.Date, "|||2026-02-02|||||2026-02-02||2026-02-02|")
	wantColumn(t, report, "Document Number", table.ID, "|||7|||||1041||1042|")
	wantColumn(t, report, AccountNumberColumn, table.ID, "|||||6000|6100|6110|6110|6200|6200|")
	wantColumn(t, report, AccountNameColumn, table.Text, "||Sales - Retail|Sales - Retail||Premises|Rent|Yard|Yard|Power|Power|")
	if text := report.Table.Render(table.Bounds{}); !strings.Contains(text, "6000 - Premises : 6200 - Power") || !strings.Contains(text, "no figure for 9 summary rows") {
		t.Error(text)
	}
	if want := "Total of 3 detail rows: Amount 379.9."; report.Legend != want {
		t.Errorf("the legend is %q", report.Legend)
	}
}

func TestSubtotalThatCannotBeToldIsRefused(t *testing.T) {
	// Nothing says whether Power is under Rent or beside it.
	nested := flatten(t, payload("", "Amount", `|a||Premises="NaN"`, `|a|a|Rent="NaN"`, `|a|a|Yard="NaN"`, `-=1`, `|a|a|Power="NaN"`, `-=2`))
	wantColumn(t, nested, "Amount", table.Number, "3|n/a|1|1|2|2")

	lost := flatten(t, payload("", "Amount", `|a||Rent="NaN"`, `-=1`, `-="NaN"`))
	wantColumn(t, lost, "Amount", table.Number, "n/a|1|n/a")
}

func TestGeneralLedger(t *testing.T) {
	report := flatten(t, payload("General Ledger", "|Balance|Type",
		`Account|||=300.3|1300.3`, `Account|a||6100 - Rent=300.3|1300.3`, `-=100.1|1100.1|"Bill"`, `-=200.2|1300.3|"Bill"`))
	wantColumn(t, report, "Amount", table.Number, "300.3|100.1|200.2|300.3")
	wantColumn(t, report, "", table.Number, "300.3|100.1|200.2|300.3")
	wantColumn(t, report, KindColumn, table.Text, "account|detail|detail|total")
	balance, _ := report.Table.Column("Balance")
	if refusal := report.Table.CheckTotal(balance, []int{1, 2}); refusal == nil || refusal.WayOut() != "" {
		t.Errorf("a running balance is refused with %v", refusal)
	}

	trial := flatten(t, payload("Trial Balance", "Debit|Balance", `|a||1000 - Bank=5|5`, `-=5|5`, `|a||1100 - Cash=7|7`, `-=7|7`))
	if balance, _ = trial.Table.Column("Balance"); trial.Table.CheckTotal(balance, []int{1, 3}) != nil {
		t.Error("the balances of two accounts have no total")
	}
}

func TestTotalColumnIsExplained(t *testing.T) {
	for _, c := range []struct{ title, figures, want string }{
		{"Income Statement", "10|30|40", "already adds up the other columns"},
		{"Balance Sheet", "10|30|30", "repeats 2026-02, the closing balance"},
		{"Balance Sheet", "0|30|30", "repeats 2026-02, the closing balance"},
		{"Our position", "10|30|30", "repeats 2026-02, the closing balance"},
		{"Balance Sheet", "10|30|40", "adds up balances of several dates; the closing balance is in 2026-02"},
		{"Income Statement", "10|30|45", "not the sum of the other columns"},
	} {
		report := flatten(t, payload(c.title, "2026-01 > Amount|2026-02 > Amount|empty > Amount", "|a||Bank="+c.figures, "-="+c.figures))
		if said := report.Legend + strings.Join(report.Table.Warnings(), " "); !strings.Contains(said, c.want) {
			t.Errorf("%s with %s: %s", c.title, c.figures, said)
		}
	}
}

func TestForeignAmountsAreNotTotalled(t *testing.T) {
	report := flatten(t, payload("", "Amount|Amount (Foreign Currency)|Currency", `|a||Rent=30`, `-=10|9|"EUR"`, `-=20|3000|"JPY"`))
	if want := "Total of 2 detail rows: Amount 30."; report.Legend != want {
		t.Errorf("the legend is %q", report.Legend)
	}
}
