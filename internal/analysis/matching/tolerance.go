package matching

import "math"

// tally counts items and adds up their positions, which names the item if there is just one.
type tally struct{ count, positions int }

// dayTallies is a Fenwick tree of tallies by day.
type dayTallies []tally

func (t dayTallies) change(day, position, sign int) {
	for at := day + 1; at < len(t); at += at & -at {
		t[at].count += sign
		t[at].positions += sign * position
	}
}

func (t dayTallies) before(day int) (sum tally) {
	for at := min(day, len(t)-1); at > 0; at -= at & -at {
		sum.count += t[at].count
		sum.positions += t[at].positions
	}
	return sum
}

// candidates tallies, for each unmatched item, the unmatched others within its window and tolerance.
// A range slides along the amounts while a tree counts by day, so no pair is ever
// listed: a million equal payments take no longer than a million different ones.
func (m *matcher) candidates() (found [2][]tally) {
	open := m.open(m.byAmount, nil)
	earliest, latest := math.MaxInt32, math.MinInt32
	for side := range open {
		found[side] = make([]tally, len(m.items[side]))
		for _, at := range open[side] {
			earliest, latest = min(earliest, m.items[side][at].Day), max(latest, m.items[side][at].Day)
		}
	}
	for side := range open {
		others, items := open[1-side], m.items[1-side]
		inRange, w := make(dayTallies, max(latest-earliest, 0)+2), m.windowFrom(side)
		first, next := 0, 0
		for _, at := range open[side] {
			item := &m.items[side][at]
			for ; next < len(others) && items[others[next]].compare(item.Key, item.Amount.Add(m.Tolerance)) <= 0; next++ {
				inRange.change(items[others[next]].Day-earliest, others[next], 1)
			}
			for ; first < next && items[others[first]].compare(item.Key, item.Amount.Sub(m.Tolerance)) < 0; first++ {
				inRange.change(items[others[first]].Day-earliest, others[first], -1)
			}
			until, since := inRange.before(item.Day-earliest+w.Before+1), inRange.before(item.Day-earliest-w.After)
			found[side][at] = tally{count: until.count - since.count, positions: until.positions - since.positions}
		}
	}
	return found
}

// windowFrom says how far an item of one side may lie before or after the other side's.
func (m *matcher) windowFrom(side int) Window {
	if side == Left {
		return m.Window
	}
	return Window{Before: m.Window.After, After: m.Window.Before}
}

// matchInTolerance matches two items when each is the other's only candidate. One that is merely nearer does not win.
func (m *matcher) matchInTolerance() {
	if m.Tolerance.IsZero() {
		return
	}
	found := m.candidates()
	for left, only := range found[Left] {
		if right := only.positions; only.count == 1 && found[Right][right].count == 1 && !m.isContradicted(pairOf(left, right)) {
			m.take(InTolerance, pairOf(left, right))
		}
	}
}
