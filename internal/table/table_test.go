package table

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "nsx/internal/testkit/seeded"
)

func column(name string, cells ...string) *Column {
	var b Builder
	for _, cell := range cells {
		b.Add(cell)
	}
	return b.Infer(name, Hint{})
}

func spelled(c *Column) string {
	cells := []string{string(c.Kind)}
	for row := range c.Len() {
		cells = append(cells, c.Text(row))
	}
	return strings.Join(cells, "|")
}

func TestInfer(t *testing.T) {
	for cells, want := range map[string]string{
		"1200.00|.00|-.5| |1.5E3|-0.0":           "number|1200.00|0.00|-0.5||1500|0.0",
		"00317|12":                               "id|00317|12",
		"12E4|7":                                 "text|12E4|7",
		"T|F|":                                   "boolean|true|false|",
		" |":                                     "blank||",
		"2026-3-2|4-Mar-2026|4.3.2026":           "date|2026-03-02|2026-03-04|2026-03-04",
		"3/4/2026|30/06/2026":                    "date|2026-04-03|2026-06-30",
		"3/4/2026|6/30/2026":                     "date|2026-03-04|2026-06-30",
		"3/4/2026|5/6/2026":                      "text|3/4/2026|5/6/2026",
		"13/4/2026|4/13/2026":                    "text|13/4/2026|4/13/2026",
		"14/03/26|02/04/26|1/1/70":               "date|2026-03-14|2026-04-02|1970-01-01",
		"4-Mar-26|Mon, 02 Feb 2026 00:00:00 GMT": "date|2026-03-04|2026-02-02",
		"Mon, 02 Feb 2026 08:30:00 GMT":          "datetime|2026-02-02 08:30:00Z",
		"20-12-45|01.02.26":                      "text|20-12-45|01.02.26",
		"2026-2-30":                              "text|2026-2-30",
		"2026-2-24 12:10 am|2026-5-3":            "datetime|2026-02-24 00:10:00|2026-05-03 00:00:00",
		"2026-03-02T13:11:05Z|2026-5-3 ":         "datetime|2026-03-02 13:11:05Z|2026-05-03 00:00:00",
	} {
		if got := spelled(column("c", strings.Split(cells, "|")...)); got != want {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
	if doubt := column("c", "3/4/2026").Meaning.Doubt; !strings.Contains(doubt, "day-first or month-first") {
		t.Errorf("an undecidable date has the doubt %q", doubt)
	}
}

func TestNumbersSortAsBigDoes(t *testing.T) {
	number := rapid.StringMatching(`-?(0|[19][019]{0,2})(\.[019]{1,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := number.Draw(t, "a"), number.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		if got := column("c", a, b).Compare(0, 1); got != x.Cmp(y) {
			t.Fatalf("%s against %s gives %d", a, b, got)
		}
	})
}

func TestSumsAgreeWithBigAndSurviveGrouping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.StringMatching(`-?[1-9][0-9]{0,40}(\.[0-9]{1,19})?`), 1, 30).Draw(t, "cells")
		want, groups := new(big.Rat), make([][]int, 3)
		for row, cell := range cells {
			value, _ := new(big.Rat).SetString(cell)
			want.Add(want, value)
			group := rapid.IntRange(0, 2).Draw(t, "group")
			groups[group] = append(groups[group], row)
		}
		rows := New(column("c", cells...))
		sums, _ := rows.Sums(rows.Columns[0], groups)
		for _, table := range []*Table{rows, rows.With(sums)} {
			sum, refusal := table.Sum(table.Columns[0], table.All())
			if got, _ := new(big.Rat).SetString(FormatNumber(sum)); refusal != nil || got.Cmp(want) != 0 {
				t.Fatalf("got %s (%v), want %s", sum, refusal, want.FloatString(19))
			}
		}
	})
}

func TestRefusalSurvivesEveryDerivation(t *testing.T) {
	currency, amount := column("currency", "USD", "GBP", "USD"), column("amount", "1.50", "2", "3")
	amount.Meaning.Checks = []Check{Check{Hazard: Currencies, By: []string{"currency"}}.Seeing(currency)}
	source := New(currency, amount)
	sums, refusal := source.Sums(amount, [][]int{{0, 2}, {1}})
	if refusal != nil || spelled(sums) != "number|4.50|2" {
		t.Fatalf("grouped by currency: %s, %v", spelled(sums), refusal)
	}
	stacked, _ := Concat(source.Take([]int{0}), source.Take([]int{1}))
	var stored strings.Builder
	if err := source.With(amount).Encode(&stored); err != nil {
		t.Fatal(err)
	}
	loaded, err := Decode(stored.String())
	if err != nil {
		t.Fatal(err)
	}
	for name, derived := range map[string]*Table{"filtered": source.Head(2), "summed": source.With(sums), "stacked": stacked, "loaded": loaded} {
		c, _ := derived.Column("AMOUNT")
		if refusal := derived.CheckTotal(c, derived.All()); refusal == nil || refusal.Hazard != Currencies {
			t.Errorf("%s: refusal is %v", name, refusal)
		}
	}
	if _, err := Decode(stored.String()[:stored.Len()-1]); err == nil {
		t.Error("a cut file was loaded")
	}
}

func TestCellsCannotPoseAsNsx(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"[nsx] ", "[NSX]", "\n", "\r", "\u202e", "\u2028", "\x1b", `"`, "é", "a"})).Draw(t, "text"), "")
		shown := OfText([]string{text}, []string{text}).Render(ForAgent())
		if strings.Count(shown, "\n") != 2 || strings.ContainsAny(shown, "\r\u202e\u2028\x1b") || strings.Contains(strings.ToLower(shown), "[nsx") {
			t.Fatalf("shown as %q", shown)
		}
	})
}

func ExampleTable_Column() {
	_, err := OfText([]string{"id", "foreigntotal"}).Column("total")
	fmt.Println(err)
	// Output: no column "total"; did you mean "foreigntotal"? The columns are id, foreigntotal
}
