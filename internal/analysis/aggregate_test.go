package analysis

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/table"
	_ "nsx/internal/testkit/seeded"
)

// figure draws amounts of up to 30 digits, so that some fit neither a float nor an int64.
func figure() *rapid.Generator[string] {
	return rapid.OneOf(
		rapid.StringMatching(`-?[1-9][0-9]{0,5}\.[0-9]{2}`),
		rapid.StringMatching(`-?[1-9][0-9]{12,23}(\.[0-9]{1,6})?`),
		rapid.SampledFrom([]string{"", "0", "0.10", "0.20", "90071992547409.93", "90071992547409.94"}))
}

func rat(text string) *big.Rat {
	if number, ok := new(big.Rat).SetString(text); ok {
		return number
	}
	return new(big.Rat)
}

func bigSum(columns ...*table.Column) *big.Rat {
	sum := new(big.Rat)
	for _, c := range columns {
		for row := range c.Len() {
			sum.Add(sum, rat(c.Text(row)))
		}
	}
	return sum
}

func drawLedger(t *rapid.T) *table.Table {
	lines := []string{"account|day|amount|other"}
	for range rapid.IntRange(1, 25).Draw(t, "rows") {
		lines = append(lines, fmt.Sprintf("%s|2026-%02d-09|%s|%s", rapid.SampledFrom([]string{"a", "b", "c", ""}).Draw(t, "account"),
			rapid.IntRange(1, 12).Draw(t, "month"), figure().Draw(t, "amount"), figure().Draw(t, "other")))
	}
	return parse(lines...)
}

func TestGroupingAndPivotingNeverChangeATotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ledger, sum := drawLedger(t), Measures{Sum: []string{"amount"}}
		want := bigSum(ledger.Columns[2])
		check := func(what string, err error, columns func() []*table.Column) {
			if err != nil {
				t.Fatal(err)
			}
			if got := bigSum(columns()...); got.Cmp(want) != 0 {
				t.Fatalf("%s: %s, want %s", what, got.FloatString(6), want.FloatString(6))
			}
		}
		shuffled := ledger.Take(rapid.Permutation(ledger.All()).Draw(t, "order"))
		for _, by := range [][]string{nil, {"account"}, {"day:year"}, {"account", "day:quarter"}, {"other"}} {
			grouped, _, err := Aggregate(shuffled, by, sum)
			check(fmt.Sprint("by ", by), err, func() []*table.Column { return grouped.Columns[len(by):] })
		}
		pivot, _, err := Pivot(shuffled, []string{"account"}, "day:month", sum)
		check("the pivot's cells", err, func() []*table.Column { return pivot.Columns[1 : len(pivot.Columns)-1] })
		check("the pivot's totals", err, func() []*table.Column { return pivot.Columns[len(pivot.Columns)-1:] })

		cut := rapid.IntRange(0, ledger.Len()).Draw(t, "cut")
		stacked, err := Concat([]Named{{"b", ledger.Take(ledger.All()[cut:])}, {"a", ledger.Head(cut)}}, "")
		check("stacked", err, func() []*table.Column { return stacked.Columns[2:3] })
	})
}

func sales() *table.Table {
	return parse("customer|currency|day|amount", "A|USD|2026-01-31|1.50", "A|EUR|2026-04-01|2.00", "B|USD|2026-03-31|4.00", "B|USD||8.00")
}

func TestEachMeasure(t *testing.T) {
	amount := []string{"amount"}
	got, refused, err := Aggregate(sales(), []string{"customer"}, Measures{Sum: amount, Avg: amount, Min: []string{"amount,day"}, Max: amount, Count: true})
	wantCells(t, got, err, "A|n/a|n/a|1.50|2026-01-31|2.00|2 B|12.00|6.00|4.00|2026-03-31|8.00|2")
	wantNote(t, got, `"max_amount" compares bare numbers`)
	if len(refused) != 2 || !slices.Equal(refused[0].GroupBy, []string{"currency"}) || !refused[1].Average {
		t.Errorf("refused %+v", refused)
	}
}

func TestPeriods(t *testing.T) {
	got, _, err := Aggregate(sales(), []string{"quarter(day)"}, Measures{})
	wantCells(t, got, err, "|1 2026-Q1|2 2026-Q2|1")
	_, _, err = Aggregate(sales(), []string{"day:week"}, Measures{})
	wantError(t, err, "day, month, quarter or year")
	_, _, err = Aggregate(parse("day", "3/4/2026"), []string{"day:month"}, Measures{})
	wantError(t, err, "day-first or month-first")
}

func TestATotalOfTotalsIsCheckedToo(t *testing.T) {
	byCurrency, _, err := Aggregate(sales(), []string{"currency"}, Measures{Sum: []string{"amount"}})
	wantCells(t, byCurrency, err, "EUR|2.00 USD|13.50")
	all, _, err := Aggregate(byCurrency, nil, Measures{Sum: []string{"sum_amount"}})
	wantCells(t, all, err, "n/a")
	if len(byCurrency.Notes) > 0 {
		t.Errorf("a grand total across currencies: %q", byCurrency.Notes)
	}
}

func TestOnceCountsAHeaderAmountPerDocument(t *testing.T) {
	lines := parse("doc|amount", "1|10", "1|10", "2|10")
	guard(lines, table.Check{Hazard: table.Repeated, By: []string{"doc"}}.Seeing(lines.Columns[0]))
	got, _, err := Aggregate(lines, nil, Measures{Sum: []string{"amount"}})
	wantCells(t, got, err, "n/a")
	got, _, err = Aggregate(lines, nil, Measures{Sum: []string{"amount"}, Once: true})
	wantCells(t, got, err, "20")
}

func TestAPivotRefusesOnlyWhatMixes(t *testing.T) {
	got, refused, err := Pivot(sales(), []string{"customer"}, "currency", Measures{Sum: []string{"amount"}})
	wantCells(t, got, err, "A|2.00|1.50|n/a B||12.00|12.00")
	wantNote(t, got, "EUR = 2.00, USD = 13.50.")
	if len(refused) != 1 {
		t.Errorf("refused %+v", refused)
	}
}

func TestAPivotPastTheLimitIsRefused(t *testing.T) {
	lines := []string{"n"}
	for n := range table.MaxColumns {
		lines = append(lines, fmt.Sprint(n))
	}
	_, _, err := Pivot(parse(lines...), nil, "n", Measures{})
	wantError(t, err, "too large")
}

func TestConcatSaysWhereTablesOverlapOrDiffer(t *testing.T) {
	got, err := Concat([]Named{{"a", parse("n|x", "1|", "1|")}, {"b", parse("N", "1", "2")}}, "from")
	wantCells(t, got, err, "a|1| a|1| b|1| b|2|")
	wantNote(t, got, "b lacks x")
	wantNote(t, got, "overlap in 1 row,")
}
