package journals_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/guard"
)

var (
	journalCount = flag.Int("journals", 10, "how many journals the sheet has that is killed and rerun")
	killSeed     = flag.Uint64("kill-seed", 1, "the seed of where it is killed")
)

// killer ends the run's goroutine on the spot, so that nothing after a kill is recorded.
type killer struct {
	random          *rand.Rand
	faults, arrived int
	// late are the commits that NetSuite has yet to make.
	late []func()
}

func (k *killer) ask() {
	if k.random.IntN(8) == 0 {
		k.faults++
		runtime.Goexit()
	}
}

func (k *killer) write(deliver func() (guard.Result, error), release func() error) (guard.Result, error) {
	fate := k.random.IntN(max(15, *journalCount/2))
	if fate < 5 {
		k.faults++
	}
	if fate == 0 {
		runtime.Goexit()
	}
	if err := release(); err != nil {
		return guard.Result{}, err
	}
	if fate == 1 {
		runtime.Goexit()
	}
	k.arrived++
	if fate == 2 {
		k.late = append(k.late, func() { _, _ = deliver() })
		runtime.Goexit()
	}
	result, err := deliver()
	switch fate {
	case 3:
		runtime.Goexit()
	case 4:
		return guard.Result{}, errors.New("the request timed out")
	}
	return result, err
}

func TestASheetKilledAndRerunAtRandomPostsEachJournalOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, random := newAccount(t, company.Halvermoor), rand.New(rand.NewPCG(*killSeed, 0))
		var rows []string
		wanted := map[string]company.Cents{}
		for i := 1; i <= *journalCount; i++ {
			memo, reversal := fmt.Sprint("Accrual ", i), ""
			wanted[memo] = company.Cents(100*(1000+i) + 25)
			if i%4 == 0 {
				reversal = "2026-12-31"
				wanted["Reversal: "+memo] = -wanted[memo]
			}
			rows = append(rows, fmt.Sprintf("2026-12-15,1,6420,2300,%d.25,%s,%s\n", 1000+i, memo, reversal))
		}

		k := &killer{random: random}
		a.onAsk, a.write = k.ask, k.write

		runs := 0
		for isTied := false; !isTied; runs++ {
			if runs > 20+*journalCount {
				t.Fatal("the sheet never ties")
			}
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			earlier, ended := k.late, make(chan struct{})
			k.late = nil
			go func() {
				defer close(ended)
				_, isTied = a.post("Date,Subsidiary,Debit account,Credit account,Amount,Memo,Reversal date\n" + strings.Join(rows, ""))
			}()
			<-ended
			// A late commit outlasts one quick rerun.
			for _, commit := range earlier {
				commit()
			}
			if k.late == nil && random.IntN(3) > 0 {
				time.Sleep(6 * time.Minute)
			}
			time.Sleep(10 * time.Second)
		}

		// NetSuite would refuse a second copy, but none may even reach it.
		if k.arrived != len(wanted) || k.faults == 0 {
			t.Errorf("%d creates arrived for %d journals, with %d faults", k.arrived, len(wanted), k.faults)
		}
		t.Logf("%d journals and reversals, %d kills and time-outs, %d runs", len(wanted), k.faults, runs)
		for _, posted := range a.posted() {
			if amount, isWanted := wanted[posted.Memo]; !isWanted || posted.Lines[0].Foreign != amount {
				t.Errorf("%q is posted twice, or with %d", posted.Memo, posted.Lines[0].Foreign)
			}
			delete(wanted, posted.Memo)
		}
		if len(wanted) > 0 {
			t.Errorf("never posted: %v", wanted)
		}
	})
}
