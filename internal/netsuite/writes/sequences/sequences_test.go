package sequences_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/writes"
)

var (
	sequences = flag.Int("sequences", 60, "how many sequences to run")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first sequence")
)

// A batch of sequences shares a data folder, which costs more to set up than a sequence to run.
const batchSize = 20

const fewestSteps, mostSteps = 3, 9

func TestSequences(t *testing.T) {
	seen := map[string]int{}
	for first := *firstSeed; first < *firstSeed+*sequences && !t.Failed(); first += batchSize {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, seen)
			for seed := first; seed < min(first+batchSize, *firstSeed+*sequences); seed++ {
				w.runSequence(seed)
			}
		})
	}
	t.Log(seen)
	// A run that never met these would prove nothing.
	for _, event := range []string{"copy", "late commit", "gateway killed", "denied", "held", "committed while refused"} {
		if seen[event] == 0 && *sequences >= 60 && !t.Failed() {
			t.Errorf("no sequence had the event %q", event)
		}
	}
}

func (w *world) runSequence(seed int) {
	w.random = rand.New(rand.NewPCG(uint64(seed), 0))
	w.trace = []string{fmt.Sprintf("sequence %d; to repeat it, give -first-seed %d -sequences %d", seed, seed-w.sequencesRun, w.sequencesRun+1)}
	w.sequencesRun++
	w.intents, w.attempts = nil, nil
	w.account.openDocuments()

	w.try(w.newIntent().first())
	for range fewestSteps + w.random.IntN(mostSteps-fewestSteps+1) {
		w.step()
		w.checkStates()
	}
	w.wait(10 * time.Minute)
	for _, i := range w.intents {
		w.readWhole(i)
	}
	w.checkStates()
	w.checkBooks()
}

func (w *world) step() {
	i := pick(w, w.intents...)
	switch w.random.IntN(10) {
	case 0:
		w.try(w.newIntent().first())
	case 1, 2, 3:
		w.try(w.retryOf(i))
	case 4, 5:
		w.lookUp(i)
	case 6, 7:
		w.wait(pick(w, 10*time.Second, 2*time.Minute, 6*time.Minute))
	default:
		w.settleByHand()
	}
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func (w *world) wait(d time.Duration) {
	w.note("wait %v", d)
	time.Sleep(d)
	w.account.commitDue()
}

// settleByHand closes an open write: an agent says what it likes, and a person what the books show.
func (w *world) settleByHand() {
	states := w.states()
	for _, a := range slices.Backward(w.attempts) {
		state := states[a.writeID]
		if state != writes.Unknown && state != writes.Asked {
			continue
		}
		word := writes.Settlement{ID: a.writeID, State: pick(w, writes.Refused, writes.Refused, writes.Done), AtTerminal: w.random.IntN(3) == 0}
		// nsx cannot time the five minutes of a call that no hook saw end, so there the person waits.
		if word.AtTerminal && state == writes.Asked && a.isPending() {
			continue
		}
		if word.AtTerminal {
			word.State = writes.Refused
			if a.committed {
				word.State = writes.Done
			}
		}
		w.note("settle %+v", word)
		_, _, err := writes.Settle(w.t.Context(), w.request(), word)
		if err != nil && strings.Contains(err.Error(), "only a person at a terminal") {
			return
		}
		w.must(err)
		a.settledByHand = true
		// Whoever calls a write refused mostly wants to try it again.
		if word.State == writes.Refused && w.random.IntN(4) > 0 {
			w.try(w.retryOf(a.intent))
		}
		return
	}
}

// checkStates holds what `nsx writes` says to what happened.
func (w *world) checkStates() {
	states := w.states()
	// Tries that sent the same cannot be told apart, so they are counted together.
	shown, standing := map[string]int{}, map[string]int{}
	for _, a := range w.attempts {
		if a.committed && a.read {
			shown[a.effect()]++
		}
		if a.writeID != "" && states[a.writeID] != writes.Refused {
			standing[a.effect()]++
		}
	}
	for _, a := range w.attempts {
		state := states[a.writeID]
		needed := shown[a.effect()]
		if a.kind == setMemo {
			needed = min(needed, 1)
		}
		switch {
		case standing[a.effect()] < needed:
			w.fail("%s was committed and read %d times, but only %d of its writes are not refused", a.effect(), needed, standing[a.effect()])
		case state == writes.Unknown && !a.left:
			w.fail("write %s never left, and is unknown", a.writeID)
		case state == writes.Refused && a.isPending() && a.knownSent && !a.settledByHand && len(a.commits) == 0:
			w.fail("write %s is refused while it may still commit", a.writeID)
		case state == writes.Refused && a.committed && !a.read:
			w.seen["committed while refused"]++
		}
	}
}

// checkBooks maps every record and line in the books to one approval that showed its amount.
func (w *world) checkBooks() {
	unexplained := w.account.newAmounts()
	for _, i := range w.intents {
		copies := map[company.Cents]int{}
		for _, a := range w.attempts {
			if a.intent != i || !a.committed || a.kind == setMemo {
				continue
			}
			unexplained[a.amount]--
			copies[a.amount]++
			if !strings.Contains(a.approvedPrompt, a.amount.String()) {
				w.fail("the prompt of write %s lacks its amount %s:\n%s", a.writeID, a.amount, a.approvedPrompt)
			}
			if copies[a.amount] == 1 {
				continue
			}
			w.seen["copy"]++
			if !opensWithRepeatWarning(a.approvedPrompt) {
				w.fail("write %s made a copy, and its prompt did not open with the warning:\n%s", a.writeID, a.approvedPrompt)
			}
		}
	}
	for amount, count := range unexplained {
		if count != 0 {
			w.fail("the books hold %s %+d times more than was approved", amount, count)
		}
	}
}

func opensWithRepeatWarning(prompt string) bool {
	opening, _, _ := strings.Cut(strings.TrimPrefix(prompt, "[nsx] "), "\n")
	return strings.HasPrefix(opening, "Warning: ") && strings.Contains(opening, "write w_")
}
