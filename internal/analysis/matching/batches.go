package matching

import (
	"cmp"
	"slices"
	"sort"
)

// The bounds of the search for batches.
const (
	// The search takes at most baseSteps, and stepsPerItem more for each item.
	baseSteps    = 40_000_000
	stepsPerItem = 100
	// mostNearby is the most unmatched lines in one window that are looked at singly.
	mostNearby = 400
	mostRounds = 8
)

// nearby is the unmatched items of one side, in order of key and day.
type nearby struct {
	side int
	open []int
}

func (m *matcher) nearby(side int, open []int) nearby {
	items := m.items[side]
	open = slices.Clone(open)
	slices.SortFunc(open, func(a, b int) int { return cmp.Or(items[a].Key-items[b].Key, items[a].Day-items[b].Day, a-b) })
	return nearby{side: side, open: open}
}

// around returns those within the window of an item of the other side.
func (m *matcher) around(n nearby, at int) []int {
	item, w := m.items[1-n.side][at], m.windowFrom(1-n.side)
	from := func(day int) int {
		return sort.Search(len(n.open), func(place int) bool {
			other := &m.items[n.side][n.open[place]]
			return cmp.Or(other.Key-item.Key, other.Day-day) >= 0
		})
	}
	return n.open[from(item.Day-w.After):from(item.Day+w.Before+1)]
}

// matchBatches matches several lines to one, either way, and returns what it found but could not settle.
// The ways in which batches are usually made come first, so that few lines are left to combine freely.
func (m *matcher) matchBatches() (leads []Lead) {
	m.steps = baseSteps + stepsPerItem*(len(m.items[Left])+len(m.items[Right]))
	for _, freely := range []bool{false, true} {
		for range mostRounds {
			matches := len(m.Matches)
			found := m.findBatches(freely)
			leads = m.takeBatches(found, freely)
			if len(m.Matches) == matches && freely {
				m.takeInterchangeable(found)
			}
			if len(m.Matches) == matches {
				break
			}
			// A batch may have taken the rival of a single line.
			m.matchByName(ByName, m.Window, m.equals)
			m.matchByAmount(ByAmount, m.Window)
		}
	}
	return leads
}

// findBatches returns the searches that found a way to make up their line.
func (m *matcher) findBatches(freely bool) (found []*search) {
	open, rivals := m.open(m.byAmount, nil), m.candidates()
	for side := range open {
		parts := m.nearby(1-side, open[1-side])
		days := m.wholeDays(parts)
		for _, at := range open[side] {
			item := m.items[side][at]
			goal, isSmall := unitsOf(item.Amount)
			if !isSmall || goal == 0 || rivals[side][at].count > 0 {
				continue
			}
			s := &search{matcher: m, side: side, at: at, goal: goal}
			s.tryWhole(days[dayTotal{key: item.Key, total: goal}])
			if len(s.ways) == 0 && item.IsOptional {
				continue
			}
			s.tryParts(m.around(parts, at), freely)
			if len(s.ways) > 0 {
				found = append(found, s)
			}
		}
	}
	return found
}

// takeBatches takes each only way that no other line needs a part of.
func (m *matcher) takeBatches(found []*search, freely bool) (leads []Lead) {
	type place struct{ side, at int }
	needed := map[place]int{}
	for _, s := range found {
		if !s.isUsual && !freely && !s.ways[0].isSure {
			continue
		}
		needed[place{s.side, s.at}]++
		for _, at := range s.ways[0].parts {
			lacksIt := func(w way) bool {
				_, has := slices.BinarySearch(w.parts, at)
				return !has
			}
			if !slices.ContainsFunc(s.ways, lacksIt) {
				needed[place{1 - s.side, at}]++
			}
		}
	}
	for _, s := range found {
		lines := s.everyWay()
		isShared := needed[place{s.side, s.at}] > 1 || slices.ContainsFunc(lines[1-s.side], func(at int) bool { return needed[place{1 - s.side, at}] > 1 })
		switch {
		case !s.isUsual && !freely:
		case len(s.ways) > 1 || isShared:
			leads = append(leads, Lead{Kind: Ambiguous, Lines: lines})
		case s.ways[0].isSure:
			m.take(AsBatch, lines)
		default:
			leads = append(leads, Lead{Kind: Likely, Lines: lines})
		}
	}
	return leads
}

// takeInterchangeable matches together the batches and single lines that compete for equal amounts, if they use them all up.
func (m *matcher) takeInterchangeable(found []*search) {
	rivals := m.newSets()
	for _, s := range found {
		if !slices.ContainsFunc(s.ways, func(w way) bool { return !w.isSure }) {
			rivals.join(s.everyWay())
		}
	}
	for _, equal := range m.equals {
		for chain := range m.chains(m.open(equal, m.isSpokenFor), m.Window) {
			isRival := slices.ContainsFunc(chain[Left], rivals.hasLeft) || slices.ContainsFunc(chain[Right], rivals.hasRight)
			if isRival && !m.isContradicted(chain) && !m.hasTied(chain) {
				rivals.join(chain)
			}
		}
	}
	for _, set := range rivals.all() {
		if m.addsUp(set) {
			m.take(AsEquals, set)
		}
	}
}

type dayTotal struct {
	key   int
	total int64
}

// wholeDays lists by their total all that a day has: in one direction, of one kind, or altogether.
func (m *matcher) wholeDays(n nearby) map[dayTotal][][]int {
	type batch struct {
		key, day, sign int
		kind           string
	}
	var inOrder []batch
	members, totals := map[batch][]int{}, map[batch]int64{}
	for _, at := range n.open {
		item := m.items[n.side][at]
		units, isSmall := unitsOf(item.Amount)
		if !isSmall || units == 0 {
			continue
		}
		day := batch{key: item.Key, day: item.Day}
		direction := batch{key: item.Key, day: item.Day, sign: item.Amount.Sign()}
		kind := batch{key: item.Key, day: item.Day, sign: item.Amount.Sign(), kind: item.Kind}
		for _, b := range slices.Compact([]batch{day, direction, kind}) {
			if members[b] == nil {
				inOrder = append(inOrder, b)
			}
			members[b], totals[b] = append(members[b], at), totals[b]+units
		}
	}
	days := map[dayTotal][][]int{}
	for _, b := range inOrder {
		if total := (dayTotal{key: b.key, total: totals[b]}); len(members[b]) > 1 {
			days[total] = append(days[total], members[b])
		}
	}
	return days
}
