package analysis

import (
	"cmp"
	"slices"

	"github.com/quagmt/udecimal"
)

// entry is a row as matching sees it.
type entry struct {
	row, key int
	amount   udecimal.Decimal
	// day counts from the earliest date on either side.
	day int
}

func (e entry) compare(key int, amount udecimal.Decimal) int {
	if e.key != key {
		return cmp.Compare(e.key, key)
	}
	return e.amount.Cmp(amount)
}

// tolerance is how far apart two entries with one key may be.
type tolerance struct {
	amount udecimal.Decimal
	days   int
}

// tally counts entries and adds up their rows, which names the entry if there is just one.
type tally struct{ count, rows int }

// dayTallies is a Fenwick tree of tallies by day.
type dayTallies []tally

func (c dayTallies) change(e entry, sign int) {
	for at := e.day + 1; at < len(c); at += at & -at {
		c[at].count += sign
		c[at].rows += sign * e.row
	}
}

func (c dayTallies) before(day int) (sum tally) {
	for at := min(day, len(c)-1); at > 0; at -= at & -at {
		sum.count += c[at].count
		sum.rows += c[at].rows
	}
	return sum
}

// candidates tallies, for each row of one side, the others within its tolerance.
// Both lists are in order of key and amount. A window slides along the amounts
// while a tree counts by day, so no pair is ever listed: a million equal
// payments take no longer than a million different ones.
func candidates(entries, others []entry, r tolerance, rows, days int) []tally {
	found, window := make([]tally, rows), make(dayTallies, days+1)
	first, next := 0, 0
	for _, e := range entries {
		for ; next < len(others) && others[next].compare(e.key, e.amount.Add(r.amount)) <= 0; next++ {
			window.change(others[next], 1)
		}
		for ; first < next && others[first].compare(e.key, e.amount.Sub(r.amount)) < 0; first++ {
			window.change(others[first], -1)
		}
		until, since := window.before(e.day+r.days+1), window.before(e.day-r.days)
		found[e.row] = tally{until.count - since.count, until.rows - since.rows}
	}
	return found
}

// pairing is what became of one side's rows.
type pairing struct {
	// partner is each row's match on the other side, or -1.
	partner []int
	// open tallies the unmatched rows on the other side that each unmatched row could be.
	open []tally
}

// pairUp matches two rows when each is the other's only candidate: first among
// the same amounts on the same day, then within the days, then within the
// tolerance too. A candidate that is merely nearer than another does not win.
func pairUp(entries [2][]entry, rows [2]int, widest tolerance) (sides [2]pairing) {
	days := 1
	for side := range entries {
		slices.SortFunc(entries[side], func(a, b entry) int { return a.compare(b.key, b.amount) })
		sides[side].partner = slices.Repeat([]int{-1}, rows[side])
		for _, e := range entries[side] {
			days = max(days, e.day+1)
		}
	}
	widest.days = min(widest.days, days)
	passes := slices.CompactFunc([]tolerance{{}, {days: widest.days}, widest}, func(a, b tolerance) bool {
		return a.days == b.days && a.amount.Equal(b.amount)
	})
	for _, pass := range passes {
		for side := range sides {
			sides[side].open = candidates(entries[side], entries[1-side], pass, rows[side], days)
		}
		for left, found := range sides[leftSide].open {
			if right := found.rows; found.count == 1 && sides[rightSide].open[right].count == 1 {
				sides[leftSide].partner[left], sides[rightSide].partner[right] = right, left
			}
		}
		for side := range sides {
			entries[side] = slices.DeleteFunc(entries[side], func(e entry) bool { return sides[side].partner[e.row] >= 0 })
		}
	}
	return sides
}
