package analysis

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/table"
)

func orders() *table.Table {
	return parse(
		"n|name|Amount (Net)|paid|at|open|Jan > Amount|Days in Transit|Terms and Notes|code",
		"1|Smith and Sons|1000.50|1000.5|2026-03-31 17:00|T|5|1|net 30|007",
		"2|O'Brien, Ltd|-20|0|2026-04-01 09:00|F|6|2||010",
		"3|In or Out|9||2025-12-31 00:00|T|7|3|blank|7",
		"4||100|200||F|8|4|50% down|",
	)
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]string{
		"amount net>=100":                        "1 4",
		"Amount (Net) = 1,000.500":               "1",
		`"Amount (Net)" < -5`:                    "2",
		"amount_net between 9 and 100 and n > 3": "4",
		"amount_net not between 9 and 100":       "1 2",
		"amount_net > paid":                      "",
		"amount_net = paid":                      "1",
		"paid != 0":                              "1 3 4",
		"paid < 1":                               "2",
		"name = smith and sons":                  "1",
		"name = Smith and Sons AND open = true":  "1",
		"name=O'Brien, Ltd":                      "2",
		"name = 'O''Brien, Ltd'":                 "2",
		"name = In or Out":                       "3",
		`name in ("O'Brien, Ltd", In or Out)`:    "2 3",
		"name not in (smith and sons, blank)":    "2 3",
		"name is null":                           "4",
		"name=":                                  "4",
		"name is not blank":                      "1 2 3",
		"name ~ SON":                             "1",
		"name does not contain o":                "4",
		"name starts with o'":                    "2",
		"name ends with ltd":                     "2",
		"name like 'S_ith%'":                     "1",
		"at <= 2026-03-31":                       "1 3",
		"at > 2026-03-31 16:59":                  "1 2",
		"at = 2026-q1":                           "1",
		"at = Apr 2026":                          "2",
		"at >= 31/03/2026":                       "1 2",
		"at in (2025, 2026-04)":                  "2 3",
		"at:month = 2026-03":                     "1",
		"open = F":                               "2 4",
		"Jan > Amount > 6":                       "3 4",
		"Days in Transit in (1,4)":               "1 4",
		"n < 4 and Terms and Notes = 'blank'":    "3",
		"Terms and Notes contains 50%":           "4",
		"code = 007":                             "1",
		"code > 7":                               "2",
		"n = 1 or n = 2 and open = F":            "1 2",
		"(n = 1 or n = 2) and open = F":          "2",
		"open = F and (n = 1 or (n = 2))":        "2",
		"not (n = 1 or n = 2) and not n = 3":     "4",
	} {
		t.Run(condition, func(t *testing.T) {
			kept, err := Where(orders(), []string{condition})
			if err == nil {
				kept, err = Select(kept, []string{"n"})
			}
			wantCells(t, kept, err, want)
		})
	}
}

func TestBadConditions(t *testing.T) {
	for condition, want := range map[string]string{
		"nme = x":                              `did you mean "name"`,
		"n > 1 and piad = 0":                   `did you mean "paid"`,
		"paid":                                 "is not a condition",
		"paid > lots":                          "is not a number",
		"paid > 1,50":                          "is not a number",
		"paid >":                               "is not a number",
		"at > 3/4/2026":                        "reads only one way",
		"name > 10":                            "holds text values",
		"n between 1":                          "needs two values",
		"n in ()":                              "needs values",
		"(n = 1 or n = 2":                      "not closed",
		"n = 1) or n = 2":                      "is not a number",
		strings.Repeat("n=1 or ", 500) + "n=2": "more than 200 parts",
	} {
		_, err := Where(orders(), []string{condition})
		wantError(t, err, want)
	}
}

func TestAConditionAndItsDenialSplitTheRows(t *testing.T) {
	words := []string{"n", "name", "at", "paid", "=", ">", "!=", "in", "is", "not", "and", "or", "between", "like", "(", ")", "'", `"`, ",", "1", "2026", "é", "%"}
	rapid.Check(t, func(t *rapid.T) {
		condition := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 9).Draw(t, "words"), " ")
		kept, err := Where(orders(), []string{condition})
		dropped, otherErr := Where(orders(), []string{"not (" + condition + ")"})
		if err == nil && otherErr == nil && !strings.ContainsAny(condition, "()") && kept.Len()+dropped.Len() != orders().Len() {
			t.Fatalf("%d kept and %d dropped", kept.Len(), dropped.Len())
		}
	})
}

func TestSort(t *testing.T) {
	rows := parse("n|name|amount", "1|b|10", "2|A|", "3|B|9.5", "4|a|10.0")
	for order, want := range map[string]string{
		"amount": "3 1 4 2", "-amount": "1 4 3 2", "amount DESC": "1 4 3 2", "name,amount:desc": "4 2 1 3", "name desc, n asc": "1 3 2 4",
	} {
		sorted, err := Sort(rows, []string{order})
		if err != nil {
			t.Fatal(err)
		}
		wantCells(t, sorted.With(sorted.Columns[0]), nil, want)
	}
}

func TestAnOrderAcrossCurrenciesIsNoted(t *testing.T) {
	sorted, err := Sort(parse("currency|amount", "JPY|900", "USD|100"), []string{"amount"})
	wantCells(t, sorted, err, "USD|100 JPY|900")
	wantNote(t, sorted, "compares bare numbers")
}

func TestALimitMakesLaterTotalsPartial(t *testing.T) {
	totals, _, err := Aggregate(Limit(orders(), 2), []string{"n"}, Measures{Sum: []string{"paid"}})
	wantCells(t, totals, err, "1|1000.5 2|0")
	wantNote(t, totals, "The partial total of all 2 rows: sum_paid = 1000.5")
}
