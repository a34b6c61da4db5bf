package matching

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quagmt/udecimal"
	"pgregory.net/rapid"
)

// itemsOf reads "day|amount|text" on the left and "day|amount|reference|party" on the right, with ; between items.
func itemsOf(side int, list string) (items []Item) {
	for line := range strings.SplitSeq(list, ";") {
		cells := append(strings.Split(line, "|"), "", "")
		day, _ := strconv.Atoi(cells[0])
		item := Item{Day: day, Amount: udecimal.MustParse(cells[1]), Reference: cells[2], Party: cells[3]}
		if side == Left {
			item.Reference, item.Text, item.IsCharge = "", cells[2], strings.Contains(cells[2], "FEE")
		}
		items = append(items, item)
	}
	return items
}

func TestPasses(t *testing.T) {
	for name, c := range map[string]struct{ bank, books, want string }{
		"mangled references":         {"3|-50|x bp 472;3|-50|REFBP00471", "1|-50|BP-00471;1|-50|BP-00472", "reference[[1] [0]] reference[[0] [1]]"},
		"a slow cheque":              {"60|-50|CHECK 001042", "1|-50|1042;58|-50|1077", "reference[[0] [0]]"},
		"another cheque":             {"3|-50|CHECK 1043", "1|-50|1044", "unlike[[0] [0]]"},
		"another series":             {"3|50|PMT-471", "1|50|DEP-471;1|50|PMT-999", "ambiguous[[0] [0 1]]"},
		"a name that is cut":         {"3|50|ACH ACME TOO", "1|50||Acme Tools Ltd;1|50||Acme Paints", "ambiguous[[0] [0 1]]"},
		"a name":                     {"3|50|ACH ACME TOOLS 7", "1|50||C1 Acme Tools, Ltd;1|50||Acme Paints", "name[[0] [0]]"},
		"another party":              {"3|50|ACME", "1|50||Zenith;1|7||Acme", "unlike[[0] [0]]"},
		"a fee is no payment":        {"3|-25|WIRE FEE", "1|-25||Zenith", "unlike[[0] [0]]"},
		"the same day does not win":  {"3|50", "1|50|A;3|50|B", "ambiguous[[0] [0 1]]"},
		"the window is one-sided":    {"3|50", "1|50|A;4|50|B", "amount[[0] [0]]"},
		"equals with one result":     {"3|50;4|50", "1|50|A;2|50|B", "equal amounts[[0 1] [0 1]]"},
		"equals in a forced order":   {"2|50;6|50", "1|50|A;5|50|B", "amount[[0] [0]] amount[[1] [1]]"},
		"a wrong amount":             {"3|152|BP-471", "1|125|BP-471;1|152|BP-900", "differs[[0] [0]]"},
		"a wrong amount, unnamed":    {"3|1520.10", "1|1250.10", "differs[[0] [0]]"},
		"a garbled number":           {"3|70|BP-417", "1|99|BP-417;1|70|BP-471", "amount[[0] [1]]"},
		"taken twice":                {"3|50|BP-471;3|50|BP-471", "1|50|BP-471;1|50|BP-900", "reference[[0] [0]] duplicate[[1] [0]]"},
		"a run that lists its bills": {"30|-80|BP-471 BP-472", "1|-50|BP-471;9|-30|BP-472", "reference[[0] [0 1]]"},
		"a short cheque number":      {"40|-50|CHECK 7", "1|-50|BP-00007", "reference[[0] [0]]"},
		"a repeat clears no other":   {"3|50|ID 555;3|50|ID 555", "1|50|A;2|50|B", "ambiguous[[0 1] [0 1]]"},
		"a deposit":                  {"4|600", "1|100;2|200;3|450;3|300", "batch[[0] [0 1 3]]"},
		"a payment in parts":         {"2|-10.10;3|-20.25", "1|-30.35", "batch[[0 1] [0]]"},
		"two ways to a total":        {"4|300", "1|100;1|200;2|120;3|180", "ambiguous[[0] [0 1 2 3]]"},
		"a batch shares an amount":   {"3|50;3|81.17", "1|50|A;1|50|B;1|31.17", "equal amounts[[0 1] [0 1 2]]"},
		"late, with a rare amount":   {"40|1234.56", "1|1234.56", "late[[0] [0]]"},
		"late, with a common amount": {"40|500", "1|500", "likely[[0] [0]]"},
		"two batches want one line":  {"3|30.11;3|50.13", "1|10.10;1|20.01;1|40.03", "ambiguous[[0] [0 1]] ambiguous[[1] [2]]"},
	} {
		found := Run(itemsOf(Left, c.bank), itemsOf(Right, c.books), Rules{Window: Window{After: 5}, Late: Window{After: 90}, Several: true})
		var got []string
		for _, match := range found.Matches {
			got = append(got, fmt.Sprintf("%s%v", match.Pass, match.Lines))
		}
		for _, lead := range found.Leads {
			got = append(got, fmt.Sprintf("%s%v", lead.Kind, lead.Lines))
		}
		want := strings.SplitAfter(strings.ReplaceAll(c.want, "]] ", "]]"), "]]")
		if !slices.Equal(slices.Sorted(slices.Values(append(got, ""))), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func drawItems(t *rapid.T, texts ...string) (items [2][]Item) {
	for side := range items {
		for range rapid.IntRange(0, 10).Draw(t, "items") {
			text := rapid.SampledFrom(append(texts, ""))
			items[side] = append(items[side], Item{
				Key: rapid.IntRange(0, 1).Draw(t, "key"), Amount: udecimal.MustFromInt64(rapid.Int64Range(-3, 5).Draw(t, "cents"), 2),
				Day: rapid.IntRange(-3, 3).Draw(t, "day"), Reference: text.Draw(t, "reference"), Text: text.Draw(t, "text"), Party: text.Draw(t, "party"),
			})
		}
	}
	return items
}

func drawWindow(t *rapid.T) Window {
	return Window{Before: rapid.IntRange(0, 7).Draw(t, "before"), After: rapid.IntRange(0, 7).Draw(t, "after")}
}

// within lists the items without a partner that one item could be.
func within(items [2][]Item, partners [2]map[int]int, side, at int, r Rules) (others []int) {
	for other, o := range items[1-side] {
		var days [2]int
		days[side], days[1-side] = items[side][at].Day, o.Day
		_, isTaken := partners[1-side][other]
		if !isTaken && o.Key == items[side][at].Key && !o.Amount.Sub(items[side][at].Amount).Abs().GreaterThan(r.Tolerance) && r.Window.holds(days[Left], days[Right]) {
			others = append(others, other)
		}
	}
	return others
}

func TestOneToOneAgreesWithTryingEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		rules := Rules{Window: drawWindow(t), Tolerance: udecimal.MustFromInt64(rapid.Int64Range(0, 2).Draw(t, "tolerance"), 2), SameDayFirst: true}
		var got, want [2]map[int]int
		for side := range got {
			got[side], want[side] = map[int]int{}, map[int]int{}
		}
		near := func(side, at int, r Rules) []int { return within(items, want, side, at, r) }
		for _, pass := range []Rules{{}, {Window: rules.Window}, rules} {
			for left := range items[Left] {
				_, isTaken := want[Left][left]
				if others := near(Left, left, pass); !isTaken && len(others) == 1 && len(near(Right, others[0], pass)) == 1 {
					want[Left][left], want[Right][others[0]] = others[0], left
				}
			}
		}
		found := Run(items[Left], items[Right], rules)
		for _, match := range found.Matches {
			got[Left][match.Lines[Left][0]], got[Right][match.Lines[Right][0]] = match.Lines[Right][0], match.Lines[Left][0]
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("partners are %v, want %v", got, want)
		}
		for side := range items {
			for at, count := range found.Candidates[side] {
				if _, isTaken := want[side][at]; !isTaken && count != len(near(side, at, rules)) {
					t.Fatalf("item %d has %d candidates", at, count)
				}
			}
		}
	})
}

func TestEveryMatchAddsUpAndNoItemIsInTwo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t, "BP-101", "BP-110", "CHECK 101", "Acme", "Zenith 4711")
		used := map[[2]int]bool{}
		for _, match := range Run(items[Left], items[Right], Rules{Window: drawWindow(t), Late: drawWindow(t), Several: true}).Matches {
			var totals [2]udecimal.Decimal
			for side := range items {
				for _, at := range match.Lines[side] {
					if used[[2]int{side, at}] || items[side][at].Key != items[Left][match.Lines[Left][0]].Key {
						t.Fatalf("%v has an item of another match or key", match)
					}
					used[[2]int{side, at}], totals[side] = true, totals[side].Add(items[side][at].Amount)
				}
			}
			if !totals[Left].Equal(totals[Right]) {
				t.Fatalf("%v has the totals %v", match, totals)
			}
		}
	})
}
