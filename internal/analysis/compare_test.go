package analysis

import (
	"fmt"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/table"
)

func diff(before, after *table.Table, keys ...string) (*table.Table, error) {
	got, _, err := Diff(Named{"before", before}, Named{"after", after}, Comparison{Keys: keys})
	return got, err
}

func TestDiff(t *testing.T) {
	got, err := diff(
		parse("k|amount|memo", "same|1.0|x", "cost|-200|x", "zero|0|x", "gone|5|x", "text|1|x"),
		parse("K|amount|memo", "same|1.00|x", "cost|-150|x", "zero|7|x", "new|3|x", "text|1|y"), "k")
	wantCells(t, got, err, "cost|changed|-200|-150|50|25.00| zero|changed|0|7|7|n/a| gone|removed|5||-5|-100.00| text|changed|1|1|0|0.00|memo: x → y new|added||3|3|n/a|")
	wantNote(t, got, "1 added, 1 removed, 3 changed, 1 unchanged")
	wantNote(t, got, "was zero or missing")
}

func TestDiffTotalsRepeatedKeysAndSaysSo(t *testing.T) {
	got, err := diff(parse("k|amount", "a|1", "a|2"), parse("k|amount", "a|3"), "k")
	wantCells(t, got, err, "a|changed|2|1|3|3|0|0.00")
	wantNote(t, got, "Several rows share a key")

	got, err = diff(sales(), sales(), "customer")
	wantCells(t, got, err, "A|unknown|2|2|n/a|n/a|n/a|n/a")
}

func TestDiffNeverCrossesCurrenciesInSilence(t *testing.T) {
	got, err := diff(parse("k|currency|amount", "a|USD|1", "b|USD|1"), parse("k|currency|amount", "a|EUR|1", "b|USD|2"), "k")
	wantCells(t, got, err, "a|changed|1|1|n/a|n/a|currency: USD → EUR b|changed|1|2|1|100.00|")
	wantNote(t, got, "Add currency to the key")

	got, err = diff(parse("k|amount", "a|1"), guard(parse("k|amount", "a|2"), table.Check{Hazard: table.Currencies, Pinned: "USD"}), "k")
	wantCells(t, got, err, "a|changed|1|2|1|100.00")
	wantNote(t, got, "only if both sides are in one currency")
}

func TestTheChangesOfADiffAddUpToTheChangeInTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := drawLedger(t), drawLedger(t)
		got, err := diff(before, after, "account", "day:quarter")
		if err != nil {
			t.Fatal(err)
		}
		want, changes := new(big.Rat).Sub(bigSum(after.Columns[2]), bigSum(before.Columns[2])), new(big.Rat)
		if c := sameName(got, "amount_change"); c != nil {
			changes = bigSum(c)
		}
		if changes.Cmp(want) != 0 {
			t.Fatalf("the changes add up to %s, want %s", changes, want)
		}
	})
}

func match(t *testing.T, left, right *table.Table, m Matching, columns string) *table.Table {
	t.Helper()
	reconciled, err := Match(Named{"bank", left}, Named{"cash", right}, m)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := reconciled.Rows()
	if rows, err = Select(rows, []string{columns}); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestMatch(t *testing.T) {
	bank := parse("n|Booked|Value", "1|2026-01-02|-10.00", "2|2026-01-05|-20.00", "3|2026-01-09|-30.02", "4|2026-01-09|-40", "5|2026-01-09|", "6|2026-01-20|-60")
	cash := parse("n|day|amount", "1|2026-01-02|10", "2|2026-01-03|10", "3|2026-01-04|20", "4|2026-01-07|20", "5|2026-01-09|30", "6|2026-01-13|40", "7|2026-01-17|60")
	got := match(t, bank, cash, Matching{Amount: "value=amount", Opposite: true, Tolerance: "0.02", Date: "booked=day", Days: 3}, "status,left_n,right_n,difference")
	wantCells(t, got, nil, "ambiguous|2||-20.00 ambiguous||3|20 ambiguous||4|20 left_only|4||-40 left_only|5|| right_only||2|10 right_only||6|40 "+
		"matched|1|1|0 matched|3|5|-0.02 matched|6|7|0")
	wantNote(t, got, "The left, bank: 3 matched + 1 ambiguous + 2 left over = 6 rows; -100.02 + -20.00 + -40 = -160.02, its total.")
	wantNote(t, got, "to match on: 1 row")
}

func TestKeysMatchAsPeopleReadThem(t *testing.T) {
	got := match(t, parse("ref|cheque", "inv-1|001234", "|5"), parse("ref|no", "INV-1|1234", "|5"), Matching{Keys: []string{"ref,cheque=no"}}, "status")
	wantCells(t, got, nil, "left_only right_only matched")
}

func TestMatchKeepsCurrenciesApart(t *testing.T) {
	left, right := parse("currency|amount", "USD|100", "EUR|100"), parse("currency|amount", "EUR|100", "GBP|100")
	got := match(t, left, right, Matching{Amount: "amount"}, "status,left_currency,right_currency")
	wantCells(t, got, nil, "left_only|USD| right_only||GBP matched|EUR|EUR")

	got = match(t, left.Head(1), right.Head(1), Matching{Amount: "amount", AnyCurrency: true}, "status")
	wantCells(t, got, nil, "matched")
	wantNote(t, got, "matched as bare numbers")
}

func TestMatchFindsReferencesAndBatchesInAOneSidedWindow(t *testing.T) {
	bank := parse("n|day|text|amount", "1|2026-01-05|ACH bp0472 X|-50", "2|2026-01-06|DEPOSIT|31.25", "3|2026-01-06|CARD|-7")
	cash := parse("n|day|doc|amount", "1|2026-01-04|BP-471|-50", "2|2026-01-04|BP-472|-50", "3|2026-01-05|P-1|11.05", "4|2026-01-05|P-2|20.20", "5|2026-01-07|P-3|-7")
	got := match(t, bank, cash, Matching{Amount: "amount", Date: "day", DaysAfter: 3, Reference: "text=doc", Several: true}, "status,left_n,right_n,pass,match")
	wantCells(t, got, nil, "left_only|3||| right_only||1|| right_only||5|| matched|1|2|reference|1 matched|2|3|batch|2 matched||4|batch|2")
}

func TestAMatchTiesOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		left, right := drawLedger(t), drawLedger(t)
		reconciled, err := Match(Named{"left", left}, Named{"right", right}, Matching{Amount: "amount", Tolerance: "0.10", Date: "day", Days: 100})
		if err != nil {
			t.Fatal(err)
		}
		for _, report := range []func() (*table.Table, []Refused){reconciled.Rows, reconciled.Summary} {
			got, _ := report()
			for name, want := range map[string]*big.Rat{
				"left_amount": bigSum(left.Columns[2]), "right_amount": bigSum(right.Columns[2]),
				"difference": new(big.Rat).Sub(bigSum(left.Columns[2]), bigSum(right.Columns[2])),
			} {
				if sum := bigSum(sameName(got, name)); sum.Cmp(want) != 0 {
					t.Fatalf("%s adds up to %s, want %s", name, sum, want)
				}
			}
		}
	})
}

// BenchmarkMatch has few amounts and days, the worst case for a search by pairs.
func BenchmarkMatch(b *testing.B) {
	for _, rows := range []int{20_000, 200_000} {
		lines := []string{"day|amount"}
		for i := range rows {
			lines = append(lines, fmt.Sprintf("2026-01-%02d|9.%02d", i%28+1, i%97))
		}
		side := Named{"side", parse(lines...)}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				if _, err := Match(side, side, Matching{Amount: "amount", Tolerance: "0.5", Date: "day", Days: 9}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
