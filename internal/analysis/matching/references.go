package matching

import (
	"cmp"
	"slices"
)

// strength is how surely a text cites an item.
type strength int

const (
	// partly is a number without its letters, or one that two texts share.
	partly strength = iota
	wholly
	// surely is a whole reference that no stray number could be. It holds even against the amounts.
	surely
)

type citation struct {
	left, right int
	strength    strength
}

// cite finds what add lists of one side's items in the other side's references and texts.
func (m *matcher) cite(side, room int, add func(x *index, at int, item *Item), w Window, most strength) {
	x := newIndex(room)
	for at := range m.items[side] {
		add(x, at, &m.items[side][at])
	}
	if len(x.spellings) == 0 {
		return
	}
	var runs []run
	for at, item := range m.items[1-side] {
		runs = appendRuns(runs[:0], item.Reference)
		x.search(at, runs, true)
		runs = appendRuns(runs[:0], item.Text)
		x.search(at, runs, false)
	}
	x.each(func(owner, citer int, how strength) {
		c := citation{left: citer, right: owner, strength: min(how, most)}
		if side == Left {
			c.left, c.right = owner, citer
		}
		left, right := &m.items[Left][c.left], &m.items[Right][c.right]
		isWord := how == partly && !hasDigit(right.Reference)
		if left.Key == right.Key && w.holds(left.Day, right.Day) && (!isWord || m.fits(m.Window, c.left, c.right)) {
			m.citations = append(m.citations, c)
		}
	})
}

func (m *matcher) countReferences() (count int) {
	for at := range m.items[Right] {
		if m.items[Right][at].Reference != "" {
			count++
		}
	}
	return count
}

func (m *matcher) findCitations() {
	var runs []run
	reference := func(x *index, at int, item *Item) {
		runs = appendRuns(runs[:0], item.Reference)
		x.addReference(at, runs)
	}
	numbers := func(x *index, at int, item *Item) {
		runs = appendRuns(runs[:0], item.Text)
		x.addNumbers(at, runs)
	}
	m.cite(Right, m.countReferences(), reference, m.Late, surely)
	// A contract's number comes every month, so these count only within the window.
	m.cite(Right, 0, numbers, m.Window, partly)
	if slices.ContainsFunc(m.items[Right], func(item Item) bool { return item.Text != "" }) {
		m.cite(Left, 0, reference, m.Window, partly)
	}
	slices.SortFunc(m.citations, func(a, b citation) int { return cmp.Or(a.left-b.left, a.right-b.right, int(b.strength-a.strength)) })
	m.citations = slices.CompactFunc(m.citations, func(a, b citation) bool { return a.left == b.left && a.right == b.right })
	for side, items := range m.items {
		m.cited[side] = slices.Repeat([]int{-1}, len(items))
	}
	m.doubtGarbled()
	for _, c := range m.citations {
		if c.strength == surely && (m.cited[Left][c.left] < 0 || m.sameAmount(c.left, c.right)) {
			m.cited[Left][c.left] = c.right
		}
		if c.strength == surely && (m.cited[Right][c.right] < 0 || m.sameAmount(c.left, c.right)) {
			m.cited[Right][c.right] = c.left
		}
	}
}

// linked returns the sets of unmatched items that some citations join.
func (m *matcher) linked(counts func(citation) bool) []Lines {
	joined := m.newSets()
	for _, c := range m.citations {
		if !m.isTaken[Left][c.left] && !m.isTaken[Right][c.right] && counts(c) {
			joined.join(pairOf(c.left, c.right))
		}
	}
	return joined.all()
}

// matchByReference matches what cites each other and has the same amount, or adds up to it.
func (m *matcher) matchByReference() {
	for _, least := range []strength{wholly, partly} {
		for _, set := range m.linked(func(c citation) bool { return c.strength >= least && m.sameAmount(c.left, c.right) }) {
			count := min(len(set[Left]), len(set[Right]))
			isSettled := set.isPair() || m.Several && m.areTwins(Left, set[Left]) && m.areTwins(Right, set[Right])
			for place := 0; isSettled && place < count; place++ {
				if left, right := set[Left][place], set[Right][place]; least == wholly || !m.isOtherParty(left, right) {
					m.take(ByReference, pairOf(left, right))
				}
			}
		}
		for _, set := range m.linked(func(c citation) bool { return m.Several && c.strength >= least }) {
			if !set.isPair() && m.addsUp(set) {
				m.take(ByReference, set)
			}
		}
	}
}
