package matching

import (
	"cmp"
	"slices"
	"strings"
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

// mention is an item under one spelling of a reference.
type mention struct {
	at       int
	strength strength
	// series is the letters before the number.
	series string
	// isAlone is set if a number is the whole of a reference, or follows a word for cheque.
	// A number that isShort is cited only by one that is alone.
	isAlone, isShort bool
}

// spelling has the items whose reference it is, and those whose text has it.
type spelling struct{ owners, citers []mention }

// index finds the references of one list in the texts of the other.
type index struct {
	spellings map[string]*spelling
	inOrder   []*spelling
	series    map[string]bool
	mostRuns  int
}

const (
	fewestDigits = 3
	// mostRuns is the longest reference that is looked for.
	mostRuns = 10
)

func newIndex() *index { return &index{spellings: map[string]*spelling{}, series: map[string]bool{}} }

func (x *index) own(text string, owner mention) {
	if text == "" {
		return
	}
	owner.isShort = len(text) < fewestDigits
	found := x.spellings[text]
	if found == nil {
		found = &spelling{}
		x.spellings[text], x.inOrder = found, append(x.inOrder, found)
	}
	if len(found.owners) == 0 || found.owners[len(found.owners)-1].at != owner.at {
		found.owners = append(found.owners, owner)
	}
}

// addReference lists BP-0471 as BP0471, BP471 and 471.
func (x *index) addReference(at int, runs []run) {
	if len(runs) == 0 || len(runs) > mostRuns {
		return
	}
	var written, bare, digits, last, series string
	for place, r := range runs {
		written, bare = written+r.text, bare+r.bare()
		if r.isNumber {
			digits, last, series = digits+r.text, r.bare(), wordBefore(runs, place)
		}
	}
	x.mostRuns = max(x.mostRuns, len(runs))
	x.series[series] = true
	whole := mention{at: at, strength: wholly, series: series}
	switch {
	case digits == "":
		whole.strength = partly // such as WIRE
	case series != "":
		whole.strength = surely
	}
	part := mention{at: at, series: series}
	x.own(written, whole)
	x.own(bare, whole)
	x.own(strings.TrimLeft(digits, "0"), part)
	x.own(last, part)
}

// addNumbers lists the long numbers in a text, such as an invoice's or a payment run's.
func (x *index) addNumbers(at int, runs []run) {
	const yearDigits = 4
	for _, r := range runs {
		number := r.bare()
		isYear := len(number) == yearDigits && strings.HasPrefix(number, "20")
		if r.isNumber && len(number) >= yearDigits && !isYear {
			x.own(number, mention{at: at})
		}
	}
}

// search looks up every few runs of a text, joined with and without their zeros.
func (x *index) search(at int, runs []run, isReference bool) {
	var written, bare []byte
	for start := range runs {
		citer := mention{at: at}
		if runs[start].isNumber {
			citer.series = wordBefore(runs, start)
			citer.isAlone = isReference && len(runs) == 1 || isChequeWord(citer.series)
		}
		written, bare = written[:0], bare[:0]
		for _, r := range runs[start:min(start+max(x.mostRuns, 1), len(runs))] {
			written, bare = append(written, r.text...), append(bare, r.bare()...)
			found := x.spellings[string(written)]
			if found == nil && len(bare) < len(written) {
				found = x.spellings[string(bare)]
			}
			if found != nil {
				found.citers = append(found.citers, citer)
			}
		}
	}
}

// each visits every citation, but none of a spelling that many have on both sides.
func (x *index) each(visit func(owner, citer int, how strength)) {
	const few = 4
	for _, found := range x.inOrder {
		if min(len(found.owners), len(found.citers)) > few {
			continue
		}
		for _, owner := range found.owners {
			for _, citer := range found.citers {
				switch {
				case owner.isShort && !citer.isAlone:
				case citer.series != "" && owner.series != "" && citer.series != owner.series && x.series[citer.series]:
					// PMT-471 is not BP-471.
				case citer.isAlone && owner.strength == wholly:
					visit(owner.at, citer.at, surely)
				default:
					visit(owner.at, citer.at, owner.strength)
				}
			}
		}
	}
}

// cite finds what add lists of one side's items in the other side's references and texts.
func (m *matcher) cite(side int, add func(x *index, at int, item *Item), w Window, most strength) {
	x := newIndex()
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
		isWord := how == partly && !strings.ContainsAny(right.Reference, "0123456789")
		if left.Key == right.Key && w.holds(left.Day, right.Day) && (!isWord || m.fits(m.Window, c.left, c.right)) {
			m.citations = append(m.citations, c)
		}
	})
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
	m.cite(Right, reference, m.Late, surely)
	// A contract's number comes every month, so these count only within the window.
	m.cite(Right, numbers, m.Window, partly)
	if slices.ContainsFunc(m.items[Right], func(item Item) bool { return item.Text != "" }) {
		m.cite(Left, reference, m.Window, partly)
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
