package matching

import (
	"cmp"
	"slices"

	"github.com/quagmt/udecimal"
)

const (
	// mostSubsets bounds the combinations of one set of lines.
	mostSubsets = 1 << 16
	// fewLines are always combined freely, to show who else wants them.
	fewLines = 12
	// mostWays is how many ways to make up a line are enough to show that it has several.
	mostWays = 4
	// nearShare is the part of a line's amount, on either side, within which a total is a near miss.
	nearShare = 20
	// mostChance is the highest accepted chance that a total is hit by accident.
	mostChance = 0.001
)

// unitsOf returns an amount in ten-thousandths, if it has no more decimals and sums of it cannot overflow.
func unitsOf(amount udecimal.Decimal) (int64, bool) {
	const perWhole, largest = 10_000, 1e15
	scaled := amount.Mul64(perWhole)
	units, err := scaled.Int64()
	return units, err == nil && scaled.Equal(scaled.Trunc(0)) && max(units, -units) < largest
}

// search looks for the lines of the other side that add up to one line.
type search struct {
	*matcher
	side, at int
	goal     int64
	ways     []way
	// isUsual is set if a way is a whole day, or lines that follow each other.
	isUsual bool
}

// way is lines that add up to the goal. It is sure if chance would hardly have given it.
type way struct {
	parts  []int
	isSure bool
}

// part is a line that may be in the batch, with its size in the goal's direction.
type part struct {
	at, day int
	size    int64
}

func (s *search) with(parts []int) (lines Lines) {
	lines[s.side], lines[1-s.side] = []int{s.at}, parts
	return lines
}

// everyWay returns the line with all that is in any of its ways.
func (s *search) everyWay() Lines {
	var all []int
	for _, w := range s.ways {
		all = append(all, w.parts...)
	}
	slices.Sort(all)
	return s.with(slices.Compact(all))
}

// allows reports whether nothing says that a line is no part of the batch.
func (s *search) allows(at int) bool {
	left, right := s.at, at
	if s.side == Right {
		left, right = at, s.at
	}
	isTiedElsewhere := s.isTied(1-s.side, at) && s.cited[1-s.side][at] != s.at
	return s.fits(s.Window, left, right) && !s.isOtherParty(left, right) && !isTiedElsewhere
}

func (s *search) add(parts []int, isSure bool) {
	parts = slices.Sorted(slices.Values(parts))
	if len(parts) < 2 || s.isTied(s.side, s.at) && !slices.Contains(parts, s.cited[s.side][s.at]) || s.refuses(s.with(parts)) {
		return
	}
	if known := slices.IndexFunc(s.ways, func(w way) bool { return slices.Equal(w.parts, parts) }); known >= 0 {
		s.ways[known].isSure = s.ways[known].isSure || isSure
	} else if len(s.ways) < mostWays {
		s.ways = append(s.ways, way{parts: parts, isSure: isSure})
	}
}

// spend takes steps from the budget, and reports whether it had them.
func (s *search) spend(steps int) bool {
	s.steps -= steps
	s.IsCut = s.IsCut || s.steps < 0
	return s.steps >= 0
}

func (s *search) tryWhole(days [][]int) {
	const stepsPerLine = 10
	for _, parts := range days {
		if !s.spend(stepsPerLine * len(parts)) {
			s.ways = nil
			return
		}
		if !slices.ContainsFunc(parts, func(at int) bool { return !s.allows(at) }) {
			s.add(parts, true)
		}
	}
}

// tryParts tries lines that follow each other. It combines lines freely if asked to, or to find a rival of what it has.
func (s *search) tryParts(around []int, freely bool) {
	if len(around) > mostNearby || !s.spend(len(around)*len(around)) {
		s.IsCut, s.isUsual = true, len(s.ways) > 0
		return
	}
	var pool []part
	for _, at := range around {
		item := &s.items[1-s.side][at]
		size, isSmall := unitsOf(item.Amount)
		if s.goal < 0 {
			size = -size
		}
		if isSmall && size > 0 && size < s.size() && s.allows(at) {
			pool = append(pool, part{at: at, day: item.Day, size: size})
		}
	}
	s.tryRuns(pool)
	s.isUsual = len(s.ways) > 0
	if !freely && !s.isUsual && len(pool) > fewLines {
		return
	}
	s.trySubsets(pool)
	for start, end := 0, 1; end <= len(pool); end++ {
		if end == len(pool) || pool[end].day != pool[start].day {
			if end-start < len(pool) {
				s.trySubsets(pool[start:end])
			}
			start = end
		}
	}
}

func (s *search) size() int64 { return max(s.goal, -s.goal) }

// attempt collects the hits of one kind of combination, and the near misses that tell how easy a hit was.
type attempt struct {
	hits [][]part
	near int
}

func (s *search) judge(a attempt) {
	const perUnit = 10
	for _, hit := range a.hits {
		// Round amounts have few totals to fall on.
		unit := int64(1)
		for !slices.ContainsFunc(hit, func(p part) bool { return p.size%(unit*perUnit) != 0 }) {
			unit *= perUnit
		}
		chance := float64(a.near) * float64(unit) / (2 * float64(s.size()) / nearShare)
		parts := make([]int, len(hit))
		for i, p := range hit {
			parts[i] = p.at
		}
		s.add(parts, a.near <= 1 || chance < mostChance)
	}
}

func (s *search) tryRuns(pool []part) {
	var a attempt
	margin := s.size() / nearShare
	for start := range pool {
		rest := s.size()
		for end := start; end < len(pool) && rest > -margin; end++ {
			if rest -= pool[end].size; rest == 0 {
				a.hits = append(a.hits, pool[start:end+1])
			} else if max(rest, -rest) <= margin {
				a.near++
			}
		}
	}
	s.judge(a)
}

// trySubsets tries every combination or, among many lines, every few and all but a few.
func (s *search) trySubsets(pool []part) {
	var total int64
	for _, p := range pool {
		total += p.size
	}
	if total < s.size() || len(s.ways) == mostWays {
		return
	}
	most := 0
	for count, ofSize := 0, 1; most < len(pool); most++ {
		ofSize = ofSize * (len(pool) - most) / (most + 1)
		if count += ofSize; count > mostSubsets {
			break
		}
	}
	pool = slices.SortedStableFunc(slices.Values(pool), func(a, b part) int { return cmp.Compare(a.size, b.size) })
	var few, leftOut attempt
	s.combine(&few, pool, nil, s.size(), most)
	if most < len(pool) {
		s.combine(&leftOut, pool, nil, total-s.size(), most)
	}
	for _, hit := range leftOut.hits {
		few.hits = append(few.hits, slices.DeleteFunc(slices.Clone(pool), func(p part) bool { return slices.Contains(hit, p) }))
	}
	few.near += leftOut.near
	if s.spend(0) { // a search that was cut short may have missed a rival
		s.judge(few)
	}
}

// combine adds up to most lines of a pool, which is in order of size, to those chosen.
func (s *search) combine(a *attempt, pool, chosen []part, rest int64, most int) {
	margin := s.size() / nearShare
	chosen = slices.Grow(chosen, most)
	for place, p := range pool {
		after := rest - p.size
		switch {
		case after < -margin || len(a.hits) == mostWays || !s.spend(1):
			return
		case after == 0:
			a.hits = append(a.hits, slices.Clone(append(chosen, p)))
		case after <= margin:
			a.near++
		}
		if most > 1 {
			s.combine(a, pool[place+1:], append(chosen, p), after, most-1)
		}
	}
}
