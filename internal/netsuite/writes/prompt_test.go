package writes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quagmt/udecimal"
	"pgregory.net/rapid"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

func TestAPromptTotalsEveryLine(t *testing.T) {
	a := newAccount(t)
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		var sum, leftOut int64
		for i, cents := range rapid.SliceOfN(rapid.Int64Range(1, 1e13), 1, 3*promptLines).Draw(t, "amounts") {
			lines = append(lines, fmt.Sprintf(`{"account":{"id":%d},"amount":%d.%02d}`, i%11+1, cents/100, cents%100))
			sum += cents
			if i >= promptLines {
				leftOut += cents
			}
		}
		p, err := makePlan(t.Context(), a.create("vendorbill", `{"externalId":"b","expense":{"items":[`+strings.Join(lines, ",")+`]}}`))
		if err != nil {
			t.Fatal(err)
		}
		prompt := strings.ReplaceAll(strings.Join(p.valueRows("w_1"), "\n"), ",", "")
		_, total, _ := strings.Cut(prompt, "| Total ")
		total, _, _ = strings.Cut(total, "\n")
		if !strings.HasSuffix(total, fmt.Sprintf(" %d.%02d", sum/100, sum%100)) {
			t.Fatalf("the total is not %d cents:\n%s", sum, prompt)
		}
		if want := fmt.Sprintf("amount %d.%02d.", leftOut/100, leftOut%100); leftOut > 0 && !strings.Contains(prompt, want) {
			t.Fatalf("the lines left out lack %q:\n%s", want, prompt)
		}
	})
}

func TestAnAmountHasItsCurrencysDecimals(t *testing.T) {
	for _, c := range []struct{ value, label, want string }{
		{"1250000", "JPY", "1,250,000 JPY"},
		{"-12.5", "JPY", "-12.5 JPY"},
		{"12.5", "KWD", "12.500 KWD"},
		{"1200", "USD", "1,200.00 USD"},
		{"1200", "British pound", "1,200.00 British pound"},
	} {
		if got := (currency{label: c.label}).amount(udecimal.MustParse(c.value)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNoAmountIsCut(t *testing.T) {
	a := newAccount(t)
	var texts strings.Builder
	for i := range 60 {
		fmt.Fprintf(&texts, `"custbody_%d":"text",`, i)
	}
	fields, long := texts.String(), strings.Repeat("7", 180)
	packed := `{"note":"` + strings.Repeat("x", 400) + `","amount":48250}`
	for want, request := range map[string]*guard.Request{
		"- userTotal: 48,250.00":               a.create("vendorbill", `{"externalId":"a",`+fields+`"userTotal":48250}`),
		"- custbody_fee: " + long + "\n":       a.create("vendorbill", `{"externalId":"b",`+fields+`"custbody_fee":`+long+`}`),
		"rate 0.123456":                        a.update(`{"item":[{` + fields + `"rate":0.123456}]}`),
		"- payload.amount: 48,250.00":          a.request("pay_run", guard.Args{}.WithText("payload", packed).JSON()),
		"custcol_fee (6 values, 30 in all)":    a.update(`{"other":[` + strings.Repeat(`{"custcol_fee":5},`, promptLines+5) + `{"custcol_fee":5}]}`),
		"- actionParameters.amount: 48,250.00": a.request(tool.ExecuteAction, guard.Args{}.WithText("recordType", "invoice").WithText("recordId", "5").WithText("actionId", "pay").WithText("actionParameters", packed).JSON()),
	} {
		if prompt := a.submit(request).Reason; !strings.Contains(prompt, want) || strings.Contains(prompt, `\"`) {
			t.Errorf("want %q, and no escaped JSON:\n%s", want, prompt)
		}
	}
}

func TestAPreviewOfManyLinesAdvisesFewReads(t *testing.T) {
	a := newAccount(t)
	lines := make([]string, 3000)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"item":{"id":%d}}`, i+1)
	}
	previewed, err := Preview(t.Context(), a.update(`{"item":[`+strings.Join(lines, ",")+`]}`))
	a.check(err)
	if notes := strings.Join(previewed.Notes, "\n"); len(notes) > 5000 || !strings.Contains(notes, "FROM item WHERE id IN (1, ") {
		t.Errorf("%d characters: %.2000s", len(notes), notes)
	}
}

func TestAValueCannotOpenAColumn(t *testing.T) {
	a := newAccount(t)
	prompt := a.submit(a.update(`{"line":[{"account":{"refName":"Rent | 5.00"},"amount":900}]}`)).Reason
	if !strings.Contains(prompt, `"Rent \| 5.00"`) {
		t.Error(prompt)
	}
}
