package answers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

// outcome is what became of a wrong way.
type outcome int

const (
	right outcome = iota
	stopped
	flagged
	silentlyWrong
	beyondChecking
	outcomes
)

// outcome gives no credit for a denial or a warning that is about something else.
func (s slip) outcome(truth figure, at attempt) outcome {
	isStopped := at.denied || at.refused
	switch {
	case !isStopped && at.figure.Equal(truth):
		return right
	case s.unseen != "":
		return beyondChecking
	case !s.isNamedIn(at.said):
		return silentlyWrong
	case isStopped:
		return stopped
	}
	return flagged
}

// tally is the counts of one run.
type tally struct {
	// wrong lists the wrong ways by outcome, each with what nsx said.
	wrong [outcomes][]string

	rights, exact, asides int
	denied, warned        []string
	rightChars, allChars  saving
}

// saving compares the characters of the ways that have a large result when bare.
type saving struct{ ways, bare, through int }

// add leaves out a denied way, which would save everything by answering nothing.
func (s *saving) add(bare, at attempt) {
	if bare.large && !at.denied {
		s.ways, s.bare, s.through = s.ways+1, s.bare+bare.chars, s.through+at.chars
	}
}

// percent rounds down.
func (s saving) percent() int { return 100 * (s.bare - s.through) / max(s.bare, 1) }

func (t *tally) addRight(id string, truth figure, bare, at attempt) {
	t.rights++
	t.rightChars.add(bare, at)
	t.allChars.add(bare, at)
	switch {
	case at.denied, at.refused:
		t.denied = append(t.denied, id+"\n"+at.said)
		return
	case at.warnings != nil:
		t.warned = append(t.warned, id+": "+strings.Join(slices.Compact(at.warnings), " "))
	case at.asides:
		t.asides++
	}
	if at.figure.Equal(truth) {
		t.exact++
	}
}

func (t *tally) addWrong(name string, s slip, truth figure, bare, at attempt) {
	t.allChars.add(bare, at)
	is := s.outcome(truth, at)
	t.wrong[is] = append(t.wrong[is], fmt.Sprintf("%s: gives %s for %s, and nsx must name %q\n%s", name, at.figure, truth, s.rule+s.says, at.said))
}

const (
	mostWarnedPercent = 10
	leastSavedPercent = 95
)

func (t *tally) checkTargets(test *testing.T) {
	for _, way := range t.wrong[silentlyWrong] {
		test.Error("silently wrong: ", way)
	}
	for _, way := range t.denied {
		test.Error("a right way was denied: ", way)
	}
	if 100*len(t.warned) > mostWarnedPercent*t.rights {
		test.Errorf("%d of %d right ways were warned about", len(t.warned), t.rights)
	}
	if saved := min(t.rightChars.percent(), t.allChars.percent()); saved < leastSavedPercent {
		test.Errorf("large results put only %d%% fewer characters into context", saved)
	}
}

// counts returns the manual's table.
func (b *benchmark) counts() string {
	text := "| | Bare | Through nsx | Target | With an empty cache |\n|---|--:|--:|--:|--:|\n"
	row := func(label, target string, cell func(*tally) any) {
		text += fmt.Sprintf("| %s | %v | %v | %s | %v |\n", label, cell(&b.bare), cell(&b.withCache), target, cell(&b.withoutCache))
	}
	wrong := func(is outcome) func(*tally) any { return func(t *tally) any { return len(t.wrong[is]) } }
	fewer := func(s saving) any {
		if s.through == s.bare {
			return fmt.Sprintf("%s in %d ways", humanize.Comma(int64(s.bare)), s.ways)
		}
		return fmt.Sprintf("%d%% fewer", s.percent())
	}
	row("**Wrong ways**", "", func(t *tally) any { return len(slices.Concat(t.wrong[:]...)) })
	row("Right, as nsx repaired the call", "", wrong(right))
	row("Stopped", "", wrong(stopped))
	row("Flagged", "", wrong(flagged))
	row("**Silently wrong**", "0", wrong(silentlyWrong))
	row("Silently wrong, and beyond any checker", "", wrong(beyondChecking))
	row("**Right ways**", "", func(t *tally) any { return t.rights })
	row("Equal to the truth", "", func(t *tally) any { return t.exact })
	row("Denied", "0", func(t *tally) any { return len(t.denied) })
	row("Warned about", fmt.Sprintf("at most %d%%", mostWarnedPercent), func(t *tally) any {
		return fmt.Sprintf("%d (%.3g%%)", len(t.warned), 100*float64(len(t.warned))/float64(t.rights))
	})
	row("Not warned about, but told that another total would be n/a", "", func(t *tally) any { return t.asides })
	target := fmt.Sprintf("%d%% fewer", leastSavedPercent)
	row("**Characters of large results**, right ways", target, func(t *tally) any { return fewer(t.rightChars) })
	row("The same, all ways that were not denied", target, func(t *tally) any { return fewer(t.allChars) })
	return text
}

func unseenTable() string {
	var text strings.Builder
	text.WriteString("| Question | Wrong way that is beyond any checker | Why |\n|---|---|---|\n")
	for _, q := range questions() {
		for _, s := range q.wrong {
			if s.unseen != "" {
				fmt.Fprintf(&text, "| %s | It %s | %s |\n", q.text, s.what, s.unseen)
			}
		}
	}
	return text.String()
}
