package pages

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAnAmountStaysInItsColumn(t *testing.T) {
	got := previewOf(`Warning: a repeat.
Create journalentry.
- line, 2 lines:
  | #     | account        | debit | credit | also
  | 1     | "a \| 9.00 \|" |  1.00 |        | memo "b: c"
  | 2     |                |       |   1.00
  | Total |                |  1.00 |       `)
	var rows []string
	for _, row := range got[3].Table.Rows {
		var cells []string
		for _, c := range row {
			if c.Text != "" {
				cells = append(cells, c.Column+"="+c.Text)
			}
		}
		rows = append(rows, strings.Join(cells, "; "))
	}
	want := []string{`#=1; account="a | 9.00 |"; debit=1.00; also=memo "b: c"`, "#=2; credit=1.00", "#=Total; debit=1.00"}
	if diff := cmp.Diff(want, rows); diff != "" || got.Heading() != "Create journalentry." || got.Warnings() != 1 {
		t.Errorf("%s in %+v", diff, got)
	}
}

func TestEveryValueIsListedAsItIsSent(t *testing.T) {
	got, isCut := valuesOf([]byte(`{"data":"{\"a.b\":1.50,\"a\":{\"b\":\"1.50\"},\"l\":[{},null],\"memo\":\"{\\\"x\\\":1}\"}","n":12345678901234567890}`))
	want := []value{
		{`data."a.b"`, "1.50"}, {"data.a.b", `"1.50"`}, {"data.l[1]", "{}"}, {"data.l[2]", "null"}, {"data.memo", `"{\"x\":1}"`}, {"n", "12345678901234567890"},
	}
	if diff := cmp.Diff(want, got); diff != "" || isCut {
		t.Error(diff, isCut)
	}
	if got, isCut = valuesOf([]byte(`{"l":[` + strings.Repeat("1,", mostValues) + `1]}`)); len(got) != mostValues || !isCut {
		t.Errorf("%d values, cut: %v", len(got), isCut)
	}
}
