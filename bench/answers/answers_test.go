package answers

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nsx/internal/demo/connector"
	"nsx/internal/netsuite/rules"
	"nsx/internal/testkit"
)

var (
	update     = flag.Bool("update", false, "rewrite the tables in docs/benchmarks.md")
	transcript = flag.String("transcript", "", "print what nsx said on the questions whose id holds this text")
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestWrongAnswers(t *testing.T) {
	sample := account{connector.New(connector.Options{UnstablePages: true}), map[string]string{}}
	t.Cleanup(func() { sample.Close() })
	b := benchmark{sample: sample, cached: install(t, sample), uncached: install(t, sample)}
	if err := b.cached.initialise(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, q := range questions() {
		b.replay(t, q)
	}
	fmt.Printf("%s\nThrough nsx, the right ways with large results put %d characters into context, and all ways %d.\n\n",
		b.counts(), b.withCache.rightChars.through, b.withCache.allChars.through)
	for _, warned := range b.withCache.warned {
		t.Log("warned about: ", warned)
	}
	b.withCache.checkTargets(t)
	checkManual(t, "answers", b.counts()+"\n"+unseenTable())
}

// benchmark replays each way three times.
type benchmark struct {
	sample                        account
	cached, uncached              *installation
	bare, withCache, withoutCache tally
}

func (b *benchmark) replay(t *testing.T, q question) {
	truth := q.truth(books{b.sample.Company()})
	if truth.IsZero() {
		t.Errorf("%s: the truth is zero, which an empty result would match", q.id)
	}
	play := func(name string, w way, count func(*tally, attempt, attempt)) (bare, through attempt) {
		bare, err := b.sample.bare(t.Context(), w)
		if err != nil {
			t.Errorf("%s, bare: %v", name, err)
			return bare, through
		}
		count(&b.bare, bare, bare)
		for in, tally := range map[*installation]*tally{b.cached: &b.withCache, b.uncached: &b.withoutCache} {
			at, err := in.through(t.Context(), name, w)
			if err != nil {
				t.Errorf("%s, through nsx: %v", name, err)
			}
			if count(tally, bare, at); in == b.cached {
				through = at
			}
		}
		if *transcript != "" && strings.Contains(q.id, *transcript) {
			t.Logf("%s\ntruth %s, bare %s, through nsx %s\n%s", name, truth, bare.figure, through.figure, through.said)
		}
		return bare, through
	}

	play(q.id+": "+q.text, q.right, func(tally *tally, bare, at attempt) {
		if tally.addRight(q.id, truth, bare, at); !at.denied && !at.figure.Equal(truth) {
			t.Errorf("%s: the right way gives %s, and the truth is %s\n%s", q.id, at.figure, truth, at.said)
		}
	})
	for _, s := range q.wrong {
		name := q.id + ": " + s.what
		bare, through := play(name, s.from(q.right), func(tally *tally, bare, at attempt) { tally.addWrong(name, s, truth, bare, at) })
		if bare.figure.Equal(truth) {
			t.Errorf("%s: is no wrong way, as it gives the truth, %s", name, truth)
		}
		if s.unseen != "" && (through.denied || through.refused || through.figure.Equal(truth)) {
			t.Errorf("%s: is said to be beyond any checker, but nsx caught it:\n%s", name, through.said)
		}
	}
}

// checkManual compares the tables with what stands between the manual's two marks of a name.
func checkManual(t *testing.T, mark, tables string) {
	const path = "../../docs/benchmarks.md"
	opening, closing := "<!-- "+mark+" -->\n", "<!-- /"+mark+" -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), opening)
	stated, after, found := strings.Cut(rest, closing)
	switch {
	case !found:
		t.Errorf("%s lacks the marks around its tables", path)
	case *update:
		if err := os.WriteFile(path, []byte(before+opening+tables+closing+after), 0o600); err != nil {
			t.Error(err)
		}
	case stated != tables:
		t.Errorf("%s states other figures; run go test ./bench/answers -update", path)
	}
}

// Rules that no wrong way can show.
var (
	// rulesOfErrors guard against what the connector rejects, or against waste.
	rulesOfErrors = strings.Fields(`html-entity empty incomplete-query not-select multi-statement unparsed limit-clause
		double-quoted-string undefined-alias table-not-visible unknown-column unknown-custom-field fields-not-cached
		unsupported-function date-literal string-plus-concat bracket-identifier in-list-too-long right-outer-plus
		mixed-join-syntax cte-unsupported listagg line-column-on-header select-star order-by-alias-group-by`)
	// rulesOfGuesses warn of what the default sample company answers rightly.
	rulesOfGuesses = []string{"rownum-over-sorted", "budget-categories"}
	// rulesOfMeaning are shown by their own examples and fixtures, in package rules.
	rulesOfMeaning = strings.Fields(`join-fanout join-key null-arithmetic amount-sign abs-in-sum equal-amounts-merged not-additive
		else-zero unlike-currencies exchange-rate optional-join not-equal-nullable matches-nothing summary-account date-as-text
		month-without-year snapshot-with-cutoff limit-without-order bucket-bounds window-rows always-true period-id-arithmetic
		unlike-periods account-pattern misnamed-total`)
)

func TestQuestionsCoverEveryRuleAndTrap(t *testing.T) {
	all, named, traps := questions(), map[string]bool{}, map[trap]bool{}
	if len(all) != 40 {
		t.Errorf("there are %d questions, and the manual says 40", len(all))
	}
	for _, q := range all {
		for _, s := range q.wrong {
			named[s.rule], traps[s.trap] = true, true
			if (s.rule+s.says == "") == (s.unseen == "") {
				t.Errorf("%s: %s: needs either what nsx must name, or why it cannot", q.id, s.what)
			}
		}
	}
	for _, rule := range rules.All() {
		if !named[rule.Name] && !slices.Contains(slices.Concat(rulesOfErrors, rulesOfGuesses, rulesOfMeaning), rule.Name) {
			t.Errorf("no wrong way shows the rule %s", rule.Name)
		}
	}
	for known := rownumCutsFirst; known < endOfTraps; known++ {
		if !traps[known] {
			t.Errorf("no wrong way falls into trap %d", known)
		}
	}
}

func TestOnlyTheFaultItselfCountsAsNamed(t *testing.T) {
	s, truth := slip{rule: "type-literal"}, count(7)
	for _, c := range []struct {
		at   attempt
		want outcome
	}{
		{attempt{figure: truth}, right},
		{attempt{said: "Denied (type-literal).", denied: true}, stopped},
		{attempt{said: "Warning (type-literal): no match."}, flagged},
		{attempt{said: "Warning (type-literal-unknown): no match."}, silentlyWrong},
		{attempt{said: "Denied (select-star).", denied: true}, silentlyWrong},
		{attempt{}, silentlyWrong},
	} {
		if got := s.outcome(truth, c.at); got != c.want {
			t.Errorf("%+v counts as outcome %d, want %d", c.at, got, c.want)
		}
	}
}
